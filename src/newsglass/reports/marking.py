"""Where in a whole text does the query match?"""

from newsglass.reports.scope import Scope
from newsglass.reports.snippets import Fragment, highlight
from newsglass.store.search.query import sought_phrases


def marked(scope: Scope, text: str, language: str | None, is_title: bool) -> tuple[Fragment, ...]:
    phrases = sought_phrases(scope.query) if scope.query else ()
    return highlight(text, language, [phrase for phrase in phrases if is_title or not phrase.title_only])
