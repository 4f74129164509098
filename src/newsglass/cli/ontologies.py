"""The commands for ontologies."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from newsglass.cli.output import show_json
from newsglass.cli.texts import Encoding

if TYPE_CHECKING:
    from newsglass.ontology.concepts import Ontology

app = typer.Typer(help="Describe an interest as a tree of concepts.", no_args_is_help=True)

File = Annotated[Path, typer.Argument(metavar="FILE", help="OWL, SKOS or an indented list.")]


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
def skos(ctx: typer.Context, file: File, encoding: Encoding = None) -> None:
    """Print an ontology as SKOS, in Turtle."""
    from newsglass.ontology.rdf import as_skos

    sys.stdout.buffer.write(as_skos(_read(ctx, file, encoding)))


def _read(ctx: typer.Context, file: Path, encoding: str | None) -> "Ontology":
    from newsglass.collect.files.ontologies import read_ontology_file
    from newsglass.settings import home_path, load_settings

    return read_ontology_file(file, load_settings(home_path(ctx.obj.home)), encoding)
