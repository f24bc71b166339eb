"""Signals that learn from the records' sets, and so serve references and labels alike."""

from functools import partial

import numpy as np

from sidecite.engine.arrays import Array, Arrays, pack_matrix, unpack_matrix
from sidecite.engine.matrices import best, highest, positions, row_sizes, scale_rows, sum_rows, with_values
from sidecite.engine.models.blend.evidence import Evidence, Signal, Views
from sidecite.engine.records import Task

_NEIGHBOURS = 150
_REGRESSED = 80
_MOST_PARTNERS = 100


def vote(views: Views, similarities: Array, power: float) -> Array:
    """The items of the nearest records, each record weighing as its similarity to some power."""
    nearest = best(similarities * views.has_set, _NEIGHBOURS)
    return sum_rows(views.dataset.sets, nearest, similarities[nearest] ** power)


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
        self._trust = freshness(views) ** (0.2 if on_subjects else 1.0)
        self._discounts = self._trust**0.3

    def observe(self, evidence: Evidence) -> None:
        views, words, items = self.views, evidence.by_words, evidence.by_items
        both = words + self._item_weight * items
        evidence.context["nearest by words"] = words.max(initial=0)
        evidence.context["nearest by items"] = items.max(initial=0)
        evidence.add("neighbours.both", vote(views, both * self._discounts, 3), 100)
        evidence.add("regression", self._regression(evidence, both), 100)
        if len(evidence.words[0]):
            evidence.add("neighbours.words", vote(views, words, 3), 50)
        if len(evidence.references):
            evidence.add("neighbours.items", vote(views, items, 2), 50)
        evidence.add_lookup(partial(self._among_holders, {"words": words, "items": items}))

    def _regression(self, evidence: Evidence, similarities: Array) -> Array:
        nearest = best(similarities * self.views.has_set, _REGRESSED)
        kernel = np.diag(1 / self._trust[nearest])
        if len(evidence.words[0]):
            kernel += self.views.words.among(nearest)
        if len(evidence.references):
            kernel += self._item_weight * self.views.items.among(nearest)
        return sum_rows(self.dataset.sets, nearest, np.linalg.solve(kernel, similarities[nearest]))

    def _among_holders(self, similarities: dict[str, Array], items: Array) -> dict[str, Array]:
        """How like the request are the records that hold each item, on average and at best."""
        at, sizes = positions(self.views.holders, items)
        records, held = self.views.holders.indices[at], sizes > 0
        starts = (sizes.cumsum() - sizes)[held]
        columns: dict[str, Array] = {}
        for name, values in similarities.items():
            theirs, (total, top) = values[records], np.zeros((2, len(items)), np.float32)
            total[held], top[held] = np.add.reduceat(theirs, starts), np.maximum.reduceat(theirs, starts)
            columns |= {f"neighbours.mean {name}": total / (sizes + 1), f"neighbours.best {name}": top}
        return columns


class Company(Signal):
    """What has appeared beside the known items, and beside those that earlier signals found likely."""

    name = "company"

    def __init__(self, views: Views, arrays: Arrays) -> None:
        super().__init__(views, arrays)
        self._discounts = (freshness(views) / np.sqrt(1 + row_sizes(self.dataset.sets))).astype(np.float32)

    def observe(self, evidence: Evidence) -> None:
        counts = self.dataset.counts
        known = evidence.known[counts[evidence.known] > 0]
        if len(known):
            # A walk from the known items that discounts popular items, long lists and old records.
            reached = sum_rows(self.views.holders, known, counts[known] ** -0.7) * self._discounts
            records = reached.nonzero()[0]
            evidence.add("company.walk", sum_rows(self.dataset.sets, records, reached[records]), 80)
            evidence.context["known popularity"] = np.log1p(counts[known]).mean()
        rarest = known[counts[known].argsort(kind="stable")[:_MOST_PARTNERS]]
        evidence.add_lookup(partial(self._pairs, rarest, *evidence.likeliest))

    def _pairs(self, known: Array, likely: Array, weights: Array, items: Array) -> dict[str, Array]:
        counts, partners = self.dataset.counts, np.concatenate([known, likely])
        together = self.views.together(items, partners) * (items[:, None] != partners)
        forward, backward = together / (counts[partners] + 2), together / (counts[items, None] + 2)
        columns = {
            "company.of likely": forward[:, len(known) :] @ weights,
            "company.of likely, converse": backward[:, len(known) :] @ weights,
        }
        if len(known):
            together, forward, backward = (table[:, : len(known)] for table in (together, forward, backward))
            columns |= {
                "company.partners": np.count_nonzero(together, axis=1),
                "company.likeliest": forward.max(axis=1),
                "company.likely": (forward**2).sum(axis=1),
                "company.converse": backward.max(axis=1),
                "company.closest": (forward * backward).max(axis=1),
                "company.close": (forward * backward).sum(axis=1),
            }
        return columns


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
        return pack_matrix("chances", chances) | {
            "peaks": chances.max(axis=1).toarray() if chances.nnz else np.zeros(0)
        }

    def observe(self, evidence: Evidence) -> None:
        terms = np.unique(evidence.title[evidence.title >= 0])
        at, sizes = positions(self._chances, terms)
        if not len(at):
            return
        items, chances = self._chances.indices[at], self._chances.data[at]
        evidence.add("associations.sum", sum_rows(self._chances, terms, np.ones(len(terms))), 40)
        frequencies = self.dataset.texts.frequencies[terms].repeat(sizes)
        for name, values in (
            ("strongest", chances),
            (
                "leading",
                chances**2 / self.arrays["peaks"][terms].repeat(sizes),
            ),  # against the word's best item
            (
                "mutual",
                chances**2 * frequencies / (self.dataset.counts[items] + 2),
            ),  # it implies the word too
        ):
            evidence.add(f"associations.{name}", highest(items, values, self._chances.shape[1]))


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
    weights: Array = 0.5 ** (ages / 4)
    return weights.astype(np.float32)
