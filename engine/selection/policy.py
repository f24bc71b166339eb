"""The rule that picks an algorithm: the best fixed one, except where a challenger has proved itself."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Self

import numpy as np

from sidecite.engine.arrays import Arrays, pack_strings, prefixed, section, unpack_strings
from sidecite.engine.selection.features import Features, tabulate
from sidecite.engine.selection.learners import predict


class Challenger(NamedTuple):
    """An algorithm that beats the leader where its predicted reward is higher by more than `margin`."""

    margin: float
    model: Arrays


@dataclass(frozen=True)
class Policy:
    order: Sequence[str]  # the algorithms by merit; the first is the leader
    names: Sequence[str] = ()  # the features that the models read
    leader: Arrays = field(default_factory=dict)  # the model of the leader's reward
    challengers: dict[str, Challenger] = field(default_factory=dict)

    def choose(self, features: Features, available: Sequence[str]) -> str:
        choice = next((name for name in self.order if name in available), available[0])
        if not self.challengers or choice != self.order[0]:
            return choice
        row = tabulate([features], self.names)
        to_beat = highest = predict(self.leader, row)[0]
        for name, (margin, model) in self.challengers.items():
            if name in available and (reward := predict(model, row)[0]) > max(to_beat + margin, highest):
                choice, highest = name, reward
        return choice

    def to_arrays(self) -> Arrays:
        arrays = {
            "order": pack_strings(self.order),
            "names": pack_strings(self.names),
            "challengers": pack_strings(self.challengers),
            "margins": np.array([margin for margin, _ in self.challengers.values()]),
        }
        for number, (_, model) in enumerate(self.challengers.values()):
            arrays |= prefixed(f"challenger{number}", model)
        return arrays | prefixed("leader", self.leader)

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        challengers = {
            name: Challenger(float(arrays["margins"][number]), section(f"challenger{number}", arrays))
            for number, name in enumerate(unpack_strings(arrays["challengers"]))
        }
        order, names = unpack_strings(arrays["order"]), unpack_strings(arrays["names"])
        return cls(order, names, section("leader", arrays), challengers)
