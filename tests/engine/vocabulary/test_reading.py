import gzip

import pyoxigraph
import pytest

from sidecite.engine.errors import InputError
from sidecite.engine.records import Concept
from sidecite.engine.vocabulary import read_vocabulary
from tests.support.catalogue import write

TURTLE = """
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix xl: <http://www.w3.org/2008/05/skos-xl#> .
@prefix : <http://example.org/> .
:scheme a skos:ConceptScheme ; skos:prefLabel "Thesaurus"@en .
:group a skos:Collection ; skos:prefLabel "Drinks by temperature"@en .
:class a skos:Concept, <http://zbw.eu/namespaces/zbw-extensions/Thsys> ; skos:prefLabel "P.1 Food"@en .
:drink a skos:Concept ; skos:prefLabel "Drink"@en, "Getränk"@de ; skos:narrower :tea ; skos:broader :class .
:tea a skos:Concept ; skos:prefLabel "Tea"@en-GB ; skos:altLabel "Chai"@en ; skos:notation "T.1" ;
    skos:scopeNote "The drink, not the meal."@en ; skos:related :coffee .
:coffee a skos:Concept ; xl:prefLabel [ xl:literalForm "Coffee"@en ] .
:cha <http://www.w3.org/2002/07/owl#deprecated> true ; <http://purl.org/dc/terms/isReplacedBy> :tea ;
    <http://www.w3.org/2000/01/rdf-schema#label> "Cha"@en .
"""
DRINK, TEA, COFFEE, CHA = (f"http://example.org/{name}" for name in ("drink", "tea", "coffee", "cha"))
CONCEPTS = {
    DRINK: Concept(DRINK, {"en": "Drink", "de": "Getränk"}),
    TEA: Concept(
        TEA, {"en": "Tea"}, {"en": ("Chai",)}, {"en": "The drink, not the meal."}, "T.1", (DRINK,), (COFFEE,)
    ),
    COFFEE: Concept(COFFEE, {"en": "Coffee"}, related=(TEA,)),
    CHA: Concept(CHA, {"en": "Cha"}, deprecated=True, replaced_by=(TEA,)),
}


def read(tmp_path, content):
    return {concept.id: concept for concept in read_vocabulary(write(tmp_path / "vocabulary", content))}


@pytest.mark.parametrize("syntax", ["TURTLE", "N_TRIPLES", "RDF_XML"])
@pytest.mark.parametrize("save", [bytes, gzip.compress, lambda data: data.decode().encode("utf-16")])
def test_skos_gives_only_subject_concepts_in_every_syntax(tmp_path, syntax, save):
    triples = pyoxigraph.parse(TURTLE, pyoxigraph.RdfFormat.TURTLE)
    data = pyoxigraph.serialize(triples, format=getattr(pyoxigraph.RdfFormat, syntax))
    assert read(tmp_path, save(data)) == CONCEPTS


def rdf_xml(entities, label):
    return f"""<?xml version="1.0"?><!DOCTYPE rdf:RDF [{entities}]>
    <rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
        xmlns:skos="http://www.w3.org/2004/02/skos/core#">
    <skos:Concept rdf:about="{TEA}"><skos:prefLabel>{label}</skos:prefLabel></skos:Concept></rdf:RDF>"""


def test_plain_entities_are_expanded(tmp_path):
    assert read(tmp_path, rdf_xml('<!ENTITY t "Tea">', "&t;"))[TEA].label() == "Tea"


def test_an_entity_bomb_is_refused(tmp_path):
    bomb = '<!ENTITY e0 "tea">' + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
    with pytest.raises(InputError, match="entity that is nested"):
        read(tmp_path, rdf_xml(bomb, "&e12;"))


@pytest.mark.parametrize(
    "text",
    [
        f"<{TEA}>\tTea, green\tT.1\n",
        f"My terms\r\n\r\n{TEA}\tTea, green\tT.1\r\n",
        f'<{TEA}>;"Tea, green";T.1\n',
        f'URI,Notation,Label\n{TEA},T.1,"Tea, green"\n',
    ],
)
def test_annif_tables_as_people_save_them(tmp_path, text):
    assert read(tmp_path, text) == {TEA: Concept(TEA, {"": "Tea, green"}, notation="T.1")}


def test_annif_csv_has_a_column_for_each_language(tmp_path):
    assert read(tmp_path, f"uri,label_en,label_de\n{TEA},Tea,Tee\n")[TEA].labels == {"en": "Tea", "de": "Tee"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("just words", "not a vocabulary"),
        (TURTLE[:-20], "cannot be read as SKOS"),
        ("uri,label_en\n", "no concepts"),
    ],
)
def test_bad_files_are_refused_with_their_cause(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)


def test_stw_gives_its_descriptors_and_not_its_classification(shared):
    concepts = list(read_vocabulary(shared / "data/econbiz/vocabulary.ttl"))
    assert sum(not concept.deprecated for concept in concepts) == 5746
    assert all("/descriptor/" in uri for concept in concepts for uri in (concept.id, *concept.broader))


def test_turtle_needs_no_prefixes(tmp_path):
    skos = "http://www.w3.org/2004/02/skos/core#"
    concepts = read(tmp_path, f'<http://example.org/ice> a <{skos}Concept>; <{skos}prefLabel> "Ice"@en .')
    assert concepts["http://example.org/ice"].labels == {"en": "Ice"}
