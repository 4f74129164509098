"""The commands for ontologies."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from newsglass.cli.context import workspace
from newsglass.cli.filters import file_or_name
from newsglass.cli.options import Encoding, Json
from newsglass.cli.output import show, show_json, tell

if TYPE_CHECKING:
    from newsglass.ontology.concepts import Ontology

app = typer.Typer(help="Describe an interest as a tree of concepts.", no_args_is_help=True)

File = Annotated[Path, typer.Argument(metavar="FILE", help="OWL, SKOS or an indented list.")]
Either = Annotated[str, typer.Argument(metavar="FILE|NAME", help="A file, or a stored ontology.")]
Name = Annotated[str, typer.Argument(metavar="NAME", help="A stored ontology.")]
Concept = Annotated[str, typer.Argument(metavar="CONCEPT", help="Its label or its IRI.")]
Branch = Annotated[str | None, typer.Option(metavar="LABEL", help="Default: the whole ontology.")]
Terms = Annotated[list[str], typer.Argument(metavar="TERM...", help="Words, or phrases in quotes.")]


@app.command()
def terms(
    ctx: typer.Context,
    file: File,
    language: Annotated[str | None, typer.Option(metavar="CODE", help="Default: labels in all languages.")] = None,
    encoding: Encoding = None,
) -> None:
    """Print each concept's label, synonyms and weight."""
    from newsglass.collect.languages import named_language
    from newsglass.ontology.weights import specificity

    code, ontology = named_language(language), _read(ctx, file, encoding)
    for concept, weight in zip(ontology.concepts, specificity(ontology).tolist(), strict=True):
        label, *synonyms = concept.terms(code)
        parents = [ontology.concepts[parent].iri for parent in concept.parents]
        show_json({"label": label, "synonyms": synonyms, "weight": weight, "iri": concept.iri, "parents": parents})


@app.command()
def skos(ctx: typer.Context, ontology: Either, encoding: Encoding = None) -> None:
    """Print an ontology as SKOS, in Turtle."""
    from newsglass.ontology.rdf import as_skos

    given = file_or_name(ontology)
    is_file = isinstance(given, Path)
    sys.stdout.buffer.write(
        as_skos(_read(ctx, Path(given), encoding)) if is_file else workspace(ctx).ontologies.skos(ontology)
    )


@app.command()
def add(
    ctx: typer.Context,
    file: File,
    name: Annotated[str | None, typer.Option("--name", metavar="NAME", help="Default: the file's.")] = None,
    replace: Annotated[bool, typer.Option("--replace", help="Replace its concepts and keep the adjustments.")] = False,
    encoding: Encoding = None,
) -> None:
    """Store an ontology in the corpus."""
    added = workspace(ctx).ontologies.add(file, name, replace, encoding)
    show(f"{added.name}: {added.concepts} concepts")


@app.command("list")
def list_ontologies(ctx: typer.Context, as_json: Json = False) -> None:
    """List the stored ontologies."""
    found = workspace(ctx).ontologies.all()
    for ontology in found:
        show_json(ontology) if as_json else show(f"{ontology.name}: {ontology.concepts} concepts")
    if not found:
        tell("There are no ontologies yet. Store one with `newsglass ontology add FILE`.")


@app.command()
def remove(ctx: typer.Context, name: Name) -> None:
    """Delete a stored ontology with its adjustments."""
    workspace(ctx).ontologies.remove(name)
    show(f"{name} removed")


@app.command()
def tree(ctx: typer.Context, ontology: Either, concept: Branch = None, as_json: Json = False) -> None:
    """Print the concepts with their weights, their documents and those of their branches."""
    table = workspace(ctx).select(ontology=file_or_name(ontology), concept=concept).concepts()
    if not as_json:
        show("weight  documents     branch")
    for row in table.iter_rows(named=True):
        weight = f"{row['weight']:.2f}" if row["on"] else "off"
        counts = f"{weight:>6}  {row['documents']:>9,}  {row['branch_documents']:>9,}"
        show_json(row) if as_json else show(f"{counts}  {'  ' * row['depth']}{row['label']}")


@app.command()
def weigh(
    ctx: typer.Context,
    name: Name,
    concept: Concept,
    weight: Annotated[float | None, typer.Argument(help="Without it, the automatic weight comes back.")] = None,
) -> None:
    """Set a concept's weight."""
    workspace(ctx).ontologies.weigh(name, concept, weight)
    show(f"{concept}: {'automatic' if weight is None else weight}")


@app.command()
def switch(
    ctx: typer.Context, name: Name, concept: Concept, state: Annotated[Literal["on", "off"], typer.Argument()]
) -> None:
    """Switch a branch off, or on again."""
    workspace(ctx).ontologies.switch(name, concept, state == "on")
    show(f"{concept}: {state}")


@app.command()
def suggest(
    ctx: typer.Context,
    ontology: Either,
    concept: Branch = None,
    limit: Annotated[int, typer.Option(metavar="N", min=0, help="How many terms to print.")] = 20,
    accept: Annotated[bool, typer.Option("--accept", help="Add them all to the stored ontology.")] = False,
    as_json: Json = False,
) -> None:
    """Suggest further terms from the corpus."""
    news = workspace(ctx)
    found = news.select(ontology=ontology if accept else file_or_name(ontology), concept=concept).suggestions(limit)
    for row in found.iter_rows(named=True):
        show_json(row) if as_json else show(f"{row['documents']:>9,} documents  {row['term']}")
    if found.is_empty():
        tell("Too few analysed documents match for any term to stand out.")
    elif accept:
        news.ontologies.accept(ontology, found["term"], concept)


@app.command()
def accept(
    ctx: typer.Context,
    name: Name,
    terms: Terms,
    concept: Branch = None,
    synonyms: Annotated[bool, typer.Option("--synonyms", help="As synonyms, not as concepts under it.")] = False,
) -> None:
    """Add terms, suggested or your own."""
    ontologies = workspace(ctx).ontologies
    ontologies.accept(name, terms, concept, synonyms)
    show(f"Added so far: {', '.join(ontologies.get(name).added)}")


@app.command()
def withdraw(ctx: typer.Context, name: Name, terms: Terms) -> None:
    """Take out terms that were added."""
    workspace(ctx).ontologies.withdraw(name, terms)
    show(f"{len(terms)} withdrawn")


def _read(ctx: typer.Context, file: Path, encoding: str | None) -> "Ontology":
    from newsglass.collect.files.ontologies import read_ontology_file
    from newsglass.settings import home_path, load_settings

    return read_ontology_file(file, load_settings(home_path(ctx.obj.home)), encoding)
