import gzip

import numpy as np
import pytest

from sidecite.engine.errors import InputError
from sidecite.engine.models.algorithm import Training
from sidecite.engine.models.autoencoder import Aae, Recipe, word_vectors
from tests.support.corpus import TOPICS
from tests.support.datasets import Field

VECTORS = {"Rivers": [1, 2], "river": [3, 4], "magma": [5, 6], "sourdough": [7, 8], "lava_ash": [9, 9]}
TEXT = "5 2\n" + "".join(f"{word} {x} {y}\n" for word, (x, y) in VECTORS.items())
BINARY = b"5 2\n" + b"".join(f"{word} ".encode() + np.float32(v).tobytes() for word, v in VECTORS.items())


@pytest.fixture(scope="module")
def field():
    return Field()


def by_term(field, training):
    texts = field.dataset.texts
    words = word_vectors(texts, Recipe(word_width=16, word_passes=50), training)
    return {texts.terms[term]: vector for term, vector in zip(*words, strict=True)}


def test_trained_vectors_put_a_word_near_those_of_its_topic(field):
    vectors = by_term(field, Training())
    nearest = sorted(vectors, key=lambda term: np.linalg.norm(vectors[term] - vectors["magma"]))[:5]
    assert set(nearest) <= set(field.dataset.texts.analyzer.terms(TOPICS["volcanoes"]))


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("words.txt", TEXT.encode()),
        ("words.vec", TEXT.replace("\n", " \r\n").encode()),
        ("words.bin", BINARY),
        ("words.bin.gz", gzip.compress(BINARY, mtime=0)),
    ],
)
def test_a_term_takes_the_vector_of_its_first_word_in_a_file(field, tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    vectors = by_term(field, Training(word_vectors=tmp_path / name))
    assert {term: list(vector) for term, vector in vectors.items()} == {"river": [1, 2], "magma": [5, 6]}


@pytest.mark.parametrize("code", [1, 8])
def test_pretrained_vectors_of_any_width_start_the_network(field, tmp_path, code):
    (tmp_path / "words.txt").write_text(TEXT)
    recipe = Recipe(code=code, epochs=1, tune_words=False)
    model = Aae(field.dataset, Aae.fit(field.dataset, Training(word_vectors=tmp_path / "words.txt"), recipe))
    magma, dune, ice = (model.scores(field.request(title)) for title in ("magma", "dune", "ice"))
    assert np.array_equal(dune, ice)  # The file knows neither.
    assert not np.array_equal(magma, ice)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (None, "Cannot read"),
        (b"", "not in word2vec format"),
        (b"river 1 2\n", "not in word2vec format"),
        (TEXT[:20].encode(), "not in word2vec format"),
        (BINARY, "ending in .bin"),
        (b"1 2\nriver nan 1\n", "not numbers"),
        (b"1 2\nsourdough 1 2\n", "no vector for any word"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(field, tmp_path, data, message):
    if data is not None:
        (tmp_path / "words.txt").write_bytes(data)
    with pytest.raises(InputError, match=message):
        by_term(field, Training(word_vectors=tmp_path / "words.txt"))
