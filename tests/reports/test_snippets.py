from hypothesis import given
from hypothesis import strategies as st

from newsglass.reports.snippets import highlight, snippet
from newsglass.store.search.query import Phrase, Slot


def phrase(*words, slop=None):
    return Phrase(tuple(Slot(frozenset(word.split("|"))) for word in words), slop)


def marked(fragments):
    return "".join(f"[{fragment.text}]" if fragment.matched else fragment.text for fragment in fragments)


def test_every_form_is_marked_as_it_is_written():
    assert marked(highlight("Ёлка и «ёлки»", "ru", [phrase("елка|елки")])) == "[Ёлка] и «[ёлки]»"


def test_a_phrases_words_are_marked_only_together():
    text = "In time, in the north, north of here"
    assert marked(highlight(text, "en", [phrase("in", "the", "north")])) == "In time, [in the north], north of here"


def test_the_snippet_goes_to_the_place_with_most_of_the_query():
    text = "A dam. " + "Filler words go here. " * 40 + "The dam held the river back. " + "More filler here. " * 40
    shown = marked(snippet(text, "en", [phrase("dam"), phrase("river")]))
    assert "The [dam] held the [river] back." in shown
    assert shown.startswith("… ")
    assert shown.endswith("…")


def test_a_match_deep_in_a_long_text_is_found():
    assert "[needle]" in marked(snippet("hay " * 20_000 + "needle", "en", [phrase("needle")]))


def test_lines_stay_apart():
    assert marked(snippet("One\ndam\ntwo", "en", [phrase("dam")])) == "One [dam] two"


@given(st.text(alphabet="ab 雨ё\n.-😀", max_size=40), st.sampled_from(["en", "ja", None]))
def test_highlighting_loses_no_character(text, language):
    fragments = highlight(text, language, [phrase("a"), phrase("a", "b"), phrase("雨", "b", slop=1)])
    assert "".join(fragment.text for fragment in fragments) == text
