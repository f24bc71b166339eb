"""Signals for works that go by the citation graph: who wrote and cited what, and when."""

from functools import partial

import numpy as np

from sidecite.engine.arrays import Array, Arrays, pack_matrix, unpack_matrix
from sidecite.engine.matrices import Rows, best, row, sum_rows, tally
from sidecite.engine.models.blend.evidence import Evidence, Signal
from sidecite.engine.models.blend.set_signals import vote
from sidecite.engine.models.blend.views import OLDEST, Views


class Citers(Signal):
    """How like the request are the papers that cite a work."""

    name = "citers"

    def observe(self, evidence: Evidence) -> None:
        if len(evidence.words[0]):
            evidence.add("citers.nearest by words", vote(self.views, evidence.by_words, 3), 50)
        evidence.add_lookup(partial(self._compare, evidence.by_words, evidence.by_items, evidence.by_both))

    def _compare(
        self, by_words: Array, by_items: Array, both: Array, _: Array, citers: Rows
    ) -> dict[str, Array]:
        return {
            "citers.mean words": citers.mean(by_words),
            "citers.overlapping": citers.mean(by_items > 0),
            "citers.mean square": citers.mean(both**2),
            "citers.best": citers.reduce(np.maximum, (both * self.views.freshness)[citers.columns]),
        }


class Dates(Signal):
    """A work's age, and how it has fared among the papers that were late enough to cite it."""

    name = "dates"

    def __init__(self, views: Views, arrays: Arrays) -> None:
        super().__init__(views, arrays)
        self._papers_since = np.bincount(views.ages, views.has_set, OLDEST + 1).cumsum()

    @classmethod
    def index(cls, views: Views) -> Arrays:
        years, sets = views.dataset.facts["years"], views.dataset.sets
        first = np.full(len(years), 9999)
        citing = np.repeat(views.dataset.years, views.sizes)
        np.minimum.at(first, sets.indices, np.where(citing > 0, citing, 9999))
        # A work of unknown date is at least as old as the first paper that cites it.
        return {"ages": (views.present - np.where(years > 0, years, first)).clip(0, OLDEST).astype(np.int8)}

    def observe(self, evidence: Evidence) -> None:
        similarities = evidence.by_both * self.views.has_set
        nearest = best(similarities, 100)
        since = np.bincount(self.views.ages[nearest], similarities[nearest] ** 3, OLDEST + 1).cumsum()
        evidence.add_lookup(partial(self._compare, evidence.some_known, since / (since[-1] + 1e-12)))

    def _compare(self, known: Array, near_since: Array, works: Array, citers: Rows) -> dict[str, Array]:
        ages = self.arrays["ages"][works]
        columns = {
            "dates.age": ages + 1,
            "dates.rate": citers.sizes / (self._papers_since[ages] + 100),
            "dates.neighbours since": near_since[ages],
        }
        if len(known):
            theirs, every = self.arrays["ages"][known], np.arange(OLDEST + 1)
            columns["dates.years apart"] = np.log1p(np.abs(ages - np.median(theirs)))
            nearness = np.exp(-np.abs(theirs[:, None] - every) / (1 + 0.15 * every))
            columns["dates.like known"] = nearness.mean(axis=0)[ages]
        return columns


class Links(Signal):
    """Whether a work cites the known or the likely ones, is cited by them, or shares their references."""

    name = "links"

    def observe(self, evidence: Evidence) -> None:
        sets, items, holders = self.views.sets, self.views.items, self.views.holders
        evidence.add("links.references", self.views.sizes)
        evidence.add("links.shared references", evidence.by_items, 40)
        evidence.add("links.cites known", sum_rows(holders, evidence.known, items.idf[evidence.known]))
        known = evidence.known[evidence.known < sets.shape[0]]
        if len(known):
            cited = sum_rows(sets, known, np.ones(len(known)))
            evidence.add("links.cited by known", cited, 40)
            fitting = sum_rows(sets, known, evidence.by_both[known] ** 2)
            evidence.add("links.cited by close known", fitting, 40)
            common = best(cited, 200)
            coupled = sum_rows(items.postings, common, cited[common] * items.idf[common])
            evidence.add("links.coupled", coupled, 20)
        likely, weights = evidence.likely
        evidence.add("links.cites likely", sum_rows(holders, likely, weights))
        recorded = likely < sets.shape[0]
        evidence.add("links.cited by likely", sum_rows(sets, likely[recorded], weights[recorded]))
        alike = sum_rows(items.postings, likely, weights**2 * items.idf[likely])
        alike /= alike.max(initial=1e-9)
        evidence.add("links.shared likely", alike, 10)
        evidence.add_lookup(partial(self._among_citers, alike))

    def _among_citers(self, alike: Array, works: Array, citers: Rows) -> dict[str, Array]:
        return {
            "links.has record": works < len(alike),
            "links.citers share likely": citers.mean(alike),
        }


class Authors(Signal):
    """The authors' own works, what they have cited before, and other works by the authors that they cite."""

    name = "authors"

    def __init__(self, views: Views, arrays: Arrays) -> None:
        super().__init__(views, arrays)
        self._authors = unpack_matrix("authors", self.dataset.facts)
        self._works = unpack_matrix("works", arrays)

    @classmethod
    def index(cls, views: Views) -> Arrays:
        works = unpack_matrix("authors", views.dataset.facts).T.tocsr()
        return {
            **pack_matrix("works", works[:, : views.width]),
            "rarity": 1 / np.sqrt(1 + works @ views.dataset.seen),
            "obscurity": (1 / np.sqrt(5 + works @ views.dataset.counts)).astype(np.float32),
        }

    def observe(self, evidence: Evidence) -> None:
        request, rarity = evidence.request, self.arrays["rarity"]
        authors = request.authors
        if not len(authors) and request.record is not None:
            authors = row(self._authors, request.record)
        evidence.context["authors"] = np.log1p(len(authors))
        if len(authors):
            own = sum_rows(self._works, authors, rarity[authors])
            evidence.add("authors.own", own, 30)
            evidence.add("authors.shared", sum_rows(self._works, authors, np.ones(len(authors))))
            papers = own[: len(self.views.freshness)] * self.views.freshness
            evidence.add("authors.cited before", vote(self.views, papers, 1), 40)
            fitting = papers * evidence.by_both**2
            evidence.add("authors.cited on this topic", vote(self.views, fitting, 1), 40)
        cited = sum_rows(self._authors, evidence.known, np.ones(len(evidence.known)))
        names, _ = tally(Rows(self._authors, evidence.known).columns)
        if len(names):
            evidence.add("authors.of known", sum_rows(self._works, names, cited[names] * rarity[names]), 30)
        evidence.add_lookup(partial(self._among_authors, cited, sum_rows(self._authors, *evidence.likely)))

    def _among_authors(self, cited: Array, likely: Array, works: Array, _: Rows) -> dict[str, Array]:
        authors = Rows(self._authors, works)
        telling = authors.reduce(np.add, cited[authors.columns] * self.arrays["obscurity"][authors.columns])
        return {
            "authors.of likely": authors.total(likely),
            "authors.little cited, of known": telling / np.sqrt(np.maximum(authors.sizes, 1)),
        }
