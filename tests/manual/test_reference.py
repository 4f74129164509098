"""Compares what the manual names with what exists, without running it."""

import ast
import inspect
import re
import shlex

import pytest
import typer

import newsglass
from newsglass.settings import Settings
from newsglass.web.api import api
from tests.manual.pages import PAGES, code_spans, examples, prose, rows
from tests.terminal import COMMAND_LINE


def anchors(path):
    headings = re.findall(r"^#+ (.*)", prose(path.stem), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_to_its_file_and_heading():
    links = [(page, *link) for page in PAGES for link in re.findall(r"\]\(([^)#:]*)(?:#([^)]+))?\)", prose(page))]
    broken = []
    for page, file, anchor in links:
        target = PAGES[page].parent / file if file else PAGES[page]
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(f"{page}: {file}#{anchor}")
    assert len(links) > 100
    assert broken == []


def test_the_readme_lists_every_page():
    assert set(re.findall(r"\(docs/([\w-]+)\.md\)", prose("README"))) == PAGES.keys() - {"README", "CHANGELOG"}


def parse(line, *, whole):
    """Raises on an unknown command or option, and if the line should be `whole`, on a missing or wrong value."""
    command, words = COMMAND_LINE, shlex.split(line, comments=True)
    while hasattr(command, "commands") and words:
        parser = command.make_parser(typer.Context(command, allow_interspersed_args=False))
        name, *words = parser.parse_args(words)[1]
        command = command.commands[name]
    if whole:
        command.make_context("newsglass", words)
    else:
        assert {word for word in words if word.startswith("--")} <= options(command), line


def options(command):
    return {name for option in command.params for name in (*option.opts, *option.secondary_opts) if "--" in name}


@pytest.mark.parametrize("page", PAGES)
def test_commands_in_the_text_and_in_examples_that_are_not_run_can_be_parsed(page):
    for span in code_spans(prose(page)):
        if span.startswith("newsglass "):
            parse(span.removeprefix("newsglass "), whole=False)
    for example in examples(page):
        assert example.language, f"This example names no language: {example.text}"
        if example.why_not_run and example.language == "python":
            ast.parse(example.text)
        for line in example.lines if example.why_not_run and example.language == "sh" else []:
            if found := re.search(r"(?:(?:^|exec \w+ |&& )newsglass|run --rm background) ([^&']+)", line):
                parse(found[1], whole=True)


def all_commands(group, path=()):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from all_commands(command, (*path, name))
        else:
            yield " ".join((*path, name)), options(command)


def test_the_page_on_commands_has_every_command_with_exactly_its_options():
    filters = {f"--{name}" for row in rows(prose("queries").partition("## Filters")[2]) for name in code_spans(row[0])}
    documented = {}
    for usages, given, _ in rows(prose("commands")):
        for usage in code_spans(usages):
            name = re.match(r"[a-z-]+( [a-z-]+)?", usage)[0]
            documented[name] = set(re.findall(r"--[\w-]+", given)) | (filters if "FILTERS" in given else set())
    assert documented == dict(all_commands(COMMAND_LINE))


def test_the_page_on_the_api_has_every_route():
    def general(route):
        return re.sub(r"/(\{\w+\}|[A-Z]+)", "/*", route)

    paths = api.get_openapi_schema(path_prefix="/")["paths"]
    routes = {general(f"{method.upper()} {path}") for path, methods in paths.items() for method in methods}
    assert {general(route) for row in rows(prose("api")) for route in code_spans(row[0])} == routes


def test_the_page_on_settings_has_every_setting():
    documented = {name for row in rows(prose("settings").partition("## Environment")[0]) for name in code_spans(row[0])}
    assert documented == {f"NEWSGLASS_{name.upper()}" for name in Settings.model_fields}


def test_every_call_on_the_page_on_python_exists_with_those_parameters(toned):
    names = {"newsglass": newsglass, "news": toned, "selection": toned.select()}
    sections = re.findall(r"^#+ `([^`]+)`\n(.*?)(?=^#)", prose("python"), re.MULTILINE | re.DOTALL)
    wrong = []
    for expression, section in sections:
        for call in (call for row in rows(section) for call in code_spans(row[0])):
            name, _, listed = call.partition("(")
            found = getattr(eval(expression, names), name)
            if listed:
                taken = inspect.signature(found).parameters
                takes_any = any(parameter.kind is parameter.VAR_KEYWORD for parameter in taken.values())
                given = re.findall(r"(?:^|, )\*?(\w+)(=?)", listed)
                wrong += [
                    f"{expression}.{name}: {n}" for n, named in given if n not in taken and not (named and takes_any)
                ]
    assert len(sections) > 20
    assert wrong == []
