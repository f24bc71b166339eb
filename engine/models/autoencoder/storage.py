"""A trained network as arrays. Its tables, which have a row for each item or word, take a byte a weight."""

from typing import Any, NamedTuple, Self

import msgspec
import numpy as np

from sidecite.engine.arrays import Array, Arrays, pack_strings, prefixed, section, unpack_strings
from sidecite.engine.models.autoencoder.recipe import Recipe

ITEM_TABLES = ("encoder.0.weight", "output.weight", "output.bias")
TABLES = (*ITEM_TABLES, "words")
_LEVELS = 31  # either side of zero. More rank no better, and these compress well.


class _ByteTable:
    """Rows of small integers, each with its own scale. Only the rows that are asked for are expanded."""

    def __init__(self, levels: Array, scales: Array) -> None:
        self._levels = levels
        self._scales = scales

    def __getitem__(self, rows: Array | slice) -> Array:
        expanded: Array = self._levels[rows] * self._scales[rows]
        return expanded


class Trained(NamedTuple):
    recipe: Recipe
    items: Array  # the item of each row in the item tables
    terms: list[str]  # the term of each row of "words"; unlike its number, it is the same on any computer
    weights: dict[str, Any]  # arrays, or tables that give an array when indexed

    def pack(self) -> Arrays:
        arrays: Arrays = {
            "recipe": np.frombuffer(msgspec.json.encode(self.recipe), np.uint8),
            "items": self.items.astype(np.int32),
            "terms": pack_strings(self.terms),
        }
        for name, values in self.weights.items():
            if name in TABLES:
                scales = np.abs(values).max(axis=1, keepdims=True) / _LEVELS
                arrays[f"scales.{name}"] = scales
                values = np.rint(values / np.maximum(scales, 1e-30)).astype(np.int8)
            arrays |= prefixed("weights", {name: values})
        return arrays

    @classmethod
    def unpack(cls, arrays: Arrays) -> Self:
        weights = section("weights", arrays)
        tables = {
            name: _ByteTable(weights[name], scales) for name, scales in section("scales", arrays).items()
        }
        recipe = msgspec.json.decode(arrays["recipe"].tobytes(), type=Recipe)
        return cls(recipe, arrays["items"], unpack_strings(arrays["terms"]), {**weights, **tables})
