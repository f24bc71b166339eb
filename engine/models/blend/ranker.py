"""The small network that turns each candidate's evidence into log odds."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from sidecite.engine.arrays import Array, Arrays, unpack_strings
from sidecite.engine.records import Task

# The ranking before any learning: what a collection gets that has no sets, or too few, to learn from.
_BY_TEXT = {
    "wording.words": 1.5,
    "wording.topics": 1.5,
    "wording.like the nearest": 1.5,
    "wording.known": 0.3,
    "dates.years apart": -0.8,
}
_BY_TEXT_AND_SETS = _BY_TEXT | {
    "neighbours.both": 2.0,
    "regression": 2.0,
    "company.walk": 1.0,
    "names.precision": 2.0,
    "fragments.name": 1.0,
}
_PRIOR_OFFSET = -6.0


class Sheet(NamedTuple):
    """The evidence for one request's candidates."""

    items: Array
    names: tuple[str, ...]
    values: Array  # names by items
    context: dict[str, float]

    def table(self, names: tuple[str, ...]) -> Array:
        """The values under other names. A signal that had nothing to say gives zeros."""
        theirs, ours = _common(names, self.names)
        table = np.zeros((len(names), len(self.items)), np.float32)
        table[theirs] = self.values[ours]
        return table

    def prior(self, weights: dict[str, float] = _BY_TEXT_AND_SETS) -> Array:
        relative = _relative(self.table(tuple(weights)))
        odds: Array = np.array(list(weights.values()), np.float32) @ relative + _PRIOR_OFFSET
        return odds


@cache
def _common(first: tuple[str, ...], second: tuple[str, ...]) -> tuple[Array, Array]:
    _, in_first, in_second = np.intersect1d(first, second, return_indices=True)
    return in_first, in_second


def _relative(table: Array) -> Array:
    relative: Array = table / np.maximum(np.abs(table).max(axis=1, keepdims=True, initial=0), 1e-20)
    return relative


def forward(weights: Mapping[str, Any], inputs: Any, rectify: Callable[[Any], Any]) -> Any:
    """Log odds of each row, from one network or a stack of them, for NumPy and torch alike."""
    values = inputs
    for layer in ("first", "second"):
        values = values @ weights[layer]
        values += weights[f"{layer} bias"]
        values = rectify(values)
    return (values @ weights["last"] + inputs @ weights["direct"] + weights["last bias"])[..., 0]


def _rectify(values: Array) -> Array:
    return np.maximum(values, 0, out=values)


class Ranker:
    def __init__(self, weights: Arrays, task: Task | None = None) -> None:
        # Where lists are too few to learn from, the odd record that one of them cites would beat every other.
        self._prior = _BY_TEXT if task == Task.RELATED else _BY_TEXT_AND_SETS
        self._weights = weights
        self._columns = tuple(unpack_strings(weights["columns"])) if weights else ()
        self._context = unpack_strings(weights["context"]) if weights else []

    def inputs(self, sheet: Sheet) -> Array:
        """A row a candidate: each column on a log scale and against its best, then the context."""
        table = sheet.table(self._columns)
        context = np.array([sheet.context.get(name, 0) for name in self._context], np.float32)
        context = context.clip(*self._weights["context range"])  # It knows nothing of requests beyond these.
        context = np.broadcast_to(context[:, None], (len(context), len(sheet.items)))
        return np.concatenate([np.arcsinh(table / self._weights["scales"]), _relative(table), context]).T

    def odds(self, sheet: Sheet) -> Array:
        logs = (
            forward(self._weights, self.inputs(sheet), _rectify).mean(axis=0)
            if self._weights
            else sheet.prior(self._prior)
        )
        odds: Array = np.exp(logs.clip(-30, 30))
        return odds
