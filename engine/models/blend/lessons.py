"""What the ranker learns from: a request's evidence beside its right answers."""

from typing import NamedTuple

import numpy as np

from sidecite.engine.arrays import Array
from sidecite.engine.models.blend.ranker import Sheet

_ALWAYS_KEPT = 15


class Lesson(NamedTuple):
    sheet: Sheet
    relevant: Array  # 1 for each candidate that is a right answer
    counts: Array  # how many candidates each one stands for
    source: int  # the record that the request was cut from


def make_lesson(sheet: Sheet, answers: Array, source: int, rng: np.random.Generator) -> Lesson:
    """Thin out the unpromising wrong answers, which saves most of the memory and the training time."""
    relevant = np.isin(sheet.items, answers)
    ranks = np.argsort(np.argsort(-sheet.prior()))
    chances = np.where(relevant, 1, np.minimum(1, _ALWAYS_KEPT / (ranks + 1))).astype(np.float32)
    if len(chances):
        chances[np.abs(sheet.values).argmax(axis=1)] = 1  # The ranker compares each value with the best one.
    kept = rng.random(len(chances)) < chances
    thinned = sheet._replace(items=sheet.items[kept], values=sheet.values[:, kept])
    return Lesson(thinned, relevant[kept].astype(np.float32), 1 / chances[kept], source)
