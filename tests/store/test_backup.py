import json
import shutil
import zipfile

import pytest

import newsglass
from newsglass.store.accounts.roles import Role
from newsglass.store.accounts.users import add_user, all_users
from tests.corpus import articles, contents


@pytest.fixture
def backup(analysed, tmp_path):
    analysed.backup(tmp_path / "backup.zip")
    return tmp_path / "backup.zip"


def test_a_restored_home_has_everything(analysed, add, empty_home, tmp_path):
    add(analysed.switch("raw"), articles(5, "ru"))
    analysed.rename_topic(analysed.select().topics()["id"][0], "My own name")
    add_user("analyst", Role.ANALYST)
    (analysed.home / "newsglass.toml").write_text("workers = 1")
    before = contents(analysed), contents(analysed.switch("raw"))
    analysed.backup(tmp_path / "backup.zip")
    analysed.close()
    with newsglass.open(shutil.copytree(empty_home, tmp_path / "new")) as news:
        news.restore(tmp_path / "backup.zip")
        assert (contents(news), contents(news.switch("raw"))) == before
        assert [user.username for user in all_users()] == ["analyst"]
        assert news.select("flood").count() > 0
        assert (news.home / "newsglass.toml").read_text() == "workers = 1"
        assert news.check() == []


def test_a_home_in_use_is_overwritten_only_on_request(analysed, add, backup):
    add(analysed, articles(3, start=500))
    analysed.analyze()
    with pytest.raises(newsglass.InputError, match="--replace"):
        analysed.restore(backup)
    assert analysed.select().count() == 123
    analysed.restore(backup, replace=True)
    assert analysed.select().count() == analysed.status().documents == 120


def test_a_stopped_restore_can_be_run_again(analysed, backup, empty_home, tmp_path):
    def stop(stage, done):
        if stage == "Indexing":
            raise KeyboardInterrupt

    analysed.close()
    with newsglass.open(shutil.copytree(empty_home, tmp_path / "new")) as news:
        with pytest.raises(KeyboardInterrupt):
            news.restore(backup, progress=stop)
        news.restore(backup)
        assert news.select().count() == 120


def zeroed_in_the_middle(data):
    """A few bytes are not enough: among the database's empty pages, they can unpack to the same content."""
    third = len(data) // 3
    return data[:third] + bytes(third) + data[2 * third :]


@pytest.mark.parametrize("damage", [lambda data: data[:-40], zeroed_in_the_middle])
def test_a_damaged_backup_changes_nothing(analysed, backup, damage):
    backup.write_bytes(damage(backup.read_bytes()))
    with pytest.raises(newsglass.InputError, match="backup"):
        analysed.restore(backup, replace=True)
    assert analysed.select().count() == 120


def test_a_backup_from_a_newer_version_is_refused(workspace, tmp_path):
    with zipfile.ZipFile(tmp_path / "new.zip", "w") as archive:
        archive.writestr("newsglass-backup.json", json.dumps({"format": 999}))
    with pytest.raises(newsglass.InputError, match="newer Newsglass"):
        workspace.restore(tmp_path / "new.zip")


def test_a_backup_overwrites_nothing_but_a_backup(analysed, backup, tmp_path):
    analysed.backup(backup)
    (tmp_path / "articles.csv").write_text("title\nPrecious")
    with pytest.raises(newsglass.InputError, match="not a Newsglass backup"):
        analysed.backup(tmp_path / "articles.csv")
    assert (tmp_path / "articles.csv").read_text() == "title\nPrecious"
