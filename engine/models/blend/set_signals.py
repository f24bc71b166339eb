"""Signals that learn from the records' sets, and so serve references and labels alike."""

from functools import partial

import numpy as np

from sidecite.engine.arrays import Array, Arrays
from sidecite.engine.matrices import Rows, best, sum_rows
from sidecite.engine.models.blend.evidence import Evidence, Signal
from sidecite.engine.models.blend.views import Views
from sidecite.engine.records import Task

_NEIGHBOURS = 150
_REGRESSED = 80
_MOST_PARTNERS = 100


def vote(views: Views, similarities: Array, power: float) -> Array:
    """The items of the nearest records, each record weighing as its similarity to some power."""
    nearest = best(similarities * views.has_set, _NEIGHBOURS)
    return sum_rows(views.sets, nearest, similarities[nearest] ** power)


class Neighbours(Signal):
    """What records with similar words or items hold: by a vote, and by a regression fitted to the request.

    The regression, kernel ridge over the nearest records, does not count twice what near-twins both say.
    """

    name = "neighbours"

    def __init__(self, views: Views, arrays: Arrays) -> None:
        super().__init__(views, arrays)
        # Shared references say much about a paper, and date quickly. A few shared labels say less.
        on_subjects = self.dataset.task == Task.SUBJECTS
        self._item_weight = 0.35 if on_subjects else 1.0
        self._trust = views.freshness ** (0.2 if on_subjects else 1.0)
        self._discounts = self._trust**0.3

    def observe(self, evidence: Evidence) -> None:
        views, words, items = self.views, evidence.by_words, evidence.by_items
        both = words + self._item_weight * items
        evidence.context["nearest by words"] = words.max(initial=0)
        evidence.context["nearest by items"] = items.max(initial=0)
        evidence.add("neighbours.both", vote(views, both * self._discounts, 3), 100)
        evidence.add("regression", self._regression(evidence, both), 100)

    def _regression(self, evidence: Evidence, similarities: Array) -> Array:
        nearest = best(similarities * self.views.has_set, _REGRESSED)
        kernel = np.diag(1 / self._trust[nearest])
        if len(evidence.words[0]):
            kernel += self.views.words.among(nearest)
        if len(evidence.references):
            kernel += self._item_weight * self.views.items.among(nearest)
        return sum_rows(self.views.sets, nearest, np.linalg.solve(kernel, similarities[nearest]))


class Company(Signal):
    """What has appeared beside the known items, and beside those that earlier signals found likely."""

    name = "company"

    def __init__(self, views: Views, arrays: Arrays) -> None:
        super().__init__(views, arrays)
        self._discounts = (views.freshness / np.sqrt(1 + views.sizes)).astype(np.float32)

    def observe(self, evidence: Evidence) -> None:
        counts = self.dataset.counts
        known = evidence.known[counts[evidence.known] > 0]
        if len(known):
            # A walk from the known items that discounts popular items, long lists and old records.
            reached = sum_rows(self.views.holders, known, counts[known] ** -0.7) * self._discounts
            records = reached.nonzero()[0]
            evidence.add("company.walk", sum_rows(self.views.sets, records, reached[records]), 80)
            evidence.context["known popularity"] = np.log1p(counts[known]).mean()
        rarest = known[counts[known].argsort(kind="stable")[:_MOST_PARTNERS]]
        evidence.add_lookup(partial(self._pairs, rarest, *evidence.likeliest, evidence.by_words))

    def _pairs(
        self, known: Array, likely: Array, weights: Array, by_words: Array, items: Array, holders: Rows
    ) -> dict[str, Array]:
        counts, partners = self.dataset.counts, np.concatenate([known, likely])
        theirs = Rows(self.views.holders, partners)
        together = holders.products(theirs).T * (partners[:, None] != items)
        forward = together / (counts[partners, None] + 2).astype(np.float32)
        backward = together / (counts[items] + 2).astype(np.float32)
        columns = {
            "company.of likely": weights @ forward[len(known) :],
            "company.of likely, converse": weights @ backward[len(known) :],
        }
        if len(known):
            together, forward, backward = (table[: len(known)] for table in (together, forward, backward))
            fit = theirs.mean(by_words)[: len(known)]
            mutual = forward * backward
            against_best = forward / (forward.max(axis=1, keepdims=True, initial=0) + 1e-6)
            columns |= {
                "company.partners": (together > 0).sum(axis=0),
                "company.regular partners": (together > 1).sum(axis=0),
                "company.likely": (forward**2).sum(axis=0),
                "company.favourite": (against_best**2 * against_best).sum(axis=0),
                "company.on this topic": fit**2 @ forward,
                "company.converse": backward.max(axis=0),
                "company.closest": mutual.max(axis=0),
                "company.close": mutual.sum(axis=0),
            }
        return columns


class Popularity(Signal):
    """How often an item is held, in all and of late."""

    name = "popularity"

    @classmethod
    def index(cls, views: Views) -> Arrays:
        last_year = (views.dataset.years == views.present).astype(np.float32)
        return {"recent": views.holders @ views.freshness, "last year": views.holders @ last_year}

    def observe(self, evidence: Evidence) -> None:
        evidence.add("popularity.all", self.dataset.counts)
        evidence.add("popularity.recent", self.arrays["recent"], 15)
        evidence.add("popularity.last year", self.arrays["last year"])
