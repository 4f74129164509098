import pytest

from newsglass.errors import InputError
from newsglass.settings import load_settings


def test_a_variable_wins_over_the_file(tmp_path, monkeypatch):
    (tmp_path / "newsglass.toml").write_text('time_zone = "Asia/Almaty"\nworkers = 3\n', encoding="utf-8-sig")
    monkeypatch.setenv("NEWSGLASS_WORKERS", "5")
    monkeypatch.setenv("NEWSGLASS_ALLOWED_HOSTS", "a.example, b.example")
    settings = load_settings(tmp_path)
    assert (settings.time_zone, settings.workers) == ("Asia/Almaty", 5)
    assert settings.allowed_hosts == ("a.example", "b.example")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('timezone = "UTC"', "timezone in .* no such setting"),
        ('time_zone = "Mars/Olympus"', "not a time zone"),
        ("workers = 0", "workers in .* greater than 0"),
        ("workers =", "not valid TOML"),
    ],
)
def test_a_bad_setting_is_named(tmp_path, text, message):
    (tmp_path / "newsglass.toml").write_text(text)
    with pytest.raises(InputError, match=message):
        load_settings(tmp_path)
