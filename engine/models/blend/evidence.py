"""The sheet on which the signals write down what they find for a request, and what a signal is."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property

import numpy as np

from sidecite.engine.arrays import Array, Arrays
from sidecite.engine.matrices import Rows, best, row, sum_rows, tally
from sidecite.engine.models.blend.spaces import Space, word_tokens
from sidecite.engine.models.blend.views import Views
from sidecite.engine.models.dataset import Request
from sidecite.engine.records import Task

_LEADING = ("regression", "neighbours.both", "aae", "names.precision", "fragments.regression")
_LIKELY = 40
_MOST_COMPARED = 200
Lookup = Callable[[Array, Rows], dict[str, Array]]  # from the candidates, and the records that hold them


class Reading:
    """A request as the signals take it, and how like it each record is."""

    def __init__(self, views: Views, request: Request) -> None:
        self.request = request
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
        self.by_words = sum_rows(views.words.postings, *self.words)
        self.by_items = views.items.similarities(self.references)
        self.by_both = self.by_words + self.by_items


def _key_words(words: Space, abstract: Array) -> Array:
    """Where records are titles alone, a whole abstract would drown the title; a few words add to it."""
    terms, counts = tally(abstract)
    chosen: Array = terms[best(counts * words.idf[terms], 5)]
    return chosen


class Evidence(Reading):
    """Candidates come from the items whose `eligible` is one; each signal's usual number, or `breadth`."""

    def __init__(self, views: Views, request: Request, eligible: Array, breadth: int) -> None:
        super().__init__(views, request)
        self.context: dict[str, float] = {}  # facts about the request as a whole
        self._scores: dict[str, Array] = {}  # facts about every item
        self._proposed: dict[str, Array] = {}
        self._lookups: list[Lookup] = []
        self._views, self._eligible, self._breadth = views, eligible, breadth

    def add(self, name: str, scores: Array, propose: int = 0) -> None:
        """Note a score for each item, or for each record, and put the `propose` best up as candidates."""
        self._scores[name] = scores
        if propose:
            size = min(len(scores), len(self._eligible))
            self._proposed[name] = best(scores[:size] * self._eligible[:size], max(propose, self._breadth))

    def add_lookup(self, lookup: Lookup) -> None:
        """Note columns that are too dear to work out for any items but the candidates.

        The lookup must not hold this object: the cycle would keep each request's arrays alive for long.
        """
        self._lookups.append(lookup)

    def candidates(self) -> tuple[Array, dict[str, Array]]:
        """The items that were put forward, and each column of evidence for them."""
        items, _ = tally(np.concatenate([*self._proposed.values()]))
        columns = {
            name: scores[items] if len(scores) >= len(self._eligible) else _of_records(scores, items)
            for name, scores in self._scores.items()
        }
        holders = Rows(self._views.holders, items)
        for lookup in self._lookups:
            columns |= lookup(items, holders)
        return items, columns

    @property
    def some_known(self) -> Array:
        """An even sample, for signals that compare every candidate with each."""
        return self.known[:: 1 + len(self.known) // _MOST_COMPARED]

    @cached_property
    def likely(self) -> tuple[Array, Array]:
        """The items that the leading signals, which run first, favour most, best first; and how much."""
        leading = [name for name in _LEADING if name in self._proposed]
        items, _ = tally(np.concatenate([self._proposed[name][:_LIKELY] for name in leading]))
        table = np.array([self._scores[name][items] for name in leading])
        total = (table / table.max(axis=1, keepdims=True, initial=1e-9)).sum(axis=0)
        chosen = best(total, _LIKELY)
        return items[chosen], total[chosen]

    @property
    def likeliest(self) -> tuple[Array, Array]:
        items, weights = self.likely
        return items[:8], weights[:8] ** 2


def _of_records(scores: Array, items: Array) -> Array:
    taken: Array = scores.take(items, mode="clip") * (items < len(scores))
    return taken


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
