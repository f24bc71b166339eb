"""Batches of training examples, with part of each hidden if the recipe is a denoising one."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, eye_array

from sidecite.engine.arrays import Array
from sidecite.engine.matrices import positions, row_sizes, scale_rows
from sidecite.engine.models.autoencoder.recipe import Denoising, Recipe
from sidecite.engine.models.dataset import Dataset
from sidecite.engine.models.slots import Slots, title_matrix
from sidecite.engine.records import Task


class Entries(NamedTuple):
    """A sparse matrix with a row for each example in a batch, in the order of those rows."""

    examples: Array
    slots: Array
    weights: Array

    def where(self, keep: Array) -> "Entries":
        return Entries(self.examples[keep], self.slots[keep], self.weights[keep])

    def totals(self, values: Array | None = None) -> Array:
        """For each entry, the sum of `values` over its example, or the number of entries there."""
        totals: Array = np.bincount(self.examples, values)[self.examples]
        return totals

    def divided(self, divisors: Array) -> "Entries":
        return self._replace(weights=(self.weights / divisors).astype(np.float32))


class Sample(NamedTuple):
    """The slots in a batch's softmax, and the chance that each had of being there."""

    slots: Array
    chances: Array


class Batch(NamedTuple):
    size: int
    items: Entries
    words: Entries
    targets: Entries
    sample: Sample | None  # with none, every item is scored


class Examples:
    """The records that hold a modelled item, as sets of slots with titles."""

    def __init__(self, dataset: Dataset, recipe: Recipe, rng: np.random.Generator) -> None:
        self._recipe = recipe
        self._rng = rng
        denoising = recipe.denoising
        sets = (
            _with_citing_works(dataset.sets) if denoising and dataset.task != Task.SUBJECTS else dataset.sets
        )
        self.items = Slots.commonest(sets, recipe.least_count, recipe.most_rows)
        sets = sets[:, self.items.numbers]
        records = np.flatnonzero(row_sizes(sets))
        self._sets = sets[records]
        titles = dataset.texts.counts("title")[records if recipe.titles else []]
        self.terms = Slots.commonest(titles, recipe.least_count, recipe.most_rows)
        self._titles = title_matrix(self.terms, dataset.texts)[records]
        self._shares = _shares(dataset.years[records], denoising.recency if denoising else 0)
        # About how often each item is a target, per example.
        targeted = np.minimum(0.6, denoising.targets / row_sizes(self._sets)) if denoising else 1
        self.frequencies: Array = self._sets.T @ (self._shares * targeted)

    def __len__(self) -> int:
        return len(self._shares)

    def batches(self, size: int) -> Iterator[Batch]:
        """Epoch after epoch, each in a new order. With equal shares, an epoch holds every record once."""
        while len(self):
            marks = (np.arange(len(self)) + self._rng.uniform(0.01, 0.99)) / len(self)
            order = self._rng.permutation(np.searchsorted(self._shares.cumsum(), marks))
            for start in range(0, len(order), size):
                yield self._batch(order[start : start + size])

    def _batch(self, records: Array) -> Batch:
        size, sample = len(records), None
        items = targets = _entries(self._sets, records)
        words = _entries(self._titles, records)
        if denoising := self._recipe.denoising:
            items, targets = self._split(items, size, denoising)
            words = self._thin(words, size, denoising)
            sample = self._sample(targets, size, denoising)
        return Batch(size, items.divided(items.totals() ** self._recipe.set_damping), words, targets, sample)

    def _split(self, sets: Entries, size: int, denoising: Denoising) -> tuple[Entries, Entries]:
        """The items that stay known, and some of the hidden ones as targets. Each set hides at least one."""
        random = self._rng.random
        shares = np.where(random(size) < denoising.whole_set, 1, random(size) ** 1.5)  # mostly small
        hidden = random(len(sets.slots)) < shares[sets.examples]
        sizes = np.bincount(sets.examples)
        hidden[sizes.cumsum() - 1 - self._rng.integers(sizes)] = True
        targets = sets.where(hidden)
        targets = targets.where(random(len(targets.slots)) * targets.totals() < denoising.targets)
        return sets.where(~hidden), targets.divided(np.sqrt(targets.totals()))

    def _thin(self, words: Entries, size: int, denoising: Denoising) -> Entries:
        random = self._rng.random
        titled = random(size) >= denoising.whole_title
        words = words.where(titled[words.examples] & (random(len(words.slots)) >= denoising.word))
        return words.divided(np.sqrt(words.totals(words.weights**2)))

    def _sample(self, targets: Entries, size: int, denoising: Denoising) -> Sample:
        share = min(1, denoising.negatives / len(self.items))
        chosen = self._rng.random(len(self.items), np.float32) < share
        chosen[targets.slots] = True
        slots = np.flatnonzero(chosen)
        return Sample(slots, 1 - (1 - share) * np.exp(-size * self.frequencies[slots]))


def _with_citing_works(references: csr_array) -> csr_array:
    """Put each work among those that it cites, which teaches the network about works seldom cited yet."""
    citing = scale_rows(eye_array(*references.shape, format="csr"), row_sizes(references) > 0)
    return references.maximum(citing)


def _entries(matrix: csr_array, records: Array) -> Entries:
    at, sizes = positions(matrix, records)
    return Entries(np.repeat(np.arange(len(records)), sizes), matrix.indices[at], matrix.data[at])


def _shares(years: Array, recency: float) -> Array:
    """Each record's share of the training. New papers resemble recent ones most."""
    dated = years > 0
    ordered = np.sort(years[dated])
    weights = np.ones(len(years))
    weights[dated] = np.exp(recency * (np.searchsorted(ordered, years[dated]) / max(len(ordered), 1) - 0.5))
    shares: Array = weights / weights.sum()
    return shares
