"""The languages of the interface. Django must know of their catalogues before it translates anything."""

from pathlib import Path

SOURCE_LANGUAGE = "en"
# Each under its own name.
LANGUAGES = {"en": "English", "ru": "Русский"}
CATALOGUES = Path(__file__).parents[1] / "locale"
