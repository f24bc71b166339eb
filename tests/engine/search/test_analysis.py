import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sidecite.engine.search.analysis import Analyzer, detect_language, number_terms, whoosh_analyzer
from sidecite.engine.search.texts import UNKNOWN, Texts


@pytest.mark.parametrize(
    ("language", "one", "other"),
    [
        ("en", "The rendering of volumes", "rendered volume"),
        ("de", "Die Häuser der Städte", "Haus und Stadt"),
        ("fr", "Les chevaux nationaux", "cheval national"),
        ("es", "Las bibliotecas públicas", "biblioteca pública"),
        ("fi", "kirjastoissa ja kouluissa", "kirjasto koulu"),
        ("sv", "Böckerna och skolorna", "böcker skolor"),
        ("ru", "Книги и библиотеки", "книга библиотека"),
        ("en", "ﬁnite Café", "finite cafe"),
        ("de", unicodedata.normalize("NFD", "Bücher für Schüler"), "Buch Schüler"),
    ],
)
def test_stop_words_go_and_inflections_meet(language, one, other):
    terms = Analyzer(language).terms
    assert terms(one) == terms(other)
    assert len(terms(one)) == 2


def test_scripts_without_spaces_or_with_vowel_signs():
    assert Analyzer("").terms("図書館 पुस्तकालय") == ["図", "書", "館", "पुस्तकालय"]


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "On the origin of species by means of natural selection"),
        ("de", "Zur Elektrodynamik bewegter Körper und über die Theorie des Lichts"),
        ("fi", "Suomen historia ja sen tutkimus sekä opetus"),
        ("", "Genome assembly benchmarks"),
    ],
)
def test_detect_language(language, text):
    assert detect_language([text]) == language


@given(
    st.lists(st.text() | st.text("thesé ﬁ\u0301İß½図-_")),
    st.sampled_from(["", "en", "de", "tr"]),
)
def test_every_way_to_analyse_agrees_with_whoosh(texts, language):
    expected = [[t.text for t in whoosh_analyzer(language)(text) if t.text] for text in texts]
    terms, tokens, ends = number_terms(texts, language)
    assert [[terms[n] for n in tokens[ends[i] : ends[i + 1]]] for i in range(len(texts))] == expected
    assert [Analyzer(language).terms(text) for text in texts] == expected
    assert terms == sorted(terms, key=str.encode)


def test_texts_encode_and_forget():
    texts = Texts.build(["Maps of trees", "Tree rings"], ["", "Rings and more rings"], "en")
    assert texts.terms == ["map", "ring", "tree"]
    assert texts.encode("the trees, aardvarks and zebras").tolist() == [2, UNKNOWN, UNKNOWN]
    assert texts.counts("abstract").toarray().tolist() == [[0, 0, 0], [0, 2, 0]]
    assert texts.frequencies.tolist() == [1, 1, 2]
    assert texts.without([1]).frequencies.tolist() == [1, 0, 1]
