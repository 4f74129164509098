import pytest

import newsglass


def test_an_upload_keeps_its_ending_and_stays_in_its_folder(workspace):
    path = workspace.uploads.path(workspace.uploads.add("../..\\новости.csv", [b"title\n", b"One"]))
    assert path.parents[1] == workspace.home / "uploads"
    assert path.name.endswith("новости.csv")
    assert path.read_bytes() == b"title\nOne"


@pytest.mark.parametrize("key", ["..", "", "0" * 32])
def test_an_unknown_key_is_not_found(workspace, key):
    with pytest.raises(newsglass.NotFoundError):
        workspace.uploads.path(key)


def test_an_upload_past_the_limit_leaves_nothing(workspace, monkeypatch):
    workspace.close()
    monkeypatch.setenv("NEWSGLASS_MAX_UPLOAD_BYTES", "10")
    with newsglass.open(workspace.home) as news, pytest.raises(newsglass.InputError, match="MAX_UPLOAD_BYTES"):
        news.uploads.add("big.csv", [b"123456"] * 2)
    assert list((workspace.home / "uploads").iterdir()) == []
