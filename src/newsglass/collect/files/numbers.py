"""Numbers that a table holds as text. A cell is read as one only when no digit is lost or guessed."""

import re
from collections import Counter
from collections.abc import Iterable
from decimal import Decimal

_MAX_CHARS = 40
# Whole numbers have up to 15 digits, which is all that a spreadsheet or a browser keeps.
_PLAIN = re.compile(r"0|-?[1-9][0-9]{0,14}|(-?(?:0|[1-9][0-9]{0,14})(?:\.[0-9]{1,20})?(?:[Ee][-+][0-9]{2,3})?)")
_TRUTHS = {spelling: word == "true" for word in ("true", "false") for spelling in (word, word.title(), word.upper())}
_TO_ASCII = str.maketrans("０１２３４５６７８９．，－−\u00a0\u202f\u2009’", "0123456789.,--   '")
_TWO_READINGS = re.compile(r"-?[1-9]\d{0,2}[.,]\d{3}")
_WRITTEN = {
    mark: re.compile(rf"-?(?:[1-9]\d{{0,2}}([{other} '])\d{{3}}(?:\1\d{{3}})*|\d+)(?:[{mark}]\d+)?")
    for mark, other in (".,", ",.")
}


def typed(cell: str) -> int | float | bool | str:
    """The number or truth value that a cell spells plainly, or else the cell. `007` stays text."""
    word = cell.strip() if len(cell) <= _MAX_CHARS else ""
    numeral = _PLAIN.fullmatch(word)
    if not numeral:
        return _TRUTHS.get(word, cell)
    if not numeral[1]:
        return int(word)
    return float(word) if Decimal(repr(float(word))) == Decimal(word) else cell


def read_number(cell: str, mark: str | None) -> int | float | bool | str:
    """A cell of a column of numbers whose decimal mark is `mark`, if known. Digits may be in groups: `12 500`."""
    if cell.isdigit() and cell.isascii():
        return typed(cell)
    word = cell.strip().translate(_TO_ASCII)
    if mark is None and _TWO_READINGS.fullmatch(word):
        return cell
    if written := _WRITTEN[mark or "."].fullmatch(word):
        word = (word.replace(written[1], "") if written[1] else word).replace(",", ".")
    number = typed(word)
    return cell if isinstance(number, str) else number


def decimal_marks(cells: Iterable[str]) -> Counter[str]:
    """How many cells can be read only with a decimal point, and how many only with a decimal comma."""
    words = (cell.strip().translate(_TO_ASCII) for cell in cells if not cell.isdigit())
    readings = ([mark for mark, written in _WRITTEN.items() if written.fullmatch(word)] for word in words)
    return Counter(marks[0] for marks in readings if len(marks) == 1)
