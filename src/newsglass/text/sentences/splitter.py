"""Text to sentences."""

import re


def sentence_spans(text: str, language: str | None = None) -> list[tuple[int, int]]:
    """The start and end of each sentence, in code points."""
    return [found.span() for found in re.finditer(r"\S.*?(?:[.!?](?=\s)|[。！？]|(?=\s*$))", text, re.M)]
