"""From a task's lessons and exams to its ranker, calibration, meta-learner and measured quality."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sidecite.engine.arrays import Array, Arrays, prefixed
from sidecite.engine.matrices import best
from sidecite.engine.models.algorithm import Ranking, Training
from sidecite.engine.models.blend.learning import fit_ranker
from sidecite.engine.models.blend.lessons import Lesson
from sidecite.engine.models.blend.ranker import Ranker
from sidecite.engine.models.calibration import fit_calibration, probabilities
from sidecite.engine.models.registry import BLEND
from sidecite.engine.records import Task
from sidecite.engine.selection import Trials, fit_selector
from sidecite.engine.training.quality import Quality, Threshold, by_threshold, measure, reward
from sidecite.engine.training.study import DEPTH, Exam


class Graded(NamedTuple):
    weights: dict[str, Arrays]
    quality: Quality | None


def grade(
    task: Task, rivals: tuple[str, ...], lessons: Sequence[Lesson], exams: Sequence[Exam], training: Training
) -> Graded:
    weights = fit_ranker(lessons, training)
    ranker = Ranker(weights, task)
    for exam in exams:
        odds = ranker.odds(exam.sheet)
        order = best(odds, DEPTH)
        exam.rankings[BLEND] = Ranking(exam.sheet.items[order], odds[order])
    training.progress.report("Calibrating")
    calibration = {name: found for name in rivals if (found := _calibrate(exams, name)) is not None}
    # Cases from one record are alike, and would make a chance lead look sure to the meta-learner.
    apart = list({exam.case.source: exam for exam in exams}.values())
    rewards = [[_reward(exam, name) for name in rivals] for exam in apart]
    trials = Trials(rivals, [exam.features for exam in apart], np.array(rewards).reshape(-1, len(rivals)))
    quality = None
    if exams:
        thresholds = _thresholds(exams, calibration.get(BLEND)) if task == Task.SUBJECTS else ()
        quality = measure([(_hits(exam, BLEND), len(exam.case.relevant)) for exam in exams], thresholds)
    learned = {
        BLEND: prefixed("ranker", weights),
        "calibration": calibration,
        "selector": fit_selector(trials),
    }
    return Graded(learned, quality)


def _hits(exam: Exam, name: str) -> Array:
    return np.isin(exam.rankings[name].items, exam.case.relevant)


def _reward(exam: Exam, name: str) -> float:
    return reward(_hits(exam, name), len(exam.case.relevant)) if name in exam.rankings else np.nan


def _calibrate(exams: Sequence[Exam], name: str) -> Array | None:
    answered = (exam for exam in exams if name in exam.rankings)
    return fit_calibration(
        [(exam.rankings[name].scores, len(exam.case.request.known), _hits(exam, name)) for exam in answered]
    )


def _thresholds(exams: Sequence[Exam], calibration: Array | None) -> tuple[Threshold, ...]:
    blank = [exam for exam in exams if not len(exam.case.request.known)]
    if not blank:
        return ()
    return by_threshold(
        np.concatenate([probabilities(exam.rankings[BLEND].scores, 0, calibration) for exam in blank]),
        np.concatenate([_hits(exam, BLEND) for exam in blank]),
        sum(len(exam.case.relevant) for exam in blank),
    )
