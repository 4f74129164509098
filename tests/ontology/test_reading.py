import gzip
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyoxigraph import RdfFormat, parse, serialize

from newsglass.collect.files.ontologies import read_ontology_file
from newsglass.errors import InputError
from newsglass.ontology import json_ld, reading
from newsglass.ontology.concepts import Concept, Label, Ontology
from newsglass.ontology.rdf import as_skos
from newsglass.ontology.reading import read_ontology
from newsglass.ontology.statements import OWL, RDF
from newsglass.ontology.weights import specificity
from newsglass.settings import Settings
from newsglass.text import json_cursor

PREFIXES = """# Made for this test
@prefix : <http://example.org/спорт#> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . @prefix skos: <http://www.w3.org/2004/02/skos/core#> .
"""
TURTLE = f"""{PREFIXES}
<http://example.org/спорт> a owl:Ontology ; owl:imports <http://ontology.invalid/other> .
:Race a owl:Class ; rdfs:subClassOf owl:Thing ; rdfs:label "race"@en-GB, "гонка"@ru .
:Contest a owl:Class ; owl:equivalentClass :Race .
:MassStart a owl:Class ; owl:equivalentClass [ owl:intersectionOf (:Race [ a owl:Restriction ]) ] .
:Гонка_преследования a owl:Class ; rdfs:subClassOf :Race .
:OsloRelay a :Race, owl:NamedIndividual .
:wins a owl:ObjectProperty ; rdfs:label "wins" .
"""
OWL_XML = """<?xml version="1.0"?>
<!DOCTYPE Ontology [<!ENTITY base "http://example.org/спорт">]>
<Ontology xmlns="http://www.w3.org/2002/07/owl#" xml:base="&base;">
<Prefix name="" IRI="&base;#"/>
<Declaration><Class IRI="#Race"/></Declaration><Declaration><ObjectProperty IRI="#wins"/></Declaration>
<EquivalentClasses><Class abbreviatedIRI=":Contest"/><Class IRI="#Race"/></EquivalentClasses>
<EquivalentClasses><ObjectIntersectionOf><Class IRI="#Race"/><ObjectHasSelf/></ObjectIntersectionOf>
  <Class IRI="#MassStart"/></EquivalentClasses>
<SubClassOf><Annotation/><Class IRI="#Гонка_преследования"/><Class IRI="&base;#Race"/></SubClassOf>
<ClassAssertion><Class IRI="#Race"/><NamedIndividual IRI="#OsloRelay"/></ClassAssertion>
<AnnotationAssertion><AnnotationProperty abbreviatedIRI="rdfs:label"/><IRI>#Race</IRI>
  <Literal xml:lang="en">race</Literal></AnnotationAssertion>
<AnnotationAssertion><AnnotationProperty abbreviatedIRI="rdfs:label"/><AbbreviatedIRI>:Race</AbbreviatedIRI>
  <Literal xml:lang="ru">гонка</Literal></AnnotationAssertion>
</Ontology>"""
RACES = {
    "race": ({"Contest", "гонка"}, set()),
    **{name: (set(), {"race"}) for name in ("Mass Start", "Гонка преследования", "Oslo Relay")},
}


def read(text, max_bytes=10**7, max_concepts=1000):
    return read_ontology(lambda: io.StringIO(text, newline=""), max_bytes, max_concepts)


def tree(ontology):
    terms = [concept.terms() for concept in ontology.concepts]
    return {
        label: (set(synonyms), {terms[parent][0] for parent in concept.parents})
        for (label, *synonyms), concept in zip(terms, ontology.concepts, strict=True)
    }


def written_as(syntax):
    return serialize(parse(TURTLE, RdfFormat.TURTLE), format=syntax).decode()


