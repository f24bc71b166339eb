"""Timing inside this process. It needs only the standard library, so that Annif's Python can use it too."""

import time
from collections.abc import Callable, Iterable, Sequence
from statistics import fmean, median
from typing import NamedTuple, TypeVar

T = TypeVar("T")

WARM_UP = 20  # calls


class Cost(NamedTuple):
    """Seconds by the clock and on the processors, and peak memory. What was not measured is None."""

    wall: float
    cpu: float | None = None
    megabytes: float | None = None


class Stopwatch:
    def __init__(self) -> None:
        self._wall, self._cpu = time.perf_counter(), time.process_time()

    def read(self) -> Cost:
        return Cost(time.perf_counter() - self._wall, time.process_time() - self._cpu)


def once(job: Callable[..., object], *arguments: object) -> Cost:
    watch = Stopwatch()
    job(*arguments)
    return watch.read()


def per_call(answer: Callable[[T], Sequence[object]], questions: Sequence[T]) -> Cost:
    """The mean cost of an answer, once the first few have warmed the code. No question is asked twice.

    An empty answer is not counted, because giving up is quick.
    """
    costs = []
    for number, question in enumerate(questions):
        watch = Stopwatch()
        if len(answer(question)) and number >= WARM_UP:
            costs.append(watch.read())
    if not costs:
        raise RuntimeError("No question got an answer.")
    return combined(costs, fmean)


def combined(costs: Iterable[Cost], average: Callable[[Sequence[float]], float] = median) -> Cost:
    return Cost(*(None if None in column else average(column) for column in zip(*costs, strict=True)))


def in_turn(costs: Iterable[Cost]) -> Cost:
    """The cost of running these processes one after another."""
    walls, cpus, megabytes = zip(*costs, strict=True)
    return Cost(sum(walls), sum(cpus), max(megabytes))
