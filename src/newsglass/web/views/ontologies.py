"""The Ontologies pages: adding one, its tree and coverage, adjusting it, and suggested terms."""

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from newsglass.errors import InputError
from newsglass.ontologies import MAX_WEIGHT, StoredOntology
from newsglass.store.accounts.roles import Permission
from newsglass.web.access import needs
from newsglass.web.concepts import coverage_chart, listed_concepts
from newsglass.web.page import ONTOLOGY_SORTS, Page, decimal, open_page
from newsglass.web.responses import attachment, charted, results

_HITS = 10
_CRAWLS = 3


@needs(Permission.ONTOLOGIES)
def all_ontologies(request: HttpRequest) -> HttpResponse:
    return render(request, "ontologies/list.html", {"crawls": open_page(request).workspace.focus.all()})


@needs(Permission.ONTOLOGIES)
def one_ontology(request: HttpRequest, ontology_id: int) -> HttpResponseBase:
    page, ontology = _open(request, ontology_id)
    if request.GET.get("ontology") != ontology.name:
        # As a filter it goes along to the other pages.
        return redirect(page.here())
    tree, interest = page.selection.concepts(), page.workspace.ontologies.read(ontology_id)
    context = {
        "ontology": ontology,
        "interest": interest,
        "rows": (rows := listed_concepts(tree)),
        "unlisted": len(tree) - len(rows),
        "branch": tree["label"][0] if page.values("concept") else "",
        "crawls": [crawl for crawl in page.workspace.focus.all() if crawl.ontology == ontology.name][:_CRAWLS],
        "most": MAX_WEIGHT,
        "coverage": coverage_chart(page, tree),
        "results": results(page, page, ONTOLOGY_SORTS, _HITS, "documents"),
    }
    return charted(request, "ontologies/ontology.html", context)


@needs(Permission.EDIT_ONTOLOGIES)
def source(request: HttpRequest, ontology_id: int | None = None) -> HttpResponse:
    """Adds an ontology from a file or a typed list, or replaces one's concepts."""
    page, form = open_page(request), request.POST
    ontologies = page.workspace.ontologies
    ontology = None if ontology_id is None else ontologies.get(ontology_id)
    if request.method != "POST":
        text = ontologies.read(ontology.id).ontology.outline if ontology else ""
        return render(request, "ontologies/source.html", {"ontology": ontology, "text": text})
    name, text = ontology.name if ontology else form.get("name", "").strip(), form.get("text", "")
    try:
        stored = _store(request, page, name, text, replace=ontology is not None)
    except InputError as error:
        context = {"ontology": ontology, "name": name, "text": text, "problem": str(error)}
        return render(request, "ontologies/source.html", context, status=400)
    return redirect(page.link("ontology", stored.id, ontology=stored.name, concept=None))


@needs(Permission.EDIT_ONTOLOGIES)
@require_POST
def adjust(request: HttpRequest, ontology_id: int) -> HttpResponse:
    (page, _), form = _open(request, ontology_id), request.POST
    ontologies, concept = page.workspace.ontologies, form.get("iri", "")
    if "withdraw" in form:
        ontologies.withdraw(ontology_id, form.getlist("withdraw"))
    elif "switch" in form:
        ontologies.switch(ontology_id, concept, form["switch"] == "on")
    elif "weight" in form:
        weight = form.get("weight", "").strip()
        ontologies.weigh(ontology_id, concept, decimal(weight, "A weight") if weight else None)
    else:
        terms = [*form.getlist("term"), *filter(str.strip, form.get("own", "").split(","))]
        ontologies.accept(ontology_id, terms, concept, synonyms="synonyms" in form)
    # Suggestions are asked for one concept, and lead back to the whole tree.
    back = {"concept": None} if "own" in form else {}
    return redirect(page.link("ontology", ontology_id, **back) + "#concepts")


@needs(Permission.EDIT_ONTOLOGIES)
def suggestions(request: HttpRequest, ontology_id: int) -> HttpResponse:
    page, ontology = _open(request, ontology_id)
    concept = page.selection.concepts().row(0, named=True) if page.values("concept") else None
    context = {"ontology": ontology, "concept": concept, "terms": page.selection.suggestions(30).to_dicts()}
    return render(request, "ontologies/suggestions.html", context)


@needs(Permission.EXPORT)
def skos(request: HttpRequest, ontology_id: int) -> HttpResponseBase:
    page, ontology = _open(request, ontology_id)
    return attachment(f"{ontology.name}.ttl", lambda file: file.write(page.workspace.ontologies.skos(ontology_id)))


@needs(Permission.EDIT_ONTOLOGIES)
@require_POST
def delete(request: HttpRequest, ontology_id: int) -> HttpResponse:
    page = open_page(request)
    page.workspace.ontologies.remove(ontology_id)
    return redirect(page.link("ontologies", ontology=None, concept=None))


def _open(request: HttpRequest, ontology_id: int) -> tuple[Page, StoredOntology]:
    """The page with this ontology as its filter. Another's concepts do not come along."""
    page = open_page(request)
    ontology = page.workspace.ontologies.get(ontology_id)
    own = page if page.value("ontology") in ("", ontology.name) else page.without("concept")
    return own.narrowed("ontology", ontology.name), ontology


def _store(request: HttpRequest, page: Page, name: str, text: str, replace: bool) -> StoredOntology:
    ontologies, uploads = page.workspace.ontologies, page.workspace.uploads
    if "file" not in request.FILES:
        if not text.strip():
            raise InputError("Choose a file or type a list.")
        return ontologies.write(name or text.strip().splitlines()[0].split(",")[0][:60], text, replace)
    file = request.FILES.getlist("file")[0]
    key = uploads.add(file.name or "", file.chunks())
    try:
        return ontologies.add(uploads.path(key), name, replace)
    finally:
        uploads.remove(key)
