"""One learned ranker over the candidates that all the signals put forward."""

from dataclasses import replace

import numpy as np

from sidecite.engine.arrays import Array, Arrays, prefixed, section
from sidecite.engine.matrices import best
from sidecite.engine.models.algorithm import Algorithm, Ranking
from sidecite.engine.models.blend import concept_signals, set_signals, work_signals
from sidecite.engine.models.blend.evidence import Evidence, Signal, Views
from sidecite.engine.models.blend.ranker import Ranker, Sheet
from sidecite.engine.models.dataset import Dataset, Request
from sidecite.engine.records import Task

_FOR_SETS = (set_signals.Neighbours, set_signals.Associations, set_signals.Popularity)
# Company and Relations come last, since they build on what the others have found likely.
_FOR_WORKS = (*_FOR_SETS, work_signals.Wording, work_signals.Links, work_signals.Authors, set_signals.Company)
_FOR_CONCEPTS = (
    *_FOR_SETS,
    concept_signals.Names,
    concept_signals.Fragments,
    concept_signals.Relations,
    set_signals.Company,
)
_ENOUGH_CANDIDATES = 100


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
        self._allowed, self._established = _eligible(dataset)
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
        scores = np.zeros(self.dataset.sets.shape[1], np.float32)
        scores[sheet.items] = self.ranker.odds(sheet)
        return scores

    def sheet(self, request: Request, breadth: int = 0) -> Sheet:
        """The candidates and their evidence. Each signal puts forward its usual number, or `breadth`."""
        evidence = Evidence(self.views, request)
        completion = replace(request, known=evidence.known)
        for name, other in self.others.items():
            if other.can_answer(completion):
                evidence.add(name, other.scores(completion), 100 if name == "aae" else 20)
        for signal in self._signals:
            signal.observe(evidence)
        items = self._candidates(evidence, self._established, breadth)
        if len(items) < _ENOUGH_CANDIDATES:
            items = self._candidates(evidence, self._allowed, breadth)
        context = {
            "known": np.log1p(len(evidence.known)),
            "none known": not len(evidence.known),
            "references": np.log1p(len(evidence.references)),
            "unrecognised": np.log1p(request.unrecognised),
            "title": np.log1p(len(evidence.title)),
            "abstract": len(evidence.abstract) > 0,
        }
        columns = evidence.columns(items)
        return Sheet(
            items, tuple(columns), np.array(list(columns.values()), np.float32), context | evidence.context
        )

    def _candidates(self, evidence: Evidence, eligible: Array, breadth: int) -> Array:
        eligible, spare = eligible.astype(np.float32), np.empty(len(eligible), np.float32)
        self.drop_barred(eligible, evidence.request)
        found = [
            best(np.multiply(scores, eligible[: len(scores)], out=spare[: len(scores)]), max(limit, breadth))
            for scores, limit in evidence.proposals
        ]
        return np.unique(np.concatenate(found))


def _eligible(dataset: Dataset) -> tuple[Array, Array]:
    """The items that may be suggested, and those of them that come first.

    A citation string that occurs once is often a misspelling of another, so it only fills a short list.
    """
    if dataset.task == Task.SUBJECTS:
        return (dataset.seen,) * 2
    has_record = np.arange(len(dataset.seen)) < len(dataset.texts)
    if dataset.task == Task.RELATED:
        return (dataset.seen & has_record,) * 2
    return dataset.seen, dataset.seen & (has_record | (dataset.counts > 1))
