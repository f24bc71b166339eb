"""The few sparse operations that searches and models are made of."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain

import numpy as np
from scipy.sparse import _sparsetools, csr_array

from sidecite.engine.arrays import Array


def count_matrix(rows: Iterable[Sequence[int]], width: int) -> csr_array:
    """A matrix whose row i counts the column numbers in the i-th sequence."""
    rows = list(rows)
    ends = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    columns = np.fromiter(chain.from_iterable(rows), dtype=np.int32, count=ends[-1])
    matrix = csr_array((np.ones(len(columns), np.float32), columns, ends), shape=(len(rows), width))
    matrix.sum_duplicates()
    return matrix


def row(matrix: csr_array, number: int) -> Array:
    """The column numbers that one row holds."""
    columns: Array = matrix.indices[matrix.indptr[number] : matrix.indptr[number + 1]]
    return columns


def row_sizes(matrix: csr_array) -> Array:
    sizes: Array = np.diff(matrix.indptr)
    return sizes


def scale_rows(matrix: csr_array, factors: Array) -> csr_array:
    return with_values(matrix, matrix.data * np.repeat(factors, row_sizes(matrix)))


def with_values(matrix: csr_array, values: Array) -> csr_array:
    """The same entries with other values."""
    return csr_array((values.astype(np.float32), matrix.indices, matrix.indptr), shape=matrix.shape)


def unit_rows(matrix: csr_array) -> csr_array:
    lengths = np.sqrt(with_values(matrix, matrix.data**2).sum(axis=1))
    return scale_rows(matrix, 1 / np.maximum(lengths, 1e-12))


def blank_rows(matrix: csr_array, rows: Array) -> csr_array:
    """A copy in which `rows` are empty and every row keeps its number."""
    keep = np.ones(matrix.shape[0], np.float32)
    keep[rows] = 0
    blanked = scale_rows(matrix, keep).copy()
    blanked.eliminate_zeros()
    return blanked


def positions(matrix: csr_array, rows: Array) -> tuple[Array, Array]:
    """Where the entries of `rows` lie in the matrix's `data` and `indices`, and how many each row has."""
    starts = matrix.indptr[rows]
    sizes = matrix.indptr[rows + 1] - starts
    offsets = np.repeat(starts - (sizes.cumsum() - sizes), sizes)
    return offsets + np.arange(len(offsets)), sizes


class Rows:
    """Some rows of a matrix, for sums over their entries. SciPy takes several times as long to slice them."""

    def __init__(self, matrix: csr_array, rows: Array) -> None:
        self._matrix = matrix
        self._at, self.sizes = positions(matrix, rows)
        self.columns: Array = matrix.indices[self._at].astype(np.intp)

    def __len__(self) -> int:
        return len(self.sizes)

    @cached_property
    def values(self) -> Array:
        values: Array = self._matrix.data[self._at]
        return values

    @cached_property
    def owners(self) -> Array:
        """For each entry, the place of its row."""
        return np.arange(len(self)).repeat(self.sizes)

    @cached_property
    def _bounds(self) -> Array:
        return np.append(0, self.sizes.cumsum())

    def total(self, vector: Array) -> Array:
        """For each row, the sum of a vector over the columns that it holds."""
        return self.reduce(np.add, vector[self.columns])

    def mean(self, vector: Array) -> Array:
        """The same over one more than the number of columns, so that a single one does not decide it."""
        mean: Array = self.total(vector) / (self.sizes + 1)
        return mean

    def reduce(self, operation: np.ufunc, entries: Array) -> Array:
        """For each row, the sum or the like of a number for each entry; zero if it has none."""
        reduced, filled = np.zeros(len(self), np.float32), self.sizes > 0
        reduced[filled] = operation.reduceat(entries, self._bounds[:-1][filled], dtype=np.float32)
        return reduced

    def products(self, other: "Rows") -> Array:
        """The dot product of each of these rows with each of the other's."""
        if len(other) > len(self):
            return other.products(self).T
        places = np.zeros(self._matrix.shape[1], np.int32)  # in `table`, whose first line stays empty
        used, _ = tally(other.columns)
        places[used] = np.arange(1, len(used) + 1)
        table = np.zeros((len(used) + 1, len(other)), np.float32)
        table[places[other.columns], other.owners] = other.values
        products = np.zeros((len(self), len(other)), np.float32)
        entries = (self._bounds.astype(np.int32), places[self.columns], self.values)
        _sparsetools.csr_matvecs(len(self), *table.shape, *entries, table.ravel(), products.ravel())
        return products


def sum_rows(matrix: csr_array, rows: Array, weights: Array) -> Array:
    """The weighted sum of some distinct rows of a float32 matrix, as a dense vector.

    SciPy's compiled product runs straight over the stored rows, five times faster than copying them out.
    It reads a row from one bound to the next; taken last row first, the gaps run backwards and are empty.
    """
    order = rows.argsort()[::-1]
    backwards = rows[order]
    bounds = np.zeros(2 * len(rows) + 1, matrix.indptr.dtype)
    bounds[0:-1:2], bounds[1::2] = matrix.indptr[backwards], matrix.indptr[backwards + 1]
    factors = weights[order].astype(np.float32).repeat(2)
    total = np.zeros(matrix.shape[1], np.float32)
    _sparsetools.csc_matvec(len(total), len(factors), bounds, matrix.indices, matrix.data, factors, total)
    return total


def highest(places: Array, values: Array, size: int) -> Array:
    """A dense vector with the highest value given for each place, and zero elsewhere."""
    vector = np.zeros(size, np.float32)
    np.maximum.at(vector, places, values.astype(np.float32))
    return vector


def best(scores: Array, limit: int) -> Array:
    """Positions of the `limit` highest scores above zero, best first. Ties go to the lower position."""
    if limit <= 0 or not len(scores):
        return np.zeros(0, np.intp)
    floor = 0
    if len(scores) > 8 * limit:
        # Each group's peak is some score, so the limit-th peak is a floor that spares most of the sorting.
        peaks = _peaks(scores, 4 * limit)
        peaks.sort()
        floor = peaks[-limit]
    found = (scores >= floor if floor > 0 else scores > 0).nonzero()[0]
    if len(found) > 4 * limit:
        values = scores[found]
        found = found[values >= np.partition(values, -limit)[-limit]]
    return found[(-scores[found]).argsort(kind="stable")[:limit]]


def _peaks(scores: Array, groups: int) -> Array:
    """NumPy is quick along long rows, so short groups are laid out as columns."""
    size = len(scores) // groups
    peaks: Array = (
        np.maximum.reduceat(scores, np.arange(0, len(scores), size))
        if size > 80
        else scores[: size * groups].reshape(size, groups).max(axis=0)
    )
    return peaks


def tally(numbers: Array) -> tuple[Array, Array]:
    """The distinct numbers from zero up, and how often each occurs. For a few, `numpy.unique` is slower."""
    numbers = np.sort(numbers)
    numbers = numbers[numbers.searchsorted(0) :]
    firsts = np.ones(len(numbers) + 1, bool)
    np.not_equal(numbers[1:], numbers[:-1], out=firsts[1:-1])
    bounds = firsts.nonzero()[0]
    return numbers[bounds[:-1]], bounds[1:] - bounds[:-1]
