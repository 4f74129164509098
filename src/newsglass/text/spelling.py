"""The differences in spelling that a reader does not see, or does not mean."""

import re
import unicodedata

# Soft hyphen, zero-width and direction marks, variation selectors and the byte-order mark, as a character range.
INVISIBLE = "\u00ad\u034f\u061c\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe00-\ufe0f\ufeff\U000e0100-\U000e01ef"

_INVISIBLE = re.compile(f"[{INVISIBLE}]")
# Stress marks that no letter absorbed, and Hebrew and Arabic vowel points. Indic vowel signs are letters and stay.
_LOOSE = re.compile("[\\s\u0300-\u036f\u0591-\u05bd\u05c1\u05c2\u0640\u064b-\u0652]")
# No word is longer, and normalising a pile of combining marks takes quadratic time.
_LONGEST = 256
# Keyboards without Kazakh letters, and text recognition, leave these Latin letters inside Cyrillic words.
_LOOK_ALIKES = "ABCEHIKMOPTXYƏƟacehikopxyəɵ"
_TO_CYRILLIC = str.maketrans(_LOOK_ALIKES, "АВСЕНІКМОРТХУӘӨасеһікорхуәө")
_MIXED = re.compile(f"(?=[^Ѐ-ӿ]*[Ѐ-ӿ])[Ѐ-ӿ\\d]*+[{_LOOK_ALIKES}][Ѐ-ӿ\\d{_LOOK_ALIKES}]*")
_SURROGATE = re.compile("[\ud800-\udfff]")
_ALREADY_TIDY = re.compile(f"[А-яЁё]{{,{_LONGEST}}}|[!-~]{{,{_LONGEST}}}")


def tidy(form: str) -> str:
    """The form as a dictionary would spell it, with its case and ё kept."""
    if _ALREADY_TIDY.fullmatch(form):
        return form
    composed = unicodedata.normalize("NFKC", _INVISIBLE.sub("", form)[:_LONGEST])
    plain = _LOOSE.sub("", composed).replace("’", "'").replace("ʼ", "'")
    return plain.translate(_TO_CYRILLIC) if _MIXED.fullmatch(plain) else plain


def fold(form: str) -> str:
    """The form without case, ё, width, stress marks, look-alike letters, invisible characters or whitespace."""
    if _ALREADY_TIDY.fullmatch(form):
        return form.lower().replace("ё", "е")
    return tidy(tidy(form).casefold()).replace("ё", "е")


def without_surrogates(text: str) -> str:
    """A command line in the wrong encoding yields lone surrogates, which Polars cannot hold."""
    return _SURROGATE.sub("\ufffd", text)
