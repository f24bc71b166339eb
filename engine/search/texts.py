"""The analysed titles and abstracts of a collection's records."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import cache, cached_property, lru_cache
from itertools import chain, count
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from sidecite.engine.arrays import Array, Arrays, pack_strings, unpack_strings
from sidecite.engine.matrices import row_sizes
from sidecite.engine.search.analysis import Analyzer, number_terms, words
from sidecite.engine.search.weighting import inverse_frequency

UNKNOWN = -1
_shared_analyzer = cache(Analyzer)  # It remembers words, and records and labels have many in common.


class Texts:
    """Each record's title and abstract as term numbers, in the order in which they were written."""

    def __init__(self, arrays: Arrays) -> None:
        self.arrays = arrays
        self.language = unpack_strings(arrays["language"])[0]
        self.idf = arrays["idf"]  # over titles and abstracts together
        self._number = lru_cache(2**16)(self._look_up)

    @classmethod
    def build(cls, titles: Sequence[str], abstracts: Sequence[str], language: str) -> Self:
        terms, tokens, ends = number_terms(chain(titles, abstracts), language)
        middle = ends[len(titles)]
        arrays = {
            "language": pack_strings([language]),
            "terms": pack_strings(terms),
            "title.tokens": tokens[:middle],
            "title.ends": ends[: len(titles) + 1],
            "abstract.tokens": tokens[middle:],
            "abstract.ends": ends[len(titles) :] - middle,
        }
        return cls._with_idf(arrays, len(terms))

    @classmethod
    def _with_idf(cls, arrays: Arrays, width: int) -> Self:
        frequencies = row_sizes(_postings(arrays, "title", width) + _postings(arrays, "abstract", width))
        with_text = np.count_nonzero(np.diff(arrays["title.ends"] + arrays["abstract.ends"]))
        idf = inverse_frequency(frequencies, int(with_text))
        return cls(arrays | {"idf": idf.astype(np.float32), "frequencies": frequencies.astype(np.int32)})

    def __reduce__(self) -> tuple[type[Self], tuple[Arrays]]:
        """Go to another process without the caches."""
        return type(self), (self.arrays,)

    def __len__(self) -> int:
        return len(self.arrays["title.ends"]) - 1

    @cached_property
    def analyzer(self) -> Analyzer:
        return _shared_analyzer(self.language)

    @cached_property
    def terms(self) -> list[str]:
        return unpack_strings(self.arrays["terms"])

    @cached_property
    def numbers(self) -> dict[str, int]:
        return dict(zip(self.terms, count()))

    @property
    def frequencies(self) -> Array:
        """How many records hold each term."""
        return self.arrays["frequencies"]

    def encode(self, text: str) -> Array:
        """A text's term numbers, with `UNKNOWN` for a term that the collection lacks."""
        return np.array([n for n in map(self._number, words(text)) if n is not None], dtype=np.int32)

    def _look_up(self, word: str) -> int | None:
        """Bisection spares a cold start the dictionary of every term."""
        term = self.analyzer[word]
        if not term:
            return None
        number = bisect_left(self.terms, term)
        return number if self.terms[number : number + 1] == [term] else UNKNOWN

    def tokens(self, field: str, record: int) -> Array:
        """The term numbers of one record's "title" or "abstract"."""
        ends = self.arrays[f"{field}.ends"]
        return self.arrays[f"{field}.tokens"][ends[record] : ends[record + 1]]

    def counts(self, field: str) -> csr_array:
        """Records by terms, for "title" or "abstract"."""
        return self.postings(field).T.tocsr()

    def postings(self, field: str) -> csr_array:
        """Terms by records: the counts that the Whoosh index holds for "title" or "abstract"."""
        return _postings(self.arrays, field, len(self.idf))

    def without(self, records: Array) -> Self:
        """A copy in which `records` have no text. Records and terms keep their numbers."""
        keep = np.ones(len(self), bool)
        keep[records] = False
        arrays = dict(self.arrays)
        for field in ("title", "abstract"):
            sizes = np.diff(arrays[f"{field}.ends"])
            arrays[f"{field}.tokens"] = arrays[f"{field}.tokens"][np.repeat(keep, sizes)]
            arrays[f"{field}.ends"] = np.append(0, np.cumsum(sizes * keep)).astype(np.int32)
        return self._with_idf(arrays, len(self.idf))


def _postings(arrays: Arrays, field: str, width: int) -> csr_array:
    tokens, ends = arrays[f"{field}.tokens"], arrays[f"{field}.ends"]
    written = csr_array((np.ones(len(tokens), np.float32), tokens, ends), shape=(len(ends) - 1, width))
    postings = written.T.tocsr()  # Transposing sorts in linear time.
    postings.sum_duplicates()
    return postings
