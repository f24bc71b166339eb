"""What the signals have in common, and the sheet on which they write down what they find for a request."""

from abc import ABC, abstractmethod
from collections.abc import Callable

import numpy as np

from sidecite.engine.arrays import Array, Arrays, pack_matrix, prefixed, section, unpack_matrix
from sidecite.engine.matrices import row, row_sizes, sum_rows
from sidecite.engine.models.blend.spaces import Space, word_counts, word_tokens
from sidecite.engine.models.dataset import Dataset, Request
from sidecite.engine.records import Task

Lookup = Callable[[Array], Array]


class Views:
    """The dataset as every signal needs it: searchable by words and by items."""

    def __init__(self, dataset: Dataset, arrays: Arrays) -> None:
        self.dataset = dataset
        self.words = Space(section("words", arrays))
        self.items = Space(section("items", arrays))
        self.holders = unpack_matrix("holders", arrays)  # items by records
        self.has_set = row_sizes(dataset.sets) > 0

    @staticmethod
    def index(dataset: Dataset) -> Arrays:
        return {
            **prefixed("words", Space.index(word_counts(dataset.texts))),
            **prefixed("items", Space.index(dataset.sets)),
            **pack_matrix("holders", dataset.sets.T.tocsr()),
        }

    def together(self, items: Array, others: Array) -> Array:
        """How many records hold each of `items` (rows) with each of `others` (columns)."""
        counts: Array = (self.holders[items] @ self.holders[others].T).toarray()
        return counts


class Evidence:
    def __init__(self, views: Views, request: Request) -> None:
        self.request = request
        self.context: dict[str, float] = {}  # facts about the request as a whole
        self.columns: dict[str, Lookup] = {}  # facts about any items
        self.proposals: list[tuple[Array, int]] = []

        dataset, record = views.dataset, request.record
        title, abstract = request.title, request.abstract
        self.known = self.references = request.known
        if dataset.task == Task.RELATED and record is not None:
            # Asking what is like a work is asking what else belongs in a list that holds it.
            self.known = np.array([record])
            if record < len(dataset.texts):
                self.references = np.union1d(request.known, row(dataset.sets, record))
                title = title if len(title) else dataset.texts.tokens("title", record)
                abstract = abstract if len(abstract) else dataset.texts.tokens("abstract", record)
        self.title, self.abstract = title, abstract
        self.words = views.words.vector(word_tokens(title, abstract))
        self.by_words = sum_rows(views.words.postings, *self.words)  # similarity to each record
        self.by_items = views.items.similarities(self.references)

    def add(self, name: str, scores: Array, propose: int = 0) -> None:
        """Note a score for each item, or for each record, and put the `propose` best up as candidates."""
        self.columns[name] = lambda items: np.where(items < len(scores), scores.take(items, mode="clip"), 0)
        if propose:
            self.proposals.append((scores, propose))


class Signal(ABC):
    """One source of evidence. Like an algorithm, it derives arrays from a dataset and is built from them."""

    name: str

    def __init__(self, views: Views, arrays: Arrays) -> None:
        self.views = views
        self.dataset = views.dataset
        self.arrays = arrays

    @classmethod
    def index(cls, views: Views) -> Arrays:
        return {}

    @abstractmethod
    def observe(self, evidence: Evidence) -> None: ...
