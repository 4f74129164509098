"""Updates and compiles each catalogue, and lists the entries that need work."""

import sys

from translating.catalogues import TRANSLATED, faults, path_of, updated
from translating.sources import messages

found, problems = messages(), []
for language in TRANSLATED:
    catalogue, path = updated(language, found), path_of(language)
    catalogue.save(str(path), newline="\n")
    catalogue.save_as_mofile(str(path.with_suffix(".mo")))
    problems += [f"{language}: {entry.msgid!r} {fault}" for entry in catalogue for fault in faults(entry)]
sys.exit("\n".join(problems) or None)
