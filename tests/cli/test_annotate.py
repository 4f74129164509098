import json
import re
import subprocess
import sys

import pytest

import newsglass
from tests.corpus import write_jsonl


def test_each_row_keeps_its_place_and_matches_the_library(command, tmp_path):
    texts = ["Министры приехали. Встреча началась.", "The floods ended."]
    lines = [json.dumps({"text": texts[0]}), "{broken", json.dumps({"id": 3}), json.dumps({"Text": texts[1]})]
    (tmp_path / "rows.jsonl").write_text("\r\n".join(lines), encoding="utf-8-sig")
    done = command("annotate", tmp_path / "rows.jsonl")
    first, broken, empty, last = map(json.loads, done.stdout.splitlines())
    assert [first, last] == [newsglass.annotate(text) for text in texts]
    assert (first["language"], first["sentences"]) == ("ru", [{"start": 0, "end": 18}, {"start": 19, "end": 36}])
    assert list(last) == ["language", "sentences", "lemmas", "entities", "places"]
    assert ("line 2" in broken["error"], "no text" in empty["error"], empty["sentences"]) == (True, True, [])
    assert (done.returncode, done.stderr.count("\n")) == (0, 2)


def test_a_file_with_no_texts_exits_2(command, tmp_path):
    done = command("annotate", write_jsonl(tmp_path / "rows.jsonl", [{"id": 1}]))
    assert (done.returncode, done.stdout) == (2, "")
    assert "Found no texts" in done.stderr


@pytest.mark.parametrize("arguments", [["annotate", "a.jsonl", "--only", "sentences"], ["sentences", "a.txt"]])
def test_splitting_loads_nothing_heavy_and_creates_no_home(tmp_path, arguments):
    write_jsonl(tmp_path / "a.jsonl", [{"text": "One. Two."}])
    (tmp_path / "a.txt").write_text("One. Two.")
    line = [sys.executable, "-X", "importtime", "-m", "newsglass", "--home", "home", *arguments, "--language", "en"]
    done = subprocess.run(line, capture_output=True, text=True, check=True, cwd=tmp_path)
    assert not set(re.findall(r"\| +(\w+)", done.stderr)) & {"django", "polars", "numba"}
    assert not (tmp_path / "home").exists()
