"""The log request by request, as the meta-learner trains on it."""

from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

import msgspec

from sidecite.engine.clicks.store import CLICKS, JOINED, Action, actions_in, reading
from sidecite.engine.records import Task

FEATURES = msgspec.json.Decoder(dict[str, float])


class Impression(NamedTuple):
    rank: int  # from 1
    actions: frozenset[Action]

    @property
    def clicked(self) -> bool:
        return not CLICKS.isdisjoint(self.actions)


class Outcome(NamedTuple):
    """One request of which the user saw something."""

    collection: str
    task: Task
    features: dict[str, float]
    algorithm: str
    arm: str
    probability: float
    impressions: tuple[Impression, ...]


def read_outcomes(collection: str) -> Iterator[Outcome]:
    """The requests put to a collection of this name, here or by colleagues, oldest first."""
    query = f"""
        SELECT id, task, features, algorithm, arm, probability, rank, actions FROM {JOINED}
        WHERE collection = ? ORDER BY time, id, number
    """
    with reading() as log:
        for request, rows in groupby(log.execute(query, (collection,)), itemgetter(slice(6))):
            _, task, features, algorithm, arm, probability = request
            seen = tuple(Impression(row[6], actions_in(row[7])) for row in rows)
            yield Outcome(
                collection, Task(task), FEATURES.decode(features), algorithm, arm, probability, seen
            )
