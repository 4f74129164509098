"""The settings of one home, from its `newsglass.toml` and from `NEWSGLASS_*` variables, which win."""

import os
import tomllib
from pathlib import Path
from typing import Annotated, Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from platformdirs import user_data_path
from pydantic import BeforeValidator, PositiveInt, ValidationError, field_validator
from pydantic_settings import BaseSettings, NoDecode, PydanticBaseSettingsSource, SettingsConfigDict

from newsglass.errors import InputError

SETTINGS_FILE = "newsglass.toml"


def _split_at_commas(value: Any) -> Any:
    return [part.strip() for part in value.split(",") if part.strip()] if isinstance(value, str) else value


CommaSeparated = Annotated[tuple[str, ...], NoDecode, BeforeValidator(_split_at_commas)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="NEWSGLASS_", env_ignore_empty=True, frozen=True)

    time_zone: str = "UTC"
    workers: PositiveInt | None = None
    allowed_hosts: CommaSeparated = ()
    max_text_chars: PositiveInt = 5_000_000
    max_page_bytes: PositiveInt = 15 * 2**20
    max_upload_bytes: PositiveInt = 2 * 2**30
    max_query_chars: PositiveInt = 20_000
    max_query_depth: PositiveInt = 50

    @field_validator("time_zone")
    @classmethod
    def _known_zone(cls, name: str) -> str:
        try:
            ZoneInfo(name)
        except (ZoneInfoNotFoundError, ValueError, OSError):
            raise ValueError(f"{name!r} is not a time zone; use a name such as Asia/Almaty") from None
        return name

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        return env_settings, init_settings


def home_path(folder: str | os.PathLike[str] | None = None) -> Path:
    chosen = folder or os.environ.get("NEWSGLASS_HOME") or user_data_path("newsglass", appauthor=False)
    return Path(chosen).expanduser().resolve()


def load_settings(home: Path) -> Settings:
    file = home / SETTINGS_FILE
    try:
        return Settings(**tomllib.loads(file.read_text(encoding="utf-8-sig") if file.exists() else ""))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise InputError(f"{file} is not valid TOML in UTF-8: {error}") from None
    except ValidationError as error:
        problem = error.errors()[0]
        name = str(problem["loc"][0])
        variable = f"NEWSGLASS_{name.upper()}"
        place = variable if variable in os.environ and name in Settings.model_fields else f"{name} in {file}"
        cause = "there is no such setting" if problem["type"] == "extra_forbidden" else problem["msg"]
        raise InputError(f"Check the setting {place}: {cause.removeprefix('Value error, ')}.") from None
