import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsglass.text.entities.offsets import Mention, in_characters, in_tokens, token_places
from newsglass.text.tokens import spans, tokenize

# Libraries differ on characters that Unicode has only just assigned.
CHARACTERS = st.characters(exclude_categories=["Cn", "Cs"])
PIECES = st.text(CHARACTERS, max_size=5) | st.sampled_from(
    ["\r\n", " ", "\u00ad", "\u0301", "U.S.", "don't", "東京都に", "か\u3099"]
)


@pytest.mark.parametrize("language", ["en", "ja"])
@given(texts=st.lists(st.lists(PIECES).map("".join), max_size=3))
def test_places_in_bulk_are_those_of_single_texts(language, texts):
    starts, ends = token_places(texts, tokenize(texts, language))
    expected = [(span.start, span.end) for text in texts for span in spans(text, language) if span.form != "\n"]
    assert [(start, end) for start, end in zip(starts, ends, strict=True) if start < end] == expected


def test_character_spans_become_whole_tokens():
    texts = ["Hi\n", "To New Yorkers, from Anna"]
    tokens = tokenize(texts, "en")
    spans = [(2, 3, "ORG"), (3, 11, "LOC"), (11, 14, "ORG"), (21, 25, "PER")]
    mentions = in_tokens([[], [Mention(*span, "") for span in spans]], texts, tokens)
    found = in_characters(mentions, texts, tokens)
    assert found == [[], [Mention(3, 14, "LOC", "New Yorkers"), Mention(21, 25, "PER", "Anna")]]
