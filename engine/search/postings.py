"""Ranked retrieval over the index's postings as arrays, and the key terms of a text."""

from functools import reduce
from operator import add

import numpy as np
from scipy.sparse import csr_array
from whoosh.classify import Bo1Model
from whoosh.util.numeric import byte_to_length, length_to_byte

from sidecite.engine.arrays import Array
from sidecite.engine.matrices import row_sizes, with_values
from sidecite.engine.search.texts import Texts
from sidecite.engine.search.weighting import inverse_frequency, term_weight


def weighted_postings(texts: Texts, fields: tuple[str, ...]) -> csr_array:
    """Terms by records: what a match scores. Several fields count as one, like a copy field in Solr."""
    postings = reduce(add, map(texts.postings, fields))
    sizes, places = np.unique(postings.sum(axis=0), return_inverse=True)
    # Whoosh, like Lucene, keeps a length in one byte.
    lengths = np.array([byte_to_length(length_to_byte(size)) for size in sizes], np.float32)[places]
    holders = row_sizes(postings)
    idf = inverse_frequency(holders, len(texts)).astype(np.float32)
    weights = term_weight(postings.data, lengths[postings.indices])
    return with_values(postings, weights * np.repeat(idf, holders))


def keyness_table(texts: Texts, fields: tuple[str, ...]) -> Array:
    """Whoosh's key-term model, worked out for every term: a base, and what each occurrence adds."""
    totals = sum(np.bincount(texts.arrays[f"{field}.tokens"], minlength=len(texts.idf)) for field in fields)
    distinct, places = np.unique(totals, return_inverse=True)
    model = Bo1Model(len(texts), np.sum(totals))
    scores = np.array([model.score(np.arange(2), n, 0) if n else (0, 0) for n in distinct]).reshape(-1, 2)
    return np.diff(scores, prepend=0.0)[places]


def key_terms(table: Array, terms: Array, counts: Array, limit: int) -> tuple[Array, Array]:
    """The `limit` most telling of a text's distinct terms and their weights, as Whoosh would pick them."""
    weights = table[terms, 0] + table[terms, 1] * counts
    if len(terms) <= limit:
        return terms, weights
    chosen = np.sort(np.argsort(-weights, kind="stable")[:limit])
    return terms[chosen], weights[chosen]
