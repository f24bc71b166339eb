"""Which items and terms a model with dense weights has room for, and how it weighs a title's terms."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from sidecite.engine.arrays import Array
from sidecite.engine.matrices import best, tally, unit_rows, with_values
from sidecite.engine.search.texts import UNKNOWN, Texts


class Slots:
    """Some of the numbers below `size`. Each has a slot: its position among them."""

    def __init__(self, numbers: Array, size: int) -> None:
        self.numbers = numbers
        self._slots = np.full(size + 1, -1, np.int32)  # The spare place at the end is UNKNOWN's.
        self._slots[numbers] = np.arange(len(numbers))
        self._slots[UNKNOWN] = -1

    @classmethod
    def commonest(cls, matrix: csr_array, least: int, most: int | None) -> Self:
        """The columns that at least `least` rows hold, or the `most` commonest of those."""
        counts = np.bincount(matrix.indices, minlength=matrix.shape[1])
        return cls(np.sort(best(counts * (counts >= least), most or len(counts))), len(counts))

    @classmethod
    def of_terms(cls, terms: Sequence[str], texts: Texts) -> Self:
        number = texts.numbers.get
        return cls(np.array([number(term, UNKNOWN) for term in terms], np.int32), len(texts.idf))

    def __len__(self) -> int:
        return len(self.numbers)

    def of(self, numbers: Array) -> Array:
        """Each number's slot, or -1."""
        slots: Array = self._slots[numbers]
        return slots

    def find(self, numbers: Array) -> Array:
        """The slots of those numbers that have one."""
        slots = self.of(numbers)
        found: Array = slots[slots >= 0]
        return found


def title_matrix(terms: Slots, texts: Texts) -> csr_array:
    """Records by slots: TF-IDF weights of unit length."""
    counts = texts.counts("title")[:, terms.numbers]
    return unit_rows(with_values(counts, counts.data * texts.idf[terms.numbers][counts.indices]))


def title_weights(title: Array, terms: Slots, texts: Texts) -> tuple[Array, Array]:
    """One title's row of `title_matrix`, as slots and their weights."""
    slots, counts = tally(terms.of(title))
    weights = counts.astype(np.float32) * texts.idf[terms.numbers[slots]]
    return slots, weights / np.sqrt(weights @ weights)
