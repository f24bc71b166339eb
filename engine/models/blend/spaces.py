"""Ways to measure how alike two texts are: by words, by fragments of words, and by latent topics."""

from collections.abc import Sequence
from zlib import crc32

import numpy as np
from scipy.sparse import csr_array

from sidecite.engine.arrays import Array, Arrays, pack_matrix, unpack_matrix
from sidecite.engine.matrices import Rows, best, row_sizes, sum_rows, tally, unit_rows, with_values
from sidecite.engine.search.texts import Texts
from sidecite.engine.search.weighting import inverse_frequency

TITLE_WEIGHT = 2
_FRAGMENT = 4  # characters
_FRAGMENT_BITS = 19
_CENTRE_COLUMNS = 120
_TOPICS = 128
_MOST_TOPIC_RECORDS = 30_000


class Space:
    """Cosine similarity to each row of a count matrix, under TF-IDF weights."""

    def __init__(self, arrays: Arrays) -> None:
        self.idf = arrays["idf"]
        self.vectors = unpack_matrix("vectors", arrays)
        self.postings = unpack_matrix("postings", arrays)

    @staticmethod
    def index(counts: csr_array) -> Arrays:
        frequencies = np.bincount(counts.indices, minlength=counts.shape[1])
        idf = inverse_frequency(frequencies, int(np.count_nonzero(row_sizes(counts))))
        vectors = unit_rows(with_values(counts, _saturated(counts.data) * idf[counts.indices]))
        matrices = pack_matrix("vectors", vectors) | pack_matrix("postings", vectors.T.tocsr())
        return {"idf": idf.astype(np.float32), **matrices}

    def vector(self, tokens: Array) -> tuple[Array, Array]:
        """Columns and weights of a unit vector. Unknown tokens count as rare ones in its length."""
        columns, counts = tally(tokens)
        weights = _saturated(counts) * self.idf[columns]
        unknown = (len(tokens) - counts.sum()) * inverse_frequency(0, self.postings.shape[1]) ** 2
        return columns, weights / max(np.sqrt(weights @ weights + unknown), 1e-9)

    def similarities(self, tokens: Array) -> Array:
        return sum_rows(self.postings, *self.vector(tokens))

    def like_rows(self, rows: Array, weights: Array) -> Array:
        """Each row's similarity to a weighted sum of some rows, by its most telling columns."""
        centre = sum_rows(self.vectors, rows, weights)
        columns = best(centre, _CENTRE_COLUMNS)
        return sum_rows(self.postings, columns, centre[columns])

    def among(self, rows: Array) -> Array:
        """The similarities of some rows to each other."""
        found = Rows(self.vectors, rows)
        places = np.empty(self.vectors.shape[1], np.int32)
        places[found.columns] = np.arange(len(found.columns))
        places = places[found.columns]  # the same for all the entries of one column
        # Most columns are in just one of the rows, and add only to its likeness to itself, which is one.
        repeated = np.bincount(places) > 1
        shared = repeated[places].nonzero()[0]
        dense = np.zeros((np.count_nonzero(repeated), len(rows)), np.float32)
        dense[repeated.cumsum()[places[shared]] - 1, found.owners[shared]] = found.values[shared]
        similarities: Array = dense.T @ dense
        np.fill_diagonal(similarities, found.sizes > 0)
        return similarities


def _saturated(counts: Array) -> Array:
    saturated: Array = 2 * counts / (counts + 1)
    return saturated


def word_counts(texts: Texts) -> csr_array:
    return TITLE_WEIGHT * texts.counts("title") + texts.counts("abstract")


def word_tokens(title: Array, abstract: Array) -> Array:
    return np.concatenate([title] * TITLE_WEIGHT + [abstract])


