"""The data of the completion experiment: which records are tested, which items stay, and which are hidden."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from sidecite.engine.arrays import Array
from sidecite.engine.errors import InputError
from sidecite.engine.matrices import blank_rows, row, row_sizes, with_values
from sidecite.engine.models.dataset import Dataset, Request
from sidecite.engine.search.texts import Texts

TEST_SHARE = 0.1
_DEFAULT_SIZES = (4000, 2000, 1000)  # items that the default thresholds leave, at most


class Case(NamedTuple):
    request: Request
    hidden: int


class Pruned(NamedTuple):
    """What one threshold leaves."""

    threshold: int
    items: Array
    training: Dataset
    tests: csr_array  # records by items; empty but for the test records
    texts: Texts  # with those of the test records

    def cases(self, seed: int) -> list[Case]:
        """Each test record, with one of its items hidden."""
        rng = np.random.default_rng(seed)
        cases = []
        for record in np.flatnonzero(row_sizes(self.tests)).tolist():
            items = row(self.tests, record)
            at = rng.integers(len(items))
            request = Request(title=self.texts.tokens("title", record), known=np.delete(items, at))
            cases.append(Case(request, int(items[at])))
        return cases


def split(dataset: Dataset, test_from: int | None, seed: int) -> tuple[Array, str]:
    """The records to test, and a description of them. Undated ones are learned from if most have a year."""
    holding = row_sizes(dataset.sets) > 0
    if not holding.any():
        raise InputError(f"The collection has no {dataset.task} to evaluate.")
    years = dataset.years[holding]
    later = np.unique(years[years > 0])[1:]
    if test_from is None and len(later) and np.mean(years > 0) > 0.5:
        test_from = int(min(later, key=lambda year: abs(np.mean(years >= year) - TEST_SHARE)))
    if test_from is None:
        records = np.random.default_rng(seed).permutation(np.flatnonzero(holding))
        return np.sort(records[: round(TEST_SHARE * len(records))]), f"a random tenth (seed {seed})"
    if not 0 < np.mean(years >= test_from) < 1:
        raise InputError(
            f"The collection needs records with {dataset.task} both before {test_from} and since."
        )
    return np.flatnonzero(dataset.years >= test_from), f"those from {test_from} on"


def default_thresholds(counts: Array) -> list[int]:
    ordered = np.sort(counts)[::-1]
    thresholds: list[int] = []
    for size in _DEFAULT_SIZES:
        least = thresholds[-1] + 1 if thresholds else 1
        thresholds.append(max(least, int(ordered[size]) if size < len(ordered) else 0))
    return thresholds


def prune(whole: Dataset, seen: Dataset, tested: Array, threshold: int) -> Pruned | None:
    """Keep items that `seen` holds more than `threshold` times, then records that have two of those."""
    kept = seen.counts > threshold
    sets = with_values(whole.sets, kept[whole.sets.indices]).copy()
    sets.eliminate_zeros()
    sets = blank_rows(sets, np.flatnonzero(row_sizes(sets) < 2))
    training = blank_rows(sets, tested)
    tests = sets - training
    if not (training.nnz and tests.nnz):
        return None
    return Pruned(threshold, np.flatnonzero(kept), replace(seen, sets=training), tests, whole.texts)
