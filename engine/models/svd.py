"""The first paper's SVD baseline: a low-rank reconstruction of a set, with title terms as more columns."""

import numpy as np
from scipy.sparse import hstack

from sidecite.engine.arrays import Array, Arrays, pack_strings, unpack_strings
from sidecite.engine.matrices import row_sizes
from sidecite.engine.models.algorithm import Algorithm, Training
from sidecite.engine.models.dataset import Dataset, Request
from sidecite.engine.models.slots import Slots, title_matrix, title_weights

DEFAULT_RANK = 100
PAPER_RANK = 1000
_MOST_COLUMNS = 40_000  # of items, and of terms


class Svd(Algorithm):
    def __init__(self, dataset: Dataset, arrays: Arrays) -> None:
        super().__init__(dataset, arrays)
        self._items = Slots(arrays["items"], dataset.sets.shape[1])
        self._terms = Slots.of_terms(unpack_strings(arrays["terms"]), dataset.texts)
        self._item_factors = arrays["factors"][: len(self._items)].astype(np.float32)
        self._term_factors = arrays["factors"][len(self._items) :]

    @classmethod
    def fit(
        cls, dataset: Dataset, training: Training, rank: int = DEFAULT_RANK, titles: bool = True
    ) -> Arrays:
        from sklearn.utils.extmath import randomized_svd

        training.progress.report(f"Factorising the {dataset.task}")
        records = np.flatnonzero(row_sizes(dataset.sets))
        items = Slots.commonest(dataset.sets, 1, _MOST_COLUMNS)
        terms = Slots.commonest(dataset.texts.counts("title")[records if titles else []], 2, _MOST_COLUMNS)
        matrix = hstack([dataset.sets[:, items.numbers], title_matrix(terms, dataset.texts)], "csr")[records]
        # At full rank the reconstruction is the input itself, which suggests nothing.
        rank = min(rank, len(records) // 2, len(items) // 2)
        factors = np.zeros((matrix.shape[1], 0))
        if rank:
            factors = randomized_svd(matrix, rank, n_iter=5, random_state=training.seed)[2].T
        return {
            "items": items.numbers.astype(np.int32),
            "terms": pack_strings(dataset.texts.terms[number] for number in terms.numbers),
            "factors": np.ascontiguousarray(factors, np.float16),
        }

    def can_answer(self, request: Request) -> bool:
        return bool(len(self._items.find(request.known)) or len(self._terms.find(request.title)))

    def scores(self, request: Request) -> Array:
        slots, weights = title_weights(request.title, self._terms, self.dataset.texts)
        known = self._item_factors[self._items.find(request.known)]
        scores = np.zeros(self.dataset.sets.shape[1], np.float32)
        scores[self._items.numbers] = self._item_factors @ (
            known.sum(axis=0) + weights @ self._term_factors[slots]
        )
        return scores
