"""Trains everything for the tasks that share one dataset."""

from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from sidecite.engine.arrays import Arrays, save_arrays
from sidecite.engine.models.algorithm import Training
from sidecite.engine.models.blend.lessons import Lesson
from sidecite.engine.models.dataset import Dataset
from sidecite.engine.models.registry import algorithm_class
from sidecite.engine.records import Task
from sidecite.engine.training import study
from sidecite.engine.training.cases import Case, Cutter, Describe
from sidecite.engine.training.folds import Fold, make_folds
from sidecite.engine.training.plan import rivals
from sidecite.engine.workers import Workers

_LESSONS = {Task.CITATIONS: 8000, Task.RELATED: 2500, Task.SUBJECTS: 10_000}
_EXAMS = {Task.CITATIONS: 700, Task.RELATED: 500, Task.SUBJECTS: 1200}
_EXAM_SHARE = 0.12
_CASES_PER_JOB = 500


@dataclass
class Coursework:
    """One task's jobs, which may still be running."""

    lessons: list[Future[list[Lesson]]] = field(default_factory=list)
    exams: list[Future[list[study.Exam]]] = field(default_factory=list)


class Trainer:
    """Fits the models fold by fold, each going on from the last, while other processes study each fold."""

    def __init__(
        self,
        dataset: Dataset,
        describe: Describe,
        plan: dict[Task, tuple[str, ...]],
        training: Training,
        workers: Workers,
    ) -> None:
        self._dataset, self._describe, self._plan = dataset, describe, plan
        self._training, self._workers = training, workers
        self._names = plan[dataset.task]
        self._rng = np.random.default_rng(training.seed)
        self.weights: dict[str, Arrays] = {}
        self.coursework = {task: Coursework() for task in plan}

    def run(self, scratch: Path) -> None:
        folds = make_folds(self._dataset, self._rng)
        for number, fold in enumerate(folds):
            self._study(fold, scratch / str(number), share=1 / len(folds))
        self._fit(self._dataset)

    def _fit(self, dataset: Dataset) -> None:
        for name in self._names:
            training = replace(self._training, start=self.weights.get(name) or None)
            self.weights[name] = algorithm_class(name).fit(dataset, training)

    def _study(self, fold: Fold, folder: Path, share: float) -> None:
        part, start = self._dataset.without(fold.hidden), self._workers.start
        indexing = start(study.write_indexes, folder, part, self._names)
        self._fit(part)
        self._workers.finish("Indexing", [indexing])
        for name, weights in self.weights.items():
            save_arrays(folder / "weights" / name, weights)
        examined, taught = np.split(self._rng.permutation(fold.asked), [round(_EXAM_SHARE * len(fold.asked))])
        for task, names in self._plan.items():
            dataset, work = replace(part, task=task), self.coursework[task]
            cutter = Cutter(self._dataset, dataset, self._describe, self._rng)
            for cases in _batches(cutter.cases(taught, round(share * _LESSONS[task]))):
                self._training.progress.report("Simulating requests")
                work.lessons.append(start(study.prepare_lessons, folder, dataset, self._names, cases))
            for cases in _batches(cutter.cases(examined, round(share * _EXAMS[task]))):
                others = rivals(task, names)[1:]
                work.exams.append(start(study.sit_exams, folder, dataset, self._names, others, cases))


def _batches(cases: list[Case]) -> list[list[Case]]:
    return [cases[start : start + _CASES_PER_JOB] for start in range(0, len(cases), _CASES_PER_JOB)]
