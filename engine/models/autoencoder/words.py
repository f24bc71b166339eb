"""Word vectors from gensim: trained on the collection's own text, or read from the user's file."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from sidecite.engine.arrays import Array
from sidecite.engine.errors import InputError
from sidecite.engine.models.algorithm import Training
from sidecite.engine.models.autoencoder.recipe import Recipe
from sidecite.engine.search.texts import UNKNOWN, Texts

MOST_PRETRAINED = 500_000  # words read from a file, which lists the commonest first


class WordVectors(NamedTuple):
    terms: Array  # the term number of each row
    vectors: Array


def word_vectors(texts: Texts, recipe: Recipe, training: Training) -> WordVectors:
    if training.word_vectors:
        return _read(training.word_vectors, texts)
    return _train(texts, recipe, training.seed)


def _train(texts: Texts, recipe: Recipe, seed: int) -> WordVectors:
    """Skip-gram on titles and then abstracts, as far as the recipe's effort reaches."""
    from gensim.models import Word2Vec

    sentences, size = [], 0
    records = np.random.default_rng(seed).permutation(len(texts))
    for tokens in (texts.tokens(field, record) for field in ("title", "abstract") for record in records):
        if len(tokens):
            sentences.append(tokens.tolist())
            size += len(tokens)
        if size >= recipe.word_effort:
            break
    if not size:
        return WordVectors(np.zeros(0, int), np.zeros((0, recipe.word_width), np.float32))
    passes = min(max(recipe.word_effort // size, 1), recipe.word_passes)
    learned = Word2Vec(
        sentences,
        vector_size=recipe.word_width,
        sg=1,
        min_count=1,
        alpha=0.05,
        epochs=passes,
        workers=1,
        seed=seed,
    ).wv
    # Vectors from little text all lean one way, which says nothing about any word.
    return WordVectors(np.array(learned.index_to_key), learned.vectors - learned.vectors.mean(axis=0))


def _read(path: Path, texts: Texts) -> WordVectors:
    """A term takes the vector of the first word in the file that is analysed to it."""
    from gensim.models import KeyedVectors

    try:
        found = KeyedVectors.load_word2vec_format(
            str(path.resolve()),
            binary=".bin" in path.name.lower(),
            limit=MOST_PRETRAINED,
            unicode_errors="replace",
        )
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror or error}.") from error
    except (ValueError, EOFError, MemoryError) as error:
        raise InputError(
            f"{path} is not in word2vec format; if it is the binary kind, give it a name ending in .bin."
        ) from error
    rows: dict[int, int] = {}
    for row, word in enumerate(found.index_to_key):
        if word and len(terms := texts.encode(word)) == 1 and terms[0] != UNKNOWN:
            rows.setdefault(terms[0], row)
    vectors = found.vectors[list(rows.values())]
    if not np.isfinite(vectors).all():
        raise InputError(f"{path} holds values that are not numbers.")
    if not vectors.any():
        raise InputError(f"{path} has no vector for any word in the collection.")
    return WordVectors(np.array(list(rows)), vectors)
