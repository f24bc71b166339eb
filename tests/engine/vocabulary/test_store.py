from collections import Counter

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from sidecite.engine.records import Concept
from sidecite.engine.vocabulary import Vocabulary, with_keywords, write_vocabulary

CONCEPTS = [
    Concept("http://x/policy", {"en": "Monetary policy", "de": "Geldpolitik"}, broader=("http://x/money",)),
    Concept("http://x/money", {"en": "Money", "de": "Geld"}, {"en": ("Cash",)}, notation="V.04.1"),
    Concept("http://x/union", {"en": "European Monetary Union", "de": "Europäische Währungsunion"}),
    Concept("http://x/older", {"en": "Specie"}, deprecated=True, replaced_by=("http://x/old",)),
    Concept("http://x/old", {"en": "Coinage"}, deprecated=True, replaced_by=("http://x/money",)),
    Concept("http://x/hen", {"en": "Hen"}, broader=("http://x/egg",)),
    Concept("http://x/egg", {"en": "Egg"}, broader=("http://x/hen", "http://x/money")),
    Concept("http://x/loop", {"en": "Loop"}, deprecated=True, replaced_by=("http://x/loop",)),
    Concept("http://x/bear", {"de": "Bär"}),
]


@pytest.fixture
def vocabulary(tmp_path):
    write_vocabulary(tmp_path / "vocabulary", CONCEPTS)
    return Vocabulary(tmp_path / "vocabulary")


def found(vocabulary, text):
    return [hit.concept.id.rpartition("/")[2] for hit in vocabulary.search(text, "en")]


def test_concepts_come_back_as_they_went_in(vocabulary):
    assert list(vocabulary) == CONCEPTS
    assert vocabulary[2] == CONCEPTS[2]
    assert (len(vocabulary), vocabulary.languages, vocabulary.deprecated) == (9, ["de", "en"], [3, 4, 7])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("mon", ["money", "policy", "union"]),
        ("pol mon", ["policy"]),
        ("WAHRUNG", ["union"]),
        ("cas", ["money"]),
        ("v.04", ["money"]),
        ("geld", ["money", "policy"]),
        ("speci", ["money"]),
        ("loop", []),
        ("https://x/hen", ["hen"]),
        ('" OR * NEAR(', []),
    ],
)
def test_search(vocabulary, text, expected):
    assert found(vocabulary, text) == expected


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text())
def test_any_text_can_be_searched_and_finds_nothing_deprecated(vocabulary, text):
    assert not any(hit.concept.deprecated for hit in vocabulary.search(text))


@pytest.mark.parametrize(
    ("subject", "number"),
    [("<https://x/union>", 2), ("monetary  POLICY.", 0), ("Cash", 1), ("http://x/older", 1), ("Bar", None)],
)
def test_a_subject_is_known_by_id_or_label_and_follows_replacements(vocabulary, subject, number):
    assert vocabulary.number(subject) == number


def test_a_cycle_of_broader_is_walked_once(vocabulary):
    assert vocabulary.ancestors(CONCEPTS[5]) == {"http://x/egg", "http://x/money"}
    assert vocabulary.narrower(CONCEPTS[1]) == [CONCEPTS[0], CONCEPTS[6]]


def test_keywords_join_the_concepts_in_their_commonest_spelling():
    repeated = [
        Concept("a", {"en": "Tea"}),
        Concept("a", {"en": "Other", "de": "Tee", "": "Té"}, notation="1"),
    ]
    used = Counter({"a": 9, "tee": 1, "cocoa": 1, "Cocoa": 3})
    assert with_keywords(repeated, used) == [
        Concept("a", {"en": "Tea", "de": "Tee"}, notation="1"),
        Concept("Cocoa", {"": "Cocoa"}),
    ]
