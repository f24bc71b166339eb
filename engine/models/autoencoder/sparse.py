"""Torch parts whose cost follows the size of a batch, however many items and words there are."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from torch.optim.adam import adam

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
        self._dense = dense
        self._tables = tables
        self._rate = rate
        self._row_rate = row_rate
        self._means = [torch.zeros_like(parameter) for parameter in dense]
        self._squares = [torch.zeros_like(parameter) for parameter in dense]
        self._steps = [torch.zeros(()) for _ in dense]
        self._row_squares = [torch.zeros(len(table)) for table in tables]

    def step(self, loss: Tensor, pace: float) -> None:
        """`pace` scales both rates."""
        gradients = torch.autograd.grad(loss, self._dense + self._tables)
        with torch.no_grad():
            self._move_dense(gradients[: len(self._dense)], self._rate * pace)
            self._move_rows(gradients[len(self._dense) :], self._row_rate * pace)

    def _move_dense(self, gradients: Sequence[Tensor], rate: float) -> None:
        # The function, because the Adam class takes a second to import and doubles the cost of a small step.
        adam(
            self._dense,
            [gradient.contiguous() for gradient in gradients],
            self._means,
            self._squares,
            [],
            self._steps,
            fused=True,
            lr=rate,
            beta1=0.9,
            beta2=0.999,
            eps=1e-8,
            weight_decay=0,
            amsgrad=False,
            maximize=False,
        )

    def _move_rows(self, gradients: Sequence[Tensor], rate: float) -> None:
        for table, squares, gradient in zip(self._tables, self._row_squares, gradients, strict=True):
            rows, values = gradient._indices()[0], gradient._values()  # A bag names each row only once.
            squares.index_add_(0, rows, values.norm(dim=1) ** 2 / values.shape[1])
            table.index_add_(0, rows, values.mul_(-rate / (squares[rows, None] + _DAMPING).sqrt()))
