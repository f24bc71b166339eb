"""The few sparse operations that searches and models are made of."""

from collections.abc import Iterable, Sequence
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
        # Each block's peak is some score, so the limit-th peak is a floor that spares most of the sorting.
        peaks = np.maximum.reduceat(scores, np.arange(0, len(scores), len(scores) // (4 * limit)))
        peaks.sort()
        floor = peaks[-limit]
    found = (scores >= floor if floor > 0 else scores > 0).nonzero()[0]
    if len(found) > 4 * limit:
        values = scores[found]
        found = found[values >= np.partition(values, -limit)[-limit]]
    return found[(-scores[found]).argsort(kind="stable")[:limit]]