def _pieces(terms: Sequence[str]) -> tuple[Array, Array, Array]:
    """Hashes of the terms' runs of characters, the term that each comes from, and a hash of each term."""
    padded = [f" {term} ".ljust(_FRAGMENT) for term in terms]
    characters = np.frombuffer("".join(padded).encode("utf-32-le"), np.uint32)
    owners = np.repeat(np.arange(len(terms)), [len(term) for term in padded])
    starts = np.flatnonzero(owners[: 1 - _FRAGMENT] == owners[_FRAGMENT - 1 :])
    hashes = _hash([characters[starts + offset] for offset in range(_FRAGMENT)])
    return hashes, owners[starts], np.array([crc32(term.encode()) for term in terms], np.uint32)


def _hash(parts: Sequence[Array]) -> Array:
    hashes = np.zeros(len(parts[0]), np.uint32)
    for part in parts:
        hashes = (hashes + part) * np.uint32(2654435761)
    return (hashes >> (32 - _FRAGMENT_BITS)).astype(np.int32)


def fragments(terms: Sequence[str]) -> Array:
    """Parts of words, which find a word inside a compound, and pairs of words, which count double."""
    parts, _, wholes = _pieces(terms)
    pairs = _hash([wholes[:-1], wholes[1:]])
    return np.concatenate([parts, pairs, pairs])


def fragment_counts(texts: Texts, pairs: bool) -> csr_array:
    """Titles by `fragments`, with or without the pairs."""
    parts, terms, wholes = _pieces(texts.terms)
    counts = texts.counts("title") @ _by_fragment(terms, parts, len(texts.terms))
    if not pairs:
        return counts
    hashes = wholes[texts.arrays["title.tokens"]]
    titles = np.repeat(np.arange(len(texts), dtype=np.int32), np.diff(texts.arrays["title.ends"]))
    within = titles[:-1] == titles[1:]
    return counts + 2 * _by_fragment(titles[1:][within], _hash([hashes[:-1], hashes[1:]])[within], len(texts))


def _by_fragment(rows: Array, columns: Array, height: int) -> csr_array:
    ones = np.ones(len(rows), np.float32)
    return csr_array((ones, (rows.astype(np.int32), columns)), shape=(height, 2**_FRAGMENT_BITS))


class Topics:
    """Latent semantic analysis of a word space: similarity that needs no word in common."""

    def __init__(self, arrays: Arrays) -> None:
        self.records = arrays["records"]
        self._terms = arrays["terms"]

    @staticmethod
    def index(words: Space) -> Arrays:
        # A randomised SVD, written out because indexing may not import scikit-learn.
        vectors = words.vectors
        sample = vectors[:: 1 + vectors.shape[0] // _MOST_TOPIC_RECORDS]
        size = max(1, min(_TOPICS, min(sample.shape) // 4))
        basis = np.random.default_rng(0).standard_normal((sample.shape[0], size + 16), np.float32)
        for _ in range(3):
            basis = _axes(sample @ (sample.T @ basis))
        terms = np.ascontiguousarray(_axes(sample.T @ basis)[:, :size])
        return {"terms": terms.astype(np.float16), "records": unit(vectors @ terms)}

    def vector(self, columns: Array, weights: Array) -> Array:
        return unit(weights.astype(np.float32) @ self._terms[columns].astype(np.float32))


def _axes(matrix: Array) -> Array:
    """An orthonormal basis of the columns, strongest direction first."""
    strengths, rotation = np.linalg.eigh((matrix.T @ matrix).astype(np.float64))
    kept = strengths > strengths[-1] * 1e-7
    rotation = rotation * kept / np.sqrt(np.where(kept, strengths, 1))
    axes: Array = matrix @ rotation[:, ::-1].astype(np.float32)
    return axes


def centre_lengths(groups: csr_array, vectors: csr_array | Array) -> Array:
    """For each group of rows, the length of their sum; a few groups at a time, since the sums are large."""
    sums = (groups[start : start + 2000] @ vectors for start in range(0, groups.shape[0], 2000))
    lengths: Array = np.sqrt(np.concatenate([[], *((part * part).sum(axis=1) for part in sums)]))
    return lengths.clip(min=1e-3).astype(np.float32)


def unit(vectors: Array) -> Array:
    scaled: Array = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
    return scaled
