"""Which collection knows the user's field best."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from sidecite.engine.collection import Collection, list_collections, open_collection
from sidecite.engine.errors import InputError
from sidecite.engine.records import Query, Task, Work

Opener = Callable[[str], Collection]

SAMPLE = 300  # works that are enough to tell collections apart
TITLES = 40
TELLING_SHARE = 0.1  # Less than this may be a few famous works that every field cites.
UNSEEN_WORD = 1e-6


class Coverage(NamedTuple):
    found: int
    total: int

    @property
    def share(self) -> float:
        return self.found / self.total if self.total else 0.0


def coverage(works: Sequence[Work], collection: Collection) -> Coverage:
    """How many of the works the collection has, as records or merely cited."""
    return Coverage(len(works) - collection.matcher.match(works).count(None), len(works))


def best_collection(
    works: Sequence[Work], task: Task, opener: Opener = open_collection, *, text: str = ""
) -> Collection | None:
    """Of the collections that can do a task, the one that has most of `works`, else most of their words."""
    sample = spread(works, SAMPLE)
    text = " ".join([text, *(work.title for work in spread(works, TITLES))])
    return _best(task, opener, lambda collection: coverage(sample, collection), text)


def best_for_query(query: Query, task: Task, opener: Opener) -> Collection:
    """The same for a query that names works by id."""
    ids = [name for name in (*query.references, query.work) if name]

    def covered(collection: Collection) -> Coverage:
        return Coverage(sum(collection.works.number(name) is not None for name in ids), len(ids))

    if best := _best(task, opener, covered, f"{query.title} {query.abstract}"):
        return best
    raise InputError(f"No collection can suggest {task}; make one with `sidecite collection build`.")


def spread(works: Sequence[Work], most: int) -> Sequence[Work]:
    """At most so many of the works, from all over the list."""
    return works[:: len(works) // (most + 1) + 1][:most]


def _best(
    task: Task, opener: Opener, covered: Callable[[Collection], Coverage], text: str
) -> Collection | None:
    collections = [opener(summary.name) for summary in list_collections() if summary.algorithms.get(task)]
    if len(collections) < 2:
        return next(iter(collections), None)

    def fit(collection: Collection) -> tuple[float, float]:
        share = covered(collection).share
        telling = task == Task.CITATIONS or share >= TELLING_SHARE
        return share if telling else 0.0, _wording_fit(collection, task, text)

    return max(collections, key=fit)


def _wording_fit(collection: Collection, task: Task, text: str) -> float:
    """The mean log-probability of the text's words in the collection, which does not favour a large one."""
    texts = collection.dataset(task).texts
    terms = texts.encode(text)
    shares = np.zeros(max(1, len(terms)))
    known = terms[terms >= 0]
    shares[: len(known)] = texts.frequencies[known] / max(1, texts.frequencies.sum())
    return float(np.log(shares + UNSEEN_WORD).mean())
