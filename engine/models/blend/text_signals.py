"""Signals for works that go by what is written: titles, abstracts and citation strings."""

from functools import partial

import numpy as np

from sidecite.engine.arrays import Array, Arrays, unpack_matrix
from sidecite.engine.matrices import Rows, best, highest
from sidecite.engine.models.blend.evidence import Evidence, Signal
from sidecite.engine.models.blend.set_signals import vote
from sidecite.engine.models.blend.spaces import (
    Space,
    Topics,
    centre_lengths,
    fragment_counts,
    fragments,
    unit,
)
from sidecite.engine.models.blend.views import Views
from sidecite.engine.models.facts import stems

_TOPIC_WEIGHT = 0.4


class Wording(Signal):
    """How like the request a work's own text is, which finds works that nobody has cited; and its citers'."""

    name = "wording"

    def __init__(self, views: Views, arrays: Arrays) -> None:
        super().__init__(views, arrays)
        self._topics = Topics(arrays)

    @classmethod
    def index(cls, views: Views) -> Arrays:
        topics = Topics.index(views.words)
        return topics | {"centres": centre_lengths(views.holders[: views.width], topics["records"])}

    def observe(self, evidence: Evidence) -> None:
        records = self._topics.records
        if len(evidence.words[0]):
            by_topics = np.maximum(records @ self._topics.vector(*evidence.words), 0)
            evidence.add("wording.words", evidence.by_words, 60)
            evidence.add("wording.topics", by_topics, 40)
            evidence.add("wording.topic neighbours", vote(self.views, by_topics, 6), 40)
            evidence.add("wording.like the nearest", self._like_nearest(evidence, by_topics), 30)
            evidence.add_lookup(partial(self._among_citers, by_topics))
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

    def _among_citers(self, by_topics: Array, works: Array, citers: Rows) -> dict[str, Array]:
        total = citers.total(by_topics)
        return {
            "wording.citers": total / (citers.sizes + 1),
            "wording.citers' centre": total / self.arrays["centres"][works] * (citers.sizes > 1),
        }


class Phrases(Signal):
    """Titles that share pairs or parts of words with the request's, which is all that an early draft has."""

    name = "phrases"

    def __init__(self, views: Views, arrays: Arrays) -> None:
        super().__init__(views, arrays)
        self._titles = Space(arrays)
        self._discounts = views.freshness**0.3

    @classmethod
    def index(cls, views: Views) -> Arrays:
        return Space.index(fragment_counts(views.dataset.texts, pairs=True))

    def observe(self, evidence: Evidence) -> None:
        if terms := self.dataset.texts.analyzer.terms(evidence.request.written_title):
            alike = self._titles.similarities(fragments(terms))
            evidence.add("phrases.own", alike)
            evidence.add("phrases.neighbours", vote(self.views, alike * self._discounts, 3))
            evidence.add_lookup(lambda _, citers: {"phrases.citers": citers.mean(alike)})


class Imprints(Signal):
    """What even a bare citation or DOI says: its words, and the journal or book that the work is in."""

    name = "imprints"

    def __init__(self, views: Views, arrays: Arrays) -> None:
        super().__init__(views, arrays)
        self._space = Space(arrays)
        self._series = self.dataset.facts["series"]

    @classmethod
    def index(cls, views: Views) -> Arrays:
        facts = views.dataset.facts
        citations = np.bincount(facts["series"], views.dataset.counts * (facts["series"] > 0))
        return Space.index(unpack_matrix("imprints", facts)) | {"citations": citations.astype(np.float32)}

    def observe(self, evidence: Evidence) -> None:
        request = evidence.request
        written = np.array(2 * stems(request.written_title) + stems(request.written_abstract), np.int32)
        evidence.add_lookup(partial(self._compare, written, evidence.some_known))

    def _compare(self, written: Array, known: Array, works: Array, _: Rows) -> dict[str, Array]:
        imprints, series = Rows(self._space.vectors, works), self._series[works]
        text = highest(*self._space.vector(written), self._space.vectors.shape[1])
        columns = {
            "imprints.words": imprints.reduce(np.add, text[imprints.columns] * imprints.values),
            "imprints.series": self.arrays["citations"][series],
        }
        if len(known):
            alike, years = imprints.products(Rows(self._space.vectors, known)).T, self.dataset.facts["years"]
            same_series = (self._series[known, None] == series).sum(axis=0) * (series > 0)
            columns |= {
                "imprints.like known": (alike**2).sum(axis=0),
                "imprints.closest": alike.max(axis=0),
                # A chapter of the same book, or another spelling of a work that is cited already.
                "imprints.twin": (alike * (years[known, None] == years[works])).max(axis=0),
                "imprints.same series": same_series / (columns["imprints.series"] + 20),
            }
        return columns
