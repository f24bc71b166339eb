"""Answers one request from one collection: choose an algorithm, rank, calibrate, explain."""

import time
from collections.abc import Iterable

import numpy as np

from sidecite.engine.collection import Collection
from sidecite.engine.errors import InputError
from sidecite.engine.models.algorithm import Ranking
from sidecite.engine.models.calibration import probabilities
from sidecite.engine.models.dataset import Request
from sidecite.engine.models.registry import AUTO, BLEND, check_algorithm
from sidecite.engine.reasons import Explainer, Reasons
from sidecite.engine.records import Answer, Choice, Query, Suggestion, Task
from sidecite.engine.selection import SelectionSettings, Selector, describe
from sidecite.engine.training.plan import rivals

# The probabilities from which a suggestion is strong, and fair. A paper chooses among far more works than
# an indexer does among labels, so a work with one chance in seven is well worth a look.
_STRENGTHS = {Task.CITATIONS: (0.15, 0.04), Task.RELATED: (0.3, 0.1), Task.SUBJECTS: (0.5, 0.2)}
_EMPTY = "The query is empty; give a title, an abstract, or something that is already known."


class Recommender:
    """Safe to call from any thread. It logs nothing: front ends know what was really shown."""

    def __init__(self, collection: Collection) -> None:
        self.collection = collection
        self._selectors = {
            task: Selector(collection.name, task, collection.arrays(task, "selector"))
            for task in collection.summary.algorithms
        }
        self._calibrations = {task: collection.arrays(task, "calibration") for task in Task}

    def algorithms(self, task: Task) -> tuple[str, ...]:
        return self.collection.algorithms(task)

    def suggest(
        self,
        task: Task,
        query: Query,
        *,
        algorithm: str = AUTO,
        limit: int = 10,
        exclude: Iterable[str] = (),
        gate: bool = True,
        explain: bool = True,
        language: str = "",
    ) -> Answer:
        """The best items that are neither in the query nor in `exclude`, with labels in `language`.

        With `gate`, a query from outside the collection's field gets no list. Without it, as in evaluation,
        there is always the full ranking, and the online experiment is left out.
        """
        started, collection, task = time.perf_counter(), self.collection, Task(task)
        check_algorithm(algorithm)
        if gate and _is_empty(query):
            raise InputError(_EMPTY)
        if not self.algorithms(task):
            return self._not_covered(task, algorithm, "has no subject labels")
        request = collection.request(task, query)
        if gate and not collection.covers(task, query, request):
            return self._not_covered(task, algorithm, "does not cover this field")
        features = describe(collection.dataset(task), request, time.localtime().tm_hour)
        choice = self._choose(task, request, features, gate) if algorithm == AUTO else Choice(algorithm)
        items, chances = self._rank(task, request, choice.algorithm, limit, exclude)

        language = language or collection.summary.language
        explainer = Explainer(collection, task, request, items, language) if explain and len(items) else None
        calibrated = choice.algorithm in self._calibrations[task]
        suggestions = tuple(
            self._suggestion(task, item, chance, calibrated, explainer, language)
            for item, chance in zip(items.tolist(), chances.tolist(), strict=True)
        )
        note = "" if suggestions else f"The {choice.algorithm} algorithm finds nothing from what is known."
        elapsed = 1000 * (time.perf_counter() - started)
        return Answer(task, collection.name, choice, suggestions, True, note, features, elapsed)

    def _not_covered(self, task: Task, algorithm: str, because: str) -> Answer:
        note = f"Not covered: the collection {self.collection.name!r} {because}."
        return Answer(task, self.collection.name, Choice(algorithm), covered=False, note=note)

    def _choose(self, task: Task, request: Request, features: dict[str, float], live: bool) -> Choice:
        names = rivals(task, self.algorithms(task))
        available = [name for name in names if self.collection.algorithm(task, name).can_answer(request)]
        experiment = live and SelectionSettings.load().experiment
        return self._selectors[task].choose(features, available or [BLEND], experiment)

    def _rank(self, task: Task, request: Request, name: str, limit: int, exclude: Iterable[str]) -> Ranking:
        """Items with their probabilities, which are worked out first so that excluding one moves no other."""
        collection = self.collection
        unwanted = np.array(collection.numbers(task, tuple(exclude)), np.intp)
        items, scores = collection.algorithm(task, name).rank(request, limit + len(unwanted))
        chances = probabilities(scores, len(request.known), self._calibrations[task].get(name))
        kept = np.flatnonzero(np.isin(items, unwanted, invert=True))[:limit]
        return Ranking(items[kept], chances[kept])

    def _suggestion(
        self,
        task: Task,
        item: int,
        chance: float,
        calibrated: bool,
        explainer: Explainer | None,
        language: str,
    ) -> Suggestion:
        strength = _strength(task, chance) if calibrated else ""
        if task == Task.SUBJECTS:
            concept = self.collection.vocabulary[item]
            reasons = explainer.of_concept(item, concept) if explainer else Reasons()
            return Suggestion(concept.id, chance, concept.label(language), None, *reasons, strength)
        work = self.collection.works[item]
        reasons = explainer.of_work(item) if explainer else Reasons()
        return Suggestion(work.id, chance, work.name, work, *reasons, strength)


def _is_empty(query: Query) -> bool:
    return not any(
        (query.title.strip(), query.abstract.strip(), query.references, query.subjects, query.work)
    )


def _strength(task: Task, chance: float) -> str:
    strong, fair = _STRENGTHS[task]
    if chance >= strong:
        return "strong"
    return "fair" if chance >= fair else "weak"
