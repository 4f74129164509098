"""A language's catalogue as the source calls for it, and what is wrong with its translations."""

import re

import polib

from newsglass.reports.translating import PLACEHOLDER
from newsglass.store.languages import CATALOGUES, LANGUAGES, SOURCE_LANGUAGE

TRANSLATED = [code for code in LANGUAGES if code != SOURCE_LANGUAGE]
_MARKUP = re.compile(r"<[a-z/][^>]*>")
_VARIABLE = re.compile(r"%\(\w+\)s")


def path_of(language):
    return CATALOGUES / language / "LC_MESSAGES" / "django.po"


def updated(language, messages):
    """With an entry for each of the messages and no other, and the translations that it had."""
    old = polib.pofile(str(path_of(language)))
    known = {(entry.msgctxt, entry.msgid): entry for entry in old}
    forms = int(re.search(r"nplurals=(\d)", old.metadata["Plural-Forms"])[1])
    new = polib.POFile(wrapwidth=0)
    new.header, new.metadata = old.header, old.metadata
    for message, file in messages.items():
        singular, plural = message if isinstance(message, tuple) else (message, "")
        context, _, text = singular.rpartition("\x04")
        entry = known.get((context or None, text))
        if entry is None or entry.msgid_plural != plural:
            empty = dict.fromkeys(range(forms if plural else 0), "")
            entry = polib.POEntry(msgctxt=context or None, msgid=text, msgid_plural=plural, msgstr_plural=empty)
        entry.occurrences = [(file, "")]
        new.append(entry)
    return new


def faults(entry):
    if not entry.translated():
        yield "has no translation"
    for text in filter(None, [entry.msgstr, *entry.msgstr_plural.values()]):
        if _MARKUP.findall(text) != _MARKUP.findall(entry.msgid):
            yield "has other markup"
        if set(_VARIABLE.findall(text)) != set(_VARIABLE.findall(entry.msgid)):
            yield "has other variables"
        if not {name for name, _ in PLACEHOLDER.findall(text)} <= {n for n, _ in PLACEHOLDER.findall(entry.msgid)}:
            yield "has an unknown placeholder"
        # Django does not escape a template's translation, which may stand in an attribute.
        if '"' in text and '"' not in entry.msgid:
            yield "has a straight quotation mark"
        if "%" in _VARIABLE.sub("", text.replace("%%", "")) and _VARIABLE.search(text):
            yield "has a % that is not doubled"
