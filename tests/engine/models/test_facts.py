import pytest

from sidecite.engine.models.facts import author_key, concept_names, rough_year, work_facts
from sidecite.engine.records import Concept, Work


@pytest.mark.parametrize(
    "name",
    ["van Wijk, Jarke J.", "Jarke J. van Wijk", "VAN WIJK, JJ", "Wíjk, J.", "van Wijk JJ", "van Wijk J.J."],
)
def test_spellings_of_an_author_share_a_key(name):
    assert author_key(name) == "wijk j"


def test_a_citation_string_gives_its_first_author_and_year():
    cited = Work("c", citation="Ramsey CB, 2009, RADIOCARBON, V51, P337")
    facts = work_facts([Work("w", authors=("Bronk Ramsey, Christopher",)), cited])
    assert facts["authors.indices"].tolist() == [0, 0]
    assert rough_year(cited) == 2009


def test_names_lose_their_qualifiers_and_keep_to_the_language():
    concept = Concept(
        "c", {"de": "Java <Insel>", "en": "Java (island)"}, {"de": ("Jawa",), "fr": ("Île de Java",)}
    )
    assert concept_names(concept, "de") == ["Java", "Jawa"]
