"""Torch parts whose cost follows the size of a batch, however many items and words there are."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from sidecite.engine.models.autoencoder.examples import Entries
from sidecite.engine.models.autoencoder.network import Bag

_DAMPING = 1e-3  # keeps a row's first, faint gradient from moving it a whole step


class Table:
    """A parameter with a row for each item or word. If `sparse`, so is its gradient."""

    def __init__(self, parameter: Tensor, sparse: bool) -> None:
        self._parameter = parameter
        self._sparse = sparse

    def __getitem__(self, rows: Tensor | slice) -> Tensor:
        if isinstance(rows, slice):
            return self._parameter
        return functional.embedding(rows, self._parameter, sparse=self._sparse)


class _SparseWeights:
    def __init__(self, entries: Entries, size: int) -> None:
        self._columns = torch.from_numpy(entries.slots)
        self._starts = torch.from_numpy(np.searchsorted(entries.examples, np.arange(size)))
        self._weights = torch.from_numpy(entries.weights)

    def __matmul__(self, rows: Tensor) -> Tensor:
        return functional.embedding_bag(
            self._columns, rows, self._starts, mode="sum", per_sample_weights=self._weights
        )


def bag(entries: Entries, size: int) -> Bag:
    rows, columns = np.unique(entries.slots, return_inverse=True)
    return Bag(torch.from_numpy(rows).long(), _SparseWeights(entries._replace(slots=columns), size))


class Descent:
    """Lowers a loss by moving some parameters: `dense` by Adam, and `tables` by Adagrad, row by row."""

    def __init__(self, dense: list[Tensor], rate: float, tables: list[Tensor], row_rate: float) -> None:
        self._adam = torch.optim.Adam([{"params": dense}], rate, fused=True)
        self._rate = rate
        self._row_rate = row_rate
        self._tables = [(table, torch.zeros(len(table))) for table in tables]
        self._parameters = dense + tables

    def step(self, loss: Tensor, pace: float) -> None:
        """`pace` scales both rates."""
        loss.backward(inputs=self._parameters)
        self._adam.param_groups[0]["lr"] = self._rate * pace
        self._adam.step()
        with torch.no_grad():
            for table, squares in self._tables:
                # A bag names each row once, so there is nothing to coalesce.
                rows, gradient = table.grad._indices()[0], table.grad._values()
                squares.index_add_(0, rows, gradient.norm(dim=1) ** 2 / gradient.shape[1])
                rates = -self._row_rate * pace / (squares[rows] + _DAMPING).sqrt()
                table.index_add_(0, rows, gradient.mul_(rates[:, None]))
        for parameter in self._parameters:
            parameter.grad = None
