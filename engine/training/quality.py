"""How well a collection answered requests made from records that its models had not seen."""

from collections.abc import Sequence
from statistics import fmean

import numpy as np
from msgspec import Struct

from sidecite.engine.arrays import Array


class Threshold(Struct, frozen=True):
    """What accepting every label of at least this probability gives, on records with no label yet."""

    probability: float
    precision: float
    recall: float


class Quality(Struct, frozen=True):
    cases: int
    mrr: float
    recall: float  # among the first ten
    thresholds: tuple[Threshold, ...] = ()


def reciprocal_rank(hits: Array) -> float:
    return 1 / (1 + int(hits.argmax())) if hits.any() else 0.0


def reward(hits: Array, relevant: int) -> float:
    """nDCG at ten, which serves requests with one right answer and with many."""
    gains = 1 / np.log2(np.arange(2, 12))
    return float(gains[: len(hits)] @ hits[:10] / gains[:relevant].sum())


def measure(results: Sequence[tuple[Array, int]], thresholds: tuple[Threshold, ...]) -> Quality:
    """From each request's hits, best first, and its number of right answers."""
    mrr = fmean(reciprocal_rank(hits) for hits, _ in results)
    recall = fmean(hits[:10].sum() / relevant for hits, relevant in results)
    return Quality(len(results), round(mrr, 4), round(recall, 4), thresholds)


def by_threshold(chances: Array, hits: Array, relevant: int) -> tuple[Threshold, ...]:
    """A row for each tenth that some suggestion reached."""
    accepted = {tenth / 10: hits[chances >= tenth / 10] for tenth in range(1, 10)}
    return tuple(
        Threshold(probability, round(float(right.mean()), 4), round(float(right.sum() / relevant), 4))
        for probability, right in accepted.items()
        if len(right)
    )