@pytest.mark.parametrize(
    "text", [TURTLE, OWL_XML, *map(written_as, [RdfFormat.RDF_XML, RdfFormat.N_TRIPLES, RdfFormat.JSON_LD])]
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_every_syntax_gives_the_same_concepts_whatever_the_file_is_called(tmp_path, text, encoding):
    file = tmp_path / "races.owl"
    file.write_text("\n" + text, encoding, newline="\r\n")
    assert tree(read_ontology_file(file, Settings())) == RACES


def test_skos_has_synonyms_in_each_language_and_ignores_mappings_to_other_vocabularies():
    flood, flash = read(f"""{PREFIXES}
        :2001 a skos:Concept ; skos:altLabel "deluge"@en ; skos:prefLabel "паводок"@ru, "flood"@en-US ;
            skos:narrower :FlashFlood ; skos:exactMatch :Q8068 ; skos:broadMatch :Q3839081 .
        :FlashFlood skos:prefLabel "Sturzflut"@de .""").concepts
    assert [flood.terms(code) for code in ("en", "ru", "de")] == [["flood", "deluge"], ["паводок"], ["flood"]]
    assert (flash.terms("de"), flash.terms("en"), flash.parents) == (["Sturzflut"], ["Flash Flood"], (0,))


@pytest.mark.parametrize(
    "text",
    [
        'sport\n  race, run\n    "1,500 m, men"\n  ski@de\n    race',
        "# mine\n- sport\n\t* race; run\n\t\t• «1,500 m, men»\n\n\t* ski@de\n\t\t1. Race\n",
        '1 sport\n1.1 race | run\n1.1.1 "1,500 m, men"\n1.2 ski@de\n1.2.1 race',
        'sport;;\n;race;run\n;;"1,500 m, men"\n;ski@de;\n;;race',
    ],
)
def test_a_list_is_read_however_it_is_indented_and_reads_back_from_skos(text):
    ontology = read(text)
    assert tree(ontology) == {
        "sport": (set(), set()),
        "race": ({"run"}, {"sport", "ski"}),
        "1,500 m, men": (set(), {"race"}),
        "ski": (set(), {"sport"}),
    }
    assert ontology.concepts[3].labels == (Label("ski", "de"),)
    assert read(as_skos(ontology).decode()) == ontology


@given(st.text(" \t\n,;\"'<>{}[]@#.:1aя-", max_size=40))
def test_any_text_gives_concepts_or_a_message(text):
    try:
        ontology = read(text)
    except InputError:
        return
    assert tree(read(as_skos(ontology).decode())) == tree(ontology)


@given(st.lists(st.sets(st.integers(0, 7), max_size=3), min_size=8, max_size=8))
def test_weights_count_each_ancestor_and_descendant_once(parents):
    above = [set(direct) for direct in parents]
    for _ in parents:
        above = [found.union(*(parents[node] for node in found)) for found in above]
    above = [found - {node} for node, found in enumerate(above)]
    expected = [(1 + len(up)) / (1 + len(up) + sum(at in found for found in above)) for at, up in enumerate(above)]
    ontology = Ontology(tuple(Concept("", (), tuple(direct)) for direct in parents))
    assert specificity(ontology).tolist() == pytest.approx(expected)


def test_an_entity_reads_no_file_and_cannot_run_away(tmp_path):
    (tmp_path / "secret").write_text("secret")
    entity = f'<!ENTITY file SYSTEM "{(tmp_path / "secret").as_uri()}"><!ENTITY'
    assert tree(read(OWL_XML.replace("<!ENTITY", entity).replace(">race<", ">race&file;<"))) == RACES
    nested = "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(12))
    with pytest.raises(InputError, match="MAX_ONTOLOGY_BYTES"):
        read(f'<!DOCTYPE a [<!ENTITY e0 "{"x" * 100}">{nested}]><a>&e12;</a>', max_bytes=100_000)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Prefix: owl: <http://www.w3.org/2002/07/owl#>", "Manchester.*Protégé"),
        ("Prefix(:=<http://example.org/>)", "functional.*Protégé"),
        ("format-version: 1.2", "OBO"),
        ("<!DOCTYPE html><html></html>", "web page"),
        ('{"@context": "http://ontology.invalid/context", "@id": "a"}', "nothing is fetched"),
        (PREFIXES + ":a :b", "not valid Turtle.*line 4"),
        ('<?xml version="1.0"?>\n<a xmlns="urn:x">', "not valid XML at line 2"),
        (PREFIXES, "no classes"),
        (f"```turtle\n{TURTLE}```", "not valid Turtle.*line 1"),
        ('// Exported\n{"@graph": []}', "not valid JSON at line 1"),
        ("", "no classes"),
        ("a\nb\nc\nd", "MAX_ONTOLOGY_CONCEPTS"),
        (TURTLE, "MAX_ONTOLOGY_CONCEPTS"),
    ],
)
def test_what_cannot_be_read_gets_its_cause(text, message):
    with pytest.raises(InputError, match=message):
        read(text, max_concepts=3)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"a":' * 200 + "1" + "}" * 200, "nested"),
        ('{"a":' * 50_000, "nested"),
        ('{"long":' + "1" * 5_000 + "}", "not valid JSON at line 1"),
        ('<a xmlns="http://example.org/">' * 200, "nested"),
        (json.dumps({"@context": {f"t{n}": f"t{n + 1}:x" for n in range(600)}}), "prefixes"),
        (f"{PREFIXES}:a :b " + "<<( :a :b " * 600, "triple terms"),
        ('<Ontology xmlns="urn:x"><Declaration><Class IRI="http://[x"/></Declaration></Ontology>', "OWL/XML"),
        ('<owl:Ontology a="1"/>', "OWL/XML"),
    ],
    ids=lambda value: value[:12],
)
def test_what_would_crash_a_parser_gets_a_message(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


@pytest.fixture
def small_blocks(monkeypatch):
    monkeypatch.setattr(json_cursor, "_BLOCK_CHARS", 16)
    monkeypatch.setattr(json_ld, "_PIECE_CHARS", 40)
    monkeypatch.setattr(reading, "_HEAD_CHARS", 60)
    monkeypatch.setattr(reading, "_BLOCK_CHARS", 7)


@pytest.mark.parametrize(
    "text", [TURTLE, OWL_XML, *map(written_as, [RdfFormat.RDF_XML, RdfFormat.JSON_LD])], ids=lambda text: text[:30]
)
def test_where_a_file_is_cut_into_blocks_makes_no_difference(text, small_blocks):
    assert tree(read(text)) == RACES


def test_a_context_and_an_id_hold_for_what_comes_before_them(small_blocks):
    below = [{"name": {"en": f"flood {n}"}, "uri": f"x:{n}"} for n in range(9)]
    context = {"uri": "@id", "name": {"@id": "skos:prefLabel", "@container": "@language"}, "under": "skos:narrower"}
    context |= {"x": "http://example.org/", "skos": "http://www.w3.org/2004/02/skos/core#"}
    found = tree(read(json.dumps({"@graph": [{"under": below, "uri": "x:Water"}], "@context": context})))
    assert found == {"Water": (set(), set())} | {f"flood {n}": (set(), {"Water"}) for n in range(9)}


@pytest.mark.parametrize(
    ("opening", "concept", "closing"),
    [
        (PREFIXES, ":c# a owl:NamedIndividual .\n", "} broken"),
        (f'<Ontology xmlns="{OWL}">', '<Declaration><Class IRI="urn:c#"/></Declaration>', "<broken"),
        (f'<rdf:RDF xmlns:rdf="{RDF}" xmlns="{OWL}">', '<Class rdf:about="urn:c#"/>', "<broken"),
        ('{"@graph": [', '{"@id": "urn:c#", "@type": "Class"},', f'{{"@id": 1}}], "@context": {{"@vocab": "{OWL}"}}}}'),
    ],
    ids=["Turtle", "OWL/XML", "RDF/XML", "JSON-LD"],
)
def test_reading_stops_at_the_first_concept_too_many(opening, concept, closing, small_blocks):
    text = opening + "".join(concept.replace("#", str(n)) for n in range(300)) + closing
    with pytest.raises(InputError, match="MAX_ONTOLOGY_CONCEPTS"):
        read(text, max_concepts=5)


@pytest.mark.parametrize("text", [TURTLE, OWL_XML, written_as(RdfFormat.RDF_XML)], ids=lambda text: text[:30])
def test_a_wrong_byte_far_into_a_file_is_named(text, small_blocks, tmp_path):
    (tmp_path / "o").write_bytes(text.encode() + b" " * 9000 + b"\xff")
    with pytest.raises(InputError, match="o is not valid utf-8"):
        read_ontology_file(tmp_path / "o", Settings(), "utf-8")


def test_a_damaged_compressed_file_gets_a_message(tmp_path):
    (tmp_path / "list.gz").write_bytes(gzip.compress(b"flood\n")[:10] + b"\xff" * 20)
    with pytest.raises(InputError, match=r"list\.gz is damaged"):
        read_ontology_file(tmp_path / "list.gz", Settings())


def test_a_compressed_file_stops_at_the_limit(tmp_path):
    (tmp_path / "list.gz").write_bytes(gzip.compress(b"flood\n" * 1000))
    assert len(read_ontology_file(tmp_path / "list.gz", Settings()).concepts) == 1
    with pytest.raises(InputError, match=r"list\.gz is larger than 500 bytes"):
        read_ontology_file(tmp_path / "list.gz", Settings(max_ontology_bytes=500))


def test_the_command_prints_terms_and_creates_no_home(command, tmp_path):
    (tmp_path / "races.owl").write_text(TURTLE, "utf-8")
    rows = map(json.loads, command("ontology", "terms", tmp_path / "races.owl", "--language", "ru").stdout.splitlines())
    assert [(row["label"], row["weight"]) for row in rows][:2] == [("гонка", 0.25), ("Mass Start", 1)]
    assert not (tmp_path / "home").exists()
