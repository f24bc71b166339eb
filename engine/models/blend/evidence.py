"""What the signals have in common, and the sheet on which they write down what they find for a request."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property

import numpy as np

from sidecite.engine.arrays import Array, Arrays, pack_matrix, prefixed, section, unpack_matrix
from sidecite.engine.matrices import best, row, row_sizes, sum_rows
from sidecite.engine.models.blend.spaces import Space, word_counts, word_tokens
from sidecite.engine.models.dataset import Dataset, Request
from sidecite.engine.records import Task

_LEADING = ("regression", "neighbours.both", "aae", "names.precision", "fragments.regression")
Lookup = Callable[[Array], dict[str, Array]]


class Views:
    """The dataset as every signal needs it: searchable by words and by items."""

    def __init__(self, dataset: Dataset, arrays: Arrays) -> None:
        self.dataset = dataset
        self.words = Space(section("words", arrays))
        self.items = Space(section("items", arrays))
        self.holders = unpack_matrix("holders", arrays)  # items by records
        self.has_abstracts = len(dataset.texts.arrays["abstract.tokens"]) > 0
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
        if not len(others):
            return np.zeros((len(items), 0), np.float32)
        counts: Array = (self.holders[items] @ self.holders[others].T).toarray()
        return counts


class Evidence:
    def __init__(self, views: Views, request: Request) -> None:
        self.request = request
        self.context: dict[str, float] = {}  # facts about the request as a whole
        self._lookups: list[Lookup] = []
        self.scores: dict[str, Array] = {}  # facts about every item
        self.proposals: list[tuple[Array, int]] = []

        self._size = views.dataset.sets.shape[1]
        dataset, record = views.dataset, request.record
        title, abstract = request.title, request.abstract
        self.known = self.references = request.known
        if dataset.task == Task.RELATED and record is None:
            self.known = request.known[:0]  # Its references tell what it is like, and are not like it.
        elif dataset.task == Task.RELATED and record is not None:
            # Asking what is like a work is asking what else belongs in a list that holds it.
            self.known = np.array([record])
            if record < len(dataset.texts):
                self.references = np.union1d(request.known, row(dataset.sets, record))
                title = title if len(title) else dataset.texts.tokens("title", record)
                abstract = abstract if len(abstract) else dataset.texts.tokens("abstract", record)
        if not views.has_abstracts:
            abstract = _key_words(views.words, abstract)
        self.title, self.abstract = title, abstract
        self.words = views.words.vector(word_tokens(title, abstract))
        self.by_words = sum_rows(views.words.postings, *self.words)  # similarity to each record
        self.by_items = views.items.similarities(self.references)

    def add(self, name: str, scores: Array, propose: int = 0) -> None:
        """Note a score for each item, or for each record, and put the `propose` best up as candidates."""
        self.scores[name] = scores
        if propose:
            self.proposals.append((scores, propose))

    def add_lookup(self, lookup: Lookup) -> None:
        """Note columns that are too dear to work out for any items but the candidates.

        The lookup must not hold this object: the cycle would keep each request's arrays alive for long.
        """
        self._lookups.append(lookup)

    def columns(self, items: Array) -> dict[str, Array]:
        columns = {
            name: scores[items] if len(scores) == self._size else _of_records(scores, items)
            for name, scores in self.scores.items()
        }
        for lookup in self._lookups:
            columns |= lookup(items)
        return columns

    @cached_property
    def likeliest(self) -> tuple[Array, Array]:
        """The few items that the leading signals, which run first, favour most; and how much."""
        leading = [self.scores[name] for name in _LEADING if name in self.scores]
        found = np.concatenate([best(scores, 30 + len(self.known)) for scores in leading])
        items = np.setdiff1d(found, self.known)
        table = np.array([scores[items] for scores in leading])
        total = (table / table.max(axis=1, keepdims=True, initial=1e-9)).sum(axis=0)
        chosen = best(total, 8)
        return items[chosen], total[chosen] ** 2


def _of_records(scores: Array, items: Array) -> Array:
    taken: Array = scores.take(items, mode="clip") * (items < len(scores))
    return taken


def _key_words(words: Space, abstract: Array) -> Array:
    """Where records are titles alone, a whole abstract would drown the title; a few words add to it."""
    terms, counts = np.unique(abstract[abstract >= 0], return_counts=True)
    chosen: Array = terms[best(counts * words.idf[terms], 5)]
    return chosen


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
