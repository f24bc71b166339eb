"""The small interface that every algorithm implements."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sidecite.engine.arrays import Array, Arrays
from sidecite.engine.matrices import best
from sidecite.engine.models.dataset import Dataset, Request
from sidecite.engine.progress import SILENT, Progress
from sidecite.engine.records import Task


class Ranking(NamedTuple):
    """Item numbers and their scores, best first."""

    items: Array
    scores: Array


@dataclass(frozen=True)
class Training:
    """The circumstances of one call to `Algorithm.fit`."""

    seed: int = 0
    progress: Progress = SILENT
    word_vectors: Path | None = None  # pretrained vectors in word2vec format, instead of training our own
    start: Arrays | None = None  # weights fitted on part of the same dataset, to continue from


class Algorithm(ABC):
    """Ranks items for a request. Its state is arrays of two kinds, and it is built from both together.

    `fit` learns weights, which travel with a collection. `index` derives what follows from the records
    alone, quickly and without torch, scikit-learn or gensim; that is redone on each computer.
    """

    parts: tuple[str, ...] = ()  # other algorithms that this one consults, where they were built

    def __init__(self, dataset: Dataset, arrays: Arrays) -> None:
        self.dataset = dataset
        self.arrays = arrays
        self.others: dict[str, Algorithm] = {}

    @classmethod
    def fit(cls, dataset: Dataset, training: Training) -> Arrays:
        return {}

    @classmethod
    def index(cls, dataset: Dataset) -> Arrays:
        return {}

    @abstractmethod
    def can_answer(self, request: Request) -> bool:
        """Whether the request holds anything that this algorithm can use. It must cost microseconds."""

    @abstractmethod
    def scores(self, request: Request) -> Array:
        """A new array with a score for each item. Zero or less means that the item is not suggested."""

    def rank(self, request: Request, limit: int) -> Ranking:
        """The best items, never one that the request already holds, nor a deprecated concept."""
        if not self.can_answer(request):
            return Ranking(np.zeros(0, np.intp), np.zeros(0))
        scores = self.scores(request)
        self.drop_barred(scores, request)
        items = best(scores, limit)
        return Ranking(items, scores[items])

    def drop_barred(self, scores: Array, request: Request) -> None:
        if "deprecated" in self.dataset.facts:
            scores[self.dataset.facts["deprecated"]] = 0
        scores[request.known[request.known < len(scores)]] = 0
        if request.record is not None and self.dataset.task != Task.SUBJECTS and request.record < len(scores):
            scores[request.record] = 0
