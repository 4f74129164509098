"""Finding documents, reading one and exporting them."""

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render

from newsglass.store.accounts.roles import Permission
from newsglass.web.access import needs
from newsglass.web.formatting import language_name, number
from newsglass.web.page import Option, Page, open_page, score_sorts
from newsglass.web.responses import attachment, charted, empty_corpus, results
from newsglass.web.timelines import Timelines

_HITS = 20
_TOPICS = 8
_FACET_VALUES = 30
_FACETS = {"topic": "Topics", "source": "Sources", "author": "Authors", "tag": "Tags", "language": "Languages"}


@needs(Permission.READ)
def search(request: HttpRequest) -> HttpResponseBase:
    page = open_page(request)
    if empty := empty_corpus(request, page):
        return empty
    sorts = {"relevance": "Best match", "newest": "Newest"} if page.query else {"newest": "Newest"}
    context = {
        "results": results(page, page, sorts | score_sorts(page.criteria), _HITS),
        "volume": Timelines(page).volume(),
        "facets": {title: options for name, title in _FACETS.items() if (options := _facet(page, name))},
    }
    return charted(request, "search.html", context)


@needs(Permission.READ)
def document(request: HttpRequest, document_id: int) -> HttpResponse:
    page = open_page(request)
    workspace = page.workspace
    found = workspace.document(document_id)
    sought = workspace.select(page.query)
    context = {
        "document": found,
        "title": sought.mark(found["title"], found["language"], is_title=True),
        "paragraphs": [sought.mark(line, found["language"]) for line in found["text"].splitlines() if line.strip()],
        "fields": list(found["fields"].items()),
        "topics": [(workspace.topic(entry["id"]), entry["weight"]) for entry in found["topics"][:_TOPICS]],
        "explanations": [why for c in page.criteria if (why := workspace.criteria.explain(c.id, document_id))],
        "similar": workspace.similar(document_id),
    }
    return render(request, "document.html", context)


@needs(Permission.EXPORT)
def export(request: HttpRequest, what: str, file_format: str) -> HttpResponseBase:
    selection = open_page(request).selection
    return attachment(f"{what}.{file_format}", lambda file: selection.export(what, file, file_format))


def _facet(page: Page, name: str) -> list[Option]:
    if name == "topic":
        table = page.selection.topics().select("id", "name", "documents")
    else:
        table = page.selection.facet(name).select("value", label="value", documents="documents")
    return [
        Option(
            language_name(label) if name == "language" else label,
            page.narrowed(name, value).here(),
            str(value) in page.values(name),
            number(documents),
        )
        for value, label, documents in table.head(_FACET_VALUES).iter_rows()
        if documents
    ]
