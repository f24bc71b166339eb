"""The work on one fold that needs no torch, as jobs for other processes."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, cast

import numpy as np

from sidecite.engine.arrays import load_arrays, save_arrays
from sidecite.engine.models.algorithm import Ranking
from sidecite.engine.models.blend import Blend
from sidecite.engine.models.blend.lessons import Lesson, make_lesson
from sidecite.engine.models.blend.ranker import Sheet
from sidecite.engine.models.dataset import Dataset
from sidecite.engine.models.registry import BLEND, Pool, algorithm_class
from sidecite.engine.selection import describe
from sidecite.engine.training.cases import Case

DEPTH = 30


class Exam(NamedTuple):
    """A case that the ranker does not learn from, with what each algorithm made of it."""

    case: Case
    features: dict[str, float]
    sheet: Sheet
    rankings: dict[str, Ranking]


def write_indexes(folder: Path, dataset: Dataset, names: Sequence[str]) -> None:
    for name in names:
        save_arrays(folder / name, algorithm_class(name).index(dataset))


def _pool(folder: Path, dataset: Dataset, names: tuple[str, ...]) -> Pool:
    return Pool(
        dataset, {name: load_arrays(folder / name) | load_arrays(folder / "weights" / name) for name in names}
    )


def prepare_lessons(
    folder: Path, dataset: Dataset, names: tuple[str, ...], cases: Sequence[Case]
) -> list[Lesson]:
    blend = cast(Blend, _pool(folder, dataset, names)[BLEND])
    rng = np.random.default_rng(0)
    return [make_lesson(blend.sheet(request), relevant, source, rng) for request, relevant, source in cases]


def sit_exams(
    folder: Path, dataset: Dataset, names: tuple[str, ...], rivals: Sequence[str], cases: Sequence[Case]
) -> list[Exam]:
    pool = _pool(folder, dataset, names)
    blend = cast(Blend, pool[BLEND])
    return [
        Exam(
            case,
            describe(dataset, case.request, hour=number % 24),
            blend.sheet(case.request),
            {
                name: pool[name].rank(case.request, DEPTH)
                for name in rivals
                if pool[name].can_answer(case.request)
            },
        )
        for number, case in enumerate(cases)
    ]
