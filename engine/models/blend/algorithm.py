"""One learned ranker over the candidates that all the signals put forward."""

from dataclasses import replace

import numpy as np

from sidecite.engine.arrays import Array, Arrays, prefixed, section
from sidecite.engine.matrices import best
from sidecite.engine.models.algorithm import Algorithm, Ranking
from sidecite.engine.models.blend import concept_signals, graph_signals, set_signals, text_signals
from sidecite.engine.models.blend.evidence import Evidence, Signal
from sidecite.engine.models.blend.ranker import Ranker, Sheet
from sidecite.engine.models.blend.views import Views
from sidecite.engine.models.dataset import Dataset, Request
from sidecite.engine.records import Task

# Those that build on what the others have found likely come after them.
_FOR_WORKS = (
    set_signals.Neighbours,
    set_signals.Popularity,
    text_signals.Wording,
    graph_signals.Citers,
    text_signals.Phrases,
    text_signals.Imprints,
    graph_signals.Dates,
    graph_signals.Links,
    graph_signals.Authors,
    set_signals.Company,
)
_FOR_CONCEPTS = (
    set_signals.Neighbours,
    set_signals.Popularity,
    concept_signals.Associations,
    concept_signals.Names,
    concept_signals.Fragments,
    concept_signals.Relations,
    set_signals.Company,
)


def _signals(dataset: Dataset) -> tuple[type[Signal], ...]:
    return _FOR_CONCEPTS if dataset.task == Task.SUBJECTS else _FOR_WORKS


class Blend(Algorithm):
    """Its scores are odds. Its ranker is fitted by `training`, which can hold records out of every signal."""

    parts = ("aae", "mlt-title-abstract", "tfidf-title")

    def __init__(self, dataset: Dataset, arrays: Arrays) -> None:
        super().__init__(dataset, arrays)
        self.views = Views(dataset, section("views", arrays))
        self.ranker = Ranker(section("ranker", arrays), dataset.task)
        self._signals = [signal(self.views, section(signal.name, arrays)) for signal in _signals(dataset)]
        offered = self.views.offered[: len(dataset.texts) if dataset.task == Task.RELATED else None]
        self._eligible = offered.astype(np.float32)
        # Freeing one large block tells glibc to keep such memory between requests (see mallopt). Otherwise
        # a request on a large collection spends a third of its time having its arrays paged in again.
        np.empty(30 * 2**20, np.uint8)

    @classmethod
    def index(cls, dataset: Dataset) -> Arrays:
        shared = Views.index(dataset)
        views, arrays = Views(dataset, shared), prefixed("views", shared)
        for signal in _signals(dataset):
            arrays |= prefixed(signal.name, signal.index(views))
        return arrays

    def can_answer(self, request: Request) -> bool:
        return (
            bool(len(request.title) + len(request.abstract) + len(request.known))
            or request.record is not None
        )

    def rank(self, request: Request, limit: int) -> Ranking:
        """A list longer than the candidates goes on with a wider search, which leaves its top as it was."""
        items, odds = super().rank(request, limit)
        if not 0 < len(items) < limit:
            return Ranking(items, odds)
        wider = self.scores(request, breadth=limit + len(items))
        wider[items] = 0
        more = best(wider, limit - len(items))
        return Ranking(np.append(items, more), np.append(odds, np.minimum(wider[more], odds[-1])))

    def scores(self, request: Request, breadth: int = 0) -> Array:
        sheet = self.sheet(request, breadth)
        scores = np.zeros(self.views.width, np.float32)
        scores[sheet.items] = self.ranker.odds(sheet)
        return scores

    def sheet(self, request: Request, breadth: int = 0) -> Sheet:
        """The candidates and their evidence. Each signal puts forward its usual number, or `breadth`."""
        eligible = self._eligible.copy()
        self.drop_barred(eligible, request)
        evidence = Evidence(self.views, request, eligible, breadth)
        completion = replace(request, known=evidence.known)
        for name, other in self.others.items():
            if other.can_answer(completion):
                evidence.add(name, other.scores(completion), 100 if name == "aae" else 20)
        for signal in self._signals:
            signal.observe(evidence)
        context = {
            "known": np.log1p(len(evidence.known)),
            "none known": not len(evidence.known),
            "references": np.log1p(len(evidence.references)),
            "unrecognised": np.log1p(request.unrecognised),
            "title": np.log1p(len(evidence.title)),
            "abstract": len(evidence.abstract) > 0,
        }
        items, columns = evidence.candidates()
        return Sheet(
            items, tuple(columns), np.array(list(columns.values()), np.float32), context | evidence.context
        )
