"""Signals for items that are works: their own text, their place in the citation graph, and their authors."""

from functools import partial

import numpy as np

from sidecite.engine.arrays import Array, Arrays, pack_matrix, unpack_matrix
from sidecite.engine.matrices import best, row, row_sizes, sum_rows
from sidecite.engine.models.blend.evidence import Evidence, Signal, Views
from sidecite.engine.models.blend.set_signals import freshness, newest_year, vote
from sidecite.engine.models.blend.spaces import Topics, unit

_TOPIC_WEIGHT = 0.4


class Wording(Signal):
    """How like the request a work's own title and abstract are. This finds works that nobody has cited."""

    name = "wording"

    def __init__(self, views: Views, arrays: Arrays) -> None:
        super().__init__(views, arrays)
        self._topics = Topics(arrays)

    @classmethod
    def index(cls, views: Views) -> Arrays:
        return Topics.index(views.words)

    def observe(self, evidence: Evidence) -> None:
        records = self._topics.records
        if len(evidence.words[0]):
            by_topics = np.maximum(records @ self._topics.vector(*evidence.words), 0)
            evidence.add("wording.words", evidence.by_words, 60)
            evidence.add("wording.topics", by_topics, 40)
            evidence.add("wording.topic neighbours", vote(self.views, by_topics, 6), 40)
            evidence.add("wording.like the nearest", self._like_nearest(evidence, by_topics), 30)
        known = evidence.known[evidence.known < len(records)]
        if len(known):
            evidence.add("wording.known", np.maximum(records @ unit(records[known].sum(axis=0)), 0), 20)

    def _like_nearest(self, evidence: Evidence, by_topics: Array) -> Array:
        """Similarity to the request's nearest records, which say the same thing in other words."""
        similarities, records = evidence.by_words + _TOPIC_WEIGHT * by_topics, self._topics.records
        if evidence.request.record is not None and evidence.request.record < len(records):
            similarities[evidence.request.record] = 0
        nearest = best(similarities, 8)
        weights = similarities[nearest] / max(similarities[nearest].sum(), 1e-9)
        alike: Array = self.views.words.like_rows(nearest, weights) + _TOPIC_WEIGHT * (
            records @ (weights @ records[nearest])
        )
        alike[nearest] -= weights * (1 + _TOPIC_WEIGHT)  # A record's likeness to itself is no evidence.
        return alike.clip(min=0)


class Links(Signal):
    """Whether a work cites the known ones, is cited by them, or shares their references; and its age."""

    name = "links"

    @classmethod
    def index(cls, views: Views) -> Arrays:
        years = views.dataset.facts["years"]
        first = np.full(len(years), 9999)
        citing = np.repeat(views.dataset.years, row_sizes(views.dataset.sets))
        np.minimum.at(first, views.dataset.sets.indices, np.where(citing > 0, citing, 9999))
        # A work of unknown date is at least as old as the first paper that cites it.
        return {
            "ages": (newest_year(views) + 1 - np.where(years > 0, years, first)).clip(0, 60).astype(np.int8)
        }

    def observe(self, evidence: Evidence) -> None:
        sets, items = self.dataset.sets, self.views.items
        known = evidence.known[evidence.known < sets.shape[0]]
        evidence.add("links.references", row_sizes(sets))
        evidence.add_lookup(partial(self._dates, evidence.known))
        evidence.add("links.shared references", evidence.by_items, 40)
        evidence.add(
            "links.cites known", sum_rows(self.views.holders, evidence.known, items.idf[evidence.known])
        )
        if len(known):
            cited = sum_rows(sets, known, np.ones(len(known)))
            evidence.add("links.cited by known", cited, 40)
            fitting = sum_rows(sets, known, (evidence.by_words + evidence.by_items)[known] ** 2)
            evidence.add("links.cited by close known", fitting, 40)
            common = best(cited, 200)
            evidence.add(
                "links.coupled", sum_rows(items.postings, common, cited[common] * items.idf[common]), 20
            )

    def _dates(self, known: Array, works: Array) -> dict[str, Array]:
        ages = self.arrays["ages"]
        columns = {"links.age": ages[works], "links.has record": works < self.dataset.sets.shape[0]}
        if len(known):
            columns["links.years apart"] = np.log1p(np.abs(ages[works] - np.median(ages[known])))
        return columns


class Authors(Signal):
    """The authors' own works, what they have cited before, and other works by the authors that they cite."""

    name = "authors"

    def __init__(self, views: Views, arrays: Arrays) -> None:
        super().__init__(views, arrays)
        self._authors = unpack_matrix("authors", self.dataset.facts)
        self._works = unpack_matrix("works", arrays)
        self._freshness = freshness(views)

    @classmethod
    def index(cls, views: Views) -> Arrays:
        works = unpack_matrix("authors", views.dataset.facts).T.tocsr()
        return {**pack_matrix("works", works), "rarity": 1 / np.sqrt(1 + works @ views.dataset.seen)}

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
            papers = own[: len(self._freshness)] * self._freshness
            evidence.add("authors.cited before", vote(self.views, papers, 1), 40)
            fitting = papers * (evidence.by_words + evidence.by_items) ** 2
            evidence.add("authors.cited on this topic", vote(self.views, fitting, 1), 40)
        if len(evidence.known):
            cited = sum_rows(self._authors, evidence.known, np.ones(len(evidence.known)))
            names = np.flatnonzero(cited)
            evidence.add("authors.of known", sum_rows(self._works, names, cited[names] * rarity[names]), 30)
