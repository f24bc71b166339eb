"""Which records to hold out, so that the ranker learns from signals that never saw the answers."""

from typing import NamedTuple

import numpy as np

from sidecite.engine.arrays import Array
from sidecite.engine.matrices import row_sizes
from sidecite.engine.models.dataset import Dataset
from sidecite.engine.records import Task

_WANTED = {Task.CITATIONS: 4500, Task.SUBJECTS: 5000}  # held-out records; more add little
_FOLD_SHARE = 0.12
_MOST_FOLDS = 4
_FEWEST_RECORDS = 30


class Fold(NamedTuple):
    asked: Array  # records that requests are made from
    hidden: Array  # those, and any others that the signals must not see


def make_folds(dataset: Dataset, rng: np.random.Generator) -> list[Fold]:
    """The newest records in up to four slices, oldest first; each is asked of the records before it.

    Records of one year, or of none, are in a random order. Every fold sees all that the one before it saw,
    so a model can go on training from one to the next.
    """
    order = np.lexsort((rng.random(len(dataset.years)), dataset.years))
    usable = np.flatnonzero(row_sizes(dataset.sets)[order] > 0)
    if len(usable) < _FEWEST_RECORDS:
        return []
    years, wanted = dataset.years[order[usable]], _WANTED[dataset.task]
    folds: list[Fold] = []
    end = len(usable)
    while len(folds) < _MOST_FOLDS and len(usable) - end < 0.7 * wanted:
        start = _year_boundary(years, end, min(wanted, round(_FOLD_SHARE * len(usable))))
        folds.insert(0, Fold(order[usable[start:end]], order[usable[start - 1] + 1 :]))
        end = start
    return folds


def _year_boundary(years: Array, end: int, size: int) -> int:
    """Where a slice of about `size` records before `end` starts: with a year, if one starts near there."""
    starts = np.flatnonzero(np.diff(years[:end])) + 1
    starts = starts[(end - starts >= 0.6 * size) & (end - starts <= 1.4 * size)]
    return int(starts[np.abs(end - starts - size).argmin()]) if len(starts) else end - size
