"""Walks a JSON text of any size, a value at a time."""

import json
import re
from typing import IO, Any

# The standard parser keeps long numbers, and accepts NaN and line breaks inside strings.
DECODER = json.JSONDecoder(strict=False)
TOO_LARGE = object()

_FILLER = re.compile(r"[\s,:]*")
_BLOCK_CHARS = 1 << 20


class InvalidJsonError(ValueError):
    def __init__(self, line: int, cause: str) -> None:
        super().__init__(f"is not valid JSON at line {line}: {cause}. Mend it there.")


class JsonCursor:
    def __init__(self, stream: IO[str]) -> None:
        self._stream = stream
        self._text, self._at, self._dropped, self._lines_dropped = "", 0, 0, 0

    @property
    def position(self) -> int:
        return self._dropped + self._at

    def peek(self) -> str:
        """The first character of the next value or key, or a closing bracket. Empty at the end."""
        while True:
            if filler := _FILLER.match(self._text, self._at):
                self._at = filler.end()
            if self._at < len(self._text) or not self._read_more():
                return self._text[self._at : self._at + 1]

    def step(self) -> None:
        """Over the bracket that `peek` gave."""
        self._at += 1

    def value(self, limit: float) -> Any:
        """The next value or key. Before one that is far longer than `limit`, the cursor stays and gives TOO_LARGE."""
        self.peek()
        while True:
            try:
                value, end = DECODER.raw_decode(self._text, self._at)
            except json.JSONDecodeError as error:
                line = self._lines_dropped + error.lineno
                cut_off = error.msg.startswith("Unterminated") or error.pos > len(self._text) - 16
                if cut_off and len(self._text) - self._at > limit:
                    return TOO_LARGE
                if not cut_off or not self._read_more():
                    raise InvalidJsonError(line, error.msg.removesuffix(" at")) from error
            except ValueError as error:
                # Python reads no whole number of thousands of digits.
                line = self._lines_dropped + self._text.count("\n", 0, self._at) + 1
                raise InvalidJsonError(line, str(error).partition(":")[0]) from error
            else:
                # A number at the very end of the block may go on in the next.
                if end < len(self._text) or not self._read_more():
                    self._at = end
                    return value

    def _read_more(self) -> bool:
        block = self._stream.read(max(_BLOCK_CHARS, len(self._text) - self._at))
        if block:
            self._lines_dropped += self._text.count("\n", 0, self._at)
            self._text, self._at, self._dropped = self._text[self._at :] + block, 0, self.position
        return bool(block)
