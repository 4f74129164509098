import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from newsglass.analysis.topics import model as model_module
from newsglass.analysis.topics.inference import infer
from newsglass.analysis.topics.model import TopicModel
from newsglass.errors import NewsglassError

# Made by the first version from this folder's made-up articles. Never make it again: it stands for users' files.
FIRST_VERSION = Path(__file__).with_name("model_v1.npz")


def save(model, folder):
    path = folder / "model"
    with path.open("wb") as file:
        model.save(file)
    return path


def test_a_saved_model_comes_back_the_same(newsroom, model, tmp_path):
    loaded = TopicModel.load(save(model, tmp_path))
    passages = newsroom.passages([*newsroom.articles(newsroom.subjects, 1), ("Zeppelin", "river bank")])
    assert (loaded.topics, loaded.themes, loaded.parents) == (model.topics, model.themes, model.parents)
    assert np.array_equal(infer(loaded, passages).toarray(), infer(model, passages).toarray())


def test_a_model_of_the_first_version_still_knows_its_topics_and_footers(newsroom):
    model = TopicModel.load(FIRST_VERSION)
    footer = "Our bank offers every investor a loan, a mortgage and a deposit on easy credit."
    weights = infer(model, newsroom.passages([("", f"A comet.\n{footer}")]))
    assert [newsroom.subject_of(model.topics[i]) for i in weights.indices] == ["space"]


def test_a_newer_model_is_refused(model, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(model_module, "VERSION", model_module.VERSION + 1)
        path = save(model, tmp_path)
    with pytest.raises(NewsglassError, match="newer Newsglass"):
        TopicModel.load(path)


@pytest.mark.parametrize("length", [0, 3, 500])
def test_a_damaged_model_is_named_as_such(model, tmp_path, length):
    path = save(model, tmp_path)
    path.write_bytes(path.read_bytes()[:length])
    with pytest.raises(NewsglassError, match="damaged"):
        TopicModel.load(path)


def test_loading_a_model_does_not_import_numba():
    script = (
        "import sys; from newsglass.analysis.topics.model import TopicModel;"
        "TopicModel.load(sys.argv[1]); print('numba' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script, FIRST_VERSION], text=True).strip() == "False"
