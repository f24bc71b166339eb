"""The analysed titles and abstracts of a collection's records."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import count
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from sidecite.engine.arrays import Array, Arrays, pack_strings, unpack_strings
from sidecite.engine.matrices import row_sizes
from sidecite.engine.search.analysis import Analyzer

UNKNOWN = -1


class Texts:
    """Each record's title and abstract as term numbers, in the order in which they were written."""

    def __init__(self, arrays: Arrays) -> None:
        self.arrays = arrays
        self.language = unpack_strings(arrays["language"])[0]
        self.idf = arrays["idf"]  # over titles and abstracts together

    @classmethod
    def build(cls, titles: Sequence[str], abstracts: Sequence[str], language: str) -> Self:
        analyzer = Analyzer(language)
        numbers: defaultdict[str, int] = defaultdict(count().__next__)
        arrays = {"language": pack_strings([language])}
        for field, texts in (("title", titles), ("abstract", abstracts)):
            arrays |= _concatenate(field, (map(numbers.__getitem__, analyzer.terms(text)) for text in texts))
        return cls._with_idf(arrays | {"terms": pack_strings(numbers)}, len(numbers))

    @classmethod
    def _with_idf(cls, arrays: Arrays, width: int) -> Self:
        both = _counts(arrays, "title", width) + _counts(arrays, "abstract", width)
        frequencies = np.bincount(both.indices, minlength=width)
        idf = 1 + np.log((1 + np.count_nonzero(row_sizes(both))) / (1 + frequencies))
        return cls(arrays | {"idf": idf.astype(np.float32), "frequencies": frequencies.astype(np.int32)})

    def __len__(self) -> int:
        return len(self.arrays["title.ends"]) - 1

    @cached_property
    def analyzer(self) -> Analyzer:
        return Analyzer(self.language)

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
        number = self.numbers.get
        return np.array([number(term, UNKNOWN) for term in self.analyzer.terms(text)], dtype=np.int32)

    def tokens(self, field: str, record: int) -> Array:
        """The term numbers of one record's "title" or "abstract"."""
        ends = self.arrays[f"{field}.ends"]
        return self.arrays[f"{field}.tokens"][ends[record] : ends[record + 1]]

    def counts(self, field: str) -> csr_array:
        """Records by terms, for "title" or "abstract"."""
        return _counts(self.arrays, field, len(self.idf))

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


def _concatenate(field: str, texts: Iterable[Iterable[int]]) -> Arrays:
    tokens: list[int] = []
    ends = [0]
    for text in texts:
        tokens += text
        ends.append(len(tokens))
    return {f"{field}.tokens": np.array(tokens, np.int32), f"{field}.ends": np.array(ends, np.int32)}


def _counts(arrays: Arrays, field: str, width: int) -> csr_array:
    tokens, ends = arrays[f"{field}.tokens"], arrays[f"{field}.ends"]
    counts = csr_array(
        (np.ones(len(tokens), np.float32), tokens, ends), shape=(len(ends) - 1, width), copy=True
    )
    counts.sum_duplicates()
    return counts
