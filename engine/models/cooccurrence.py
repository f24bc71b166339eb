"""The first paper's baseline: items that have appeared beside the known ones."""

import numpy as np

from sidecite.engine.arrays import Array, Arrays, pack_matrix, unpack_matrix
from sidecite.engine.matrices import sum_rows
from sidecite.engine.models.algorithm import Algorithm
from sidecite.engine.models.dataset import Dataset, Request


class Cooccurrence(Algorithm):
    """The known items times XᵀX, in two sparse steps so that the square matrix never exists."""

    def __init__(self, dataset: Dataset, arrays: Arrays) -> None:
        super().__init__(dataset, arrays)
        self._holders = unpack_matrix("holders", arrays)

    @classmethod
    def index(cls, dataset: Dataset) -> Arrays:
        return pack_matrix("holders", dataset.sets.T.tocsr())

    def can_answer(self, request: Request) -> bool:
        return bool(self.dataset.counts[request.known].any())

    def scores(self, request: Request) -> Array:
        overlaps = sum_rows(self._holders, request.known, np.ones(len(request.known)))
        records = np.flatnonzero(overlaps)
        return sum_rows(self.dataset.sets, records, overlaps[records])
