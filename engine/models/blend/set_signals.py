"""Signals that learn from the records' sets, and so serve references and labels alike."""

import numpy as np
from scipy.sparse import csr_array

from sidecite.engine.arrays import Array, Arrays, pack_matrix, unpack_matrix
from sidecite.engine.matrices import best, max_rows, positions, row_sizes, scale_rows, sum_rows, with_values
from sidecite.engine.models.blend.evidence import Evidence, Signal, Views

_NEIGHBOURS = 150


def vote(views: Views, similarities: Array, power: float) -> Array:
    """The items of the nearest records, each record weighing as its similarity to some power."""
    nearest = best(similarities * views.has_set, _NEIGHBOURS)
    return sum_rows(views.dataset.sets, nearest, similarities[nearest] ** power)


class Neighbours(Signal):
    """What records with similar words or items hold."""

    name = "neighbours"

    def observe(self, evidence: Evidence) -> None:
        views, words, items = self.views, evidence.by_words, evidence.by_items
        evidence.context["nearest by words"] = words.max(initial=0)
        evidence.context["nearest by items"] = items.max(initial=0)
        if len(evidence.words[0]):
            evidence.add("neighbours.words", vote(views, words, 3), 60)
        if len(evidence.references):
            evidence.add("neighbours.items", vote(views, items, 2), 60)
        evidence.add("neighbours.both", vote(views, words + items, 4), 120)

        def mean_over_holders(similarities: Array, candidates: Array) -> Array:
            means: Array = (views.holders[candidates] @ similarities) / (self.dataset.counts[candidates] + 1)
            return means

        evidence.columns["neighbours.mean words"] = lambda found: mean_over_holders(words, found)
        evidence.columns["neighbours.mean items"] = lambda found: mean_over_holders(items, found)


class Regression(Signal):
    """A ridge regression of every item on the request's own words and items, fitted for this one request.

    Unlike a vote, it does not count twice the evidence of words or items that always come together.
    """

    name = "regression"

    def observe(self, evidence: Evidence) -> None:
        views = self.views
        nearest = best((evidence.by_words + evidence.by_items) * views.has_set, 400)
        if not len(nearest):
            return
        places = np.full(len(views.has_set), -1, np.int32)
        places[nearest] = np.arange(len(nearest))
        blocks, query = [], []
        for space, (columns, weights) in (
            (views.words, evidence.words),
            (views.items, views.items.vector(evidence.references)),
        ):
            strongest = best(weights, 60)
            blocks.append(_submatrix(space.postings, columns[strongest], places, len(nearest)))
            query.append(weights[strongest])
        features = np.concatenate(blocks)
        gram = features @ features.T + 0.5 * np.eye(len(features), dtype=np.float32)
        weights = np.linalg.solve(gram, np.concatenate(query)) @ features
        evidence.add("regression", sum_rows(self.dataset.sets, nearest, weights), 120)


def _submatrix(matrix: csr_array, rows: Array, places: Array, width: int) -> Array:
    """Some rows as a dense array, with column c at `places[c]`, or left out where that is -1."""
    at, sizes = positions(matrix, rows)
    block = np.zeros((len(rows), width + 1), np.float32)
    block[np.repeat(np.arange(len(rows)), sizes), places[matrix.indices[at]]] = matrix.data[at]
    return block[:, :-1]


class Company(Signal):
    """What has appeared beside the known items."""

    name = "company"

    def __init__(self, views: Views, arrays: Arrays) -> None:
        super().__init__(views, arrays)
        self._discounts = (freshness(views) / np.sqrt(1 + row_sizes(self.dataset.sets))).astype(np.float32)

    def observe(self, evidence: Evidence) -> None:
        counts = self.dataset.counts
        known = evidence.known[counts[evidence.known] > 0]
        if not len(known):
            return
        holders = self.views.holders
        # A walk from the known items that discounts popular items, long lists and old records.
        reached = sum_rows(holders, known, counts[known] ** -0.7) * self._discounts
        records = best(reached, 1500)
        evidence.add("company.walk", sum_rows(self.dataset.sets, records, reached[records]), 80)

        known = known[np.argsort(counts[known], kind="stable")[:100]]
        pairs: dict[int, Array] = {}

        def together(items: Array) -> Array:
            if not pairs:
                pairs[0] = self.views.together(items, known)
            return pairs[0]

        def forward(items: Array) -> Array:
            return together(items) / (counts[known] + 2)

        def backward(items: Array) -> Array:
            return together(items) / (counts[items, None] + 2)

        evidence.columns |= {
            "company.count": lambda items: together(items).sum(axis=1),
            "company.partners": lambda items: np.count_nonzero(together(items), axis=1),
            "company.likeliest": lambda items: forward(items).max(axis=1),
            "company.likely": lambda items: (forward(items) ** 2).sum(axis=1),
            "company.converse": lambda items: backward(items).max(axis=1),
            "company.closest": lambda items: (forward(items) * backward(items)).max(axis=1),
            "company.close": lambda items: (forward(items) * backward(items)).sum(axis=1),
        }


class Associations(Signal):
    """How often an item goes with each word of the title."""

    name = "associations"

    def __init__(self, views: Views, arrays: Arrays) -> None:
        super().__init__(views, arrays)
        self._chances = unpack_matrix("chances", arrays)

    @classmethod
    def index(cls, views: Views) -> Arrays:
        titles = views.dataset.texts.counts("title")
        titles = scale_rows(with_values(titles, np.ones(titles.nnz)), views.has_set).T.tocsr()
        chances = scale_rows(titles @ views.dataset.sets, 1 / (titles.sum(axis=1) + 2))
        chances.data[chances.data < 0.01] = 0
        chances.eliminate_zeros()
        return pack_matrix("chances", chances)

    def observe(self, evidence: Evidence) -> None:
        terms = np.unique(evidence.title[evidence.title >= 0])
        if len(terms):
            evidence.add("associations.sum", sum_rows(self._chances, terms, np.ones(len(terms))), 40)
            evidence.add("associations.strongest", max_rows(self._chances, terms))


class Popularity(Signal):
    """How often an item is held, in all and of late."""

    name = "popularity"

    @classmethod
    def index(cls, views: Views) -> Arrays:
        last_year = (views.dataset.years == newest_year(views)).astype(np.float32)
        return {"recent": views.holders @ freshness(views), "last year": views.holders @ last_year}

    def observe(self, evidence: Evidence) -> None:
        evidence.add("popularity.all", self.dataset.counts)
        evidence.add("popularity.recent", self.arrays["recent"], 15)
        evidence.add("popularity.last year", self.arrays["last year"])


def newest_year(views: Views) -> int:
    """The present, as far as the collection knows. A few misdated or forthcoming records do not move it."""
    years = views.dataset.years[views.has_set]
    return int(np.quantile(years[years > 0], 0.995, method="higher")) if years.any() else 0


def freshness(views: Views) -> Array:
    """A weight for each record that halves every four years."""
    years = views.dataset.years
    ages = np.where(years > 0, newest_year(views) - years, 4).clip(0, 16)
    return (0.5 ** (ages / 4)).astype(np.float32)
