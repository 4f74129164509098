import pytest

from tests.corpus import articles, write_jsonl


@pytest.fixture
def table(tmp_path):
    return write_jsonl(tmp_path / "labelled.jsonl", articles(60, start=500))


@pytest.fixture
def subjects(workspace, table):
    """The classifier "subjects" of `workspace`, loaded."""
    workspace.classifiers.train("subjects", table, label="subject", seconds=0)
    return workspace.classifiers.load("subjects")
