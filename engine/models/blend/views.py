"""The dataset as every signal needs it."""

from functools import cached_property

import numpy as np

from sidecite.engine.arrays import Array, Arrays, pack_matrix, prefixed, section, unpack_matrix
from sidecite.engine.matrices import Rows, row_sizes, scale_rows
from sidecite.engine.models.blend.spaces import Space, word_counts
from sidecite.engine.models.dataset import Dataset
from sidecite.engine.records import Task

OLDEST = 60  # years; greater ages count as this
_ENOUGH_WORKS = 200


class Views:
    """Searchable by words and by items. Scores for items stop at `width`, the last that may be offered."""

    def __init__(self, dataset: Dataset, arrays: Arrays) -> None:
        self.dataset = dataset
        self.words = Space(section("words", arrays))
        self.items = Space(section("items", arrays))
        self.holders = unpack_matrix("holders", arrays)  # items by records
        self.sets = unpack_matrix("sets", arrays)  # records by the items that may be offered
        self.width = self.sets.shape[1]
        self.offered = arrays["offered"]
        self.has_abstracts = len(dataset.texts.arrays["abstract.tokens"]) > 0
        self.sizes = row_sizes(dataset.sets)
        self.has_set = self.sizes > 0

    @staticmethod
    def index(dataset: Dataset) -> Arrays:
        offered, holders = _offered(dataset), dataset.sets.T.tocsr()
        sets = scale_rows(holders[: len(offered)], offered).T.tocsr()
        sets.eliminate_zeros()
        return {
            **prefixed("words", Space.index(word_counts(dataset.texts))),
            **prefixed("items", Space.index(dataset.sets)),
            **pack_matrix("holders", holders),
            **pack_matrix("sets", sets),
            "offered": offered,
        }

    def together(self, items: Array, others: Array) -> Array:
        """How many records hold each of `items` (rows) with each of `others` (columns)."""
        return Rows(self.holders, items).products(Rows(self.holders, others))

    @cached_property
    def present(self) -> int:
        """The newest year, as far as the collection knows. A few misdated records do not move it."""
        years = self.dataset.years[self.has_set]
        return int(np.quantile(years[years > 0], 0.995, method="higher")) if years.any() else 0

    @cached_property
    def ages(self) -> Array:
        """Of each record, in years. One of unknown date passes for fairly recent."""
        years = self.dataset.years
        ages: Array = np.where(years > 0, self.present - years, 4).clip(0, OLDEST)
        return ages

    @cached_property
    def freshness(self) -> Array:
        """A weight for each record that halves every four years."""
        weights: Array = 0.5 ** (self.ages.clip(max=16) / 4)
        return weights.astype(np.float32)


def _offered(dataset: Dataset) -> Array:
    """A citation that occurs once is often a misspelling of another, so only a small collection offers it."""
    if dataset.task == Task.SUBJECTS:
        return dataset.seen
    established = dataset.seen & ((np.arange(len(dataset.seen)) < len(dataset.texts)) | (dataset.counts > 1))
    if np.count_nonzero(established) < _ENOUGH_WORKS:
        return dataset.seen
    return established[: max(len(dataset.texts), established.nonzero()[0][-1] + 1)]
