"""Which encoding some bytes are in."""

import chardet

# Shift_JIS-2004 reads a backslash as a yen sign; the files people have are its Windows relative, CP932.
_NEVER = ("shift_jis_2004", "utf-7", "hz")
# Only the head is examined, and the rest may need more characters than it does.
_SUPERSETS = {"ascii": "utf-8", "iso8859-1": "cp1252"}


def detect_encoding(head: bytes) -> tuple[str, str | None]:
    """The encoding and language that these bytes suggest."""
    # Given UTF-8 with one damaged byte, chardet names a code page in which the whole file decodes to nonsense.
    text = head.decode("utf-8", "replace")
    beyond_ascii = len(text) - len(text.encode("ascii", "ignore"))
    if beyond_ascii > 3 * text.count("\ufffd") and text.count("\0") < len(text) / 100 + 1:
        return "utf-8", None
    eras = chardet.EncodingEra.ALL & ~chardet.EncodingEra.MAINFRAME
    found = chardet.detect(head, encoding_era=eras, exclude_encodings=_NEVER, compat_names=False)
    encoding = found["encoding"] or "ascii"
    return _SUPERSETS.get(encoding, encoding), found["language"]
