"""Loads the spaCy pipelines that users choose instead of the built-in splitter or tagger."""

from typing import Any

from newsglass.errors import InputError


def load_pipeline(model: str, exclude: list[str]) -> Any:
    """`model` is an installed package or a folder."""
    try:
        import spacy
    except ImportError:
        raise InputError(f'The pipeline {model} needs spaCy. Run: pip install "newsglass[spacy]"') from None
    try:
        return spacy.load(model, exclude=exclude)
    except (OSError, ValueError, ImportError) as error:
        fix = f"Name a pipeline's folder, or run: python -m spacy download {model}"
        raise InputError(f"spaCy cannot load {model}. {fix}\n{error}") from None
