"""An indented list: one concept on a line, with its synonyms, under the line that is indented less."""

import re
from collections.abc import Iterator
from itertools import islice

from newsglass.ontology.concepts import Concept, Label, Ontology, check_count, listed_iri

_BULLET = re.compile(r"(?:[-*+–—]\s|[•◦▪‣·・]|o\t|\d+(?:\.\d+)*[.)]\s|[a-zа-я]\)\s)\s*")
_NUMBER = re.compile(r"(\d+(?:\.\d+)*)[.)]?\s+")
_TERM = re.compile(r'\s*(?:["“«]([^"“”«»]*)["”»](@\w\w)?\s*(?=[,;|\t、，；]|$)|((?:[^,;|\t、，；]|(?<=\d),(?=\d))++))')
_LINE = re.compile("[^\n\r\v\f\x1c-\x1e\x85\u2028\u2029]+")
_TAGGED = re.compile(r"(.+)@([A-Za-z]{2})")


def read_outline(text: str, max_concepts: int) -> Ontology:
    """A label that starts several lines is one concept, with a parent from each."""
    first = list(islice(_lines(text), max_concepts))
    # Otherwise "5 stars" is a label.
    is_numbered = len(first) > 1 and all(_NUMBER.match(line.lstrip()) for line in first)
    positions: dict[str, int] = {}
    labels: list[dict[Label, None]] = []
    parents: list[dict[int, None]] = []
    above: list[tuple[tuple[int, int], int]] = []
    for line in _lines(text):
        depth, terms = _read_line(line, is_numbered)
        if not terms:
            continue
        at = positions.setdefault(terms[0].text.casefold(), len(positions))
        if at == len(labels):
            check_count(at + 1, max_concepts)
            labels.append({})
            parents.append({})
        labels[at] |= dict.fromkeys(terms)
        while above and above[-1][0] >= depth:
            above.pop()
        if above and above[-1][1] != at:
            parents[at][above[-1][1]] = None
        above.append((depth, at))
    return Ontology(tuple(map(Concept, map(listed_iri, positions), map(tuple, labels), map(tuple, parents))), text)


def _lines(text: str) -> Iterator[str]:
    """One at a time, so that a list far past the limit is refused without being split."""
    lines = (match[0] for match in _LINE.finditer(text))
    return (line for line in lines if line.strip() and not line.lstrip().startswith(("#", "```")))


def _read_line(line: str, is_numbered: bool) -> tuple[tuple[int, int], list[Label]]:
    # A spreadsheet saves the columns before a deeper concept as separators.
    rest = re.sub(r"^[\s,;]+", "", line)
    indent = len(line[: len(line) - len(rest)].expandtabs(4))
    marker = (_NUMBER if is_numbered else _BULLET).match(rest)
    level = marker[1].count(".") if marker and is_numbered else 0
    terms = []
    for quoted, language, bare in _TERM.findall(rest[marker.end() :] if marker else rest):
        tagged = _TAGGED.fullmatch(bare.strip())
        term, language = tagged.groups() if tagged else (quoted or bare, language[1:])
        if any(map(str.isalnum, term)):
            terms.append(Label(" ".join(term.split()), language.lower()))
    return (indent, level), terms
