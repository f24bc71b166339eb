"""Answers one request from one collection: choose an algorithm, rank, calibrate, explain."""

import time
from collections.abc import Iterable
from typing import cast

from sidecite.engine.arrays import Array
from sidecite.engine.collection import Collection
from sidecite.engine.errors import InputError
from sidecite.engine.models.blend import Blend
from sidecite.engine.models.blend.evidence import Views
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
        if gate and not (
            query.title.strip() or query.abstract.strip() or query.references or query.subjects or query.work
        ):
            raise InputError(
                "The query is empty; give a title, an abstract, or something that is already known."
            )
        if not self.algorithms(task):
            return self._nothing(task, algorithm, "has no subject labels")
        request = collection.request(task, query)
        if gate and not collection.covers(task, query, request):
            return self._nothing(task, algorithm, "does not cover this field")
        features = describe(collection.dataset(task), request, time.localtime().tm_hour)
        choice = self._choose(task, request, features, gate) if algorithm == AUTO else Choice(algorithm)

        unwanted = set(collection.numbers(task, tuple(exclude)))
        if task == Task.SUBJECTS:
            unwanted.update(collection.vocabulary.deprecated)
        items, scores = collection.algorithm(task, choice.algorithm).rank(request, limit + len(unwanted))
        calibration = self._calibrations[task].get(choice.algorithm)
        chances = probabilities(scores, len(request.known), calibration)
        kept = [place for place, item in enumerate(items.tolist()) if item not in unwanted][:limit]
        language = language or collection.summary.language
        suggestions = self._suggestions(
            task, request, items[kept], chances[kept], calibration is not None, explain, language
        )
        note = (
            ""
            if suggestions
            else f"The {choice.algorithm} algorithm finds nothing to suggest from what is known."
        )
        elapsed = 1000 * (time.perf_counter() - started)
        return Answer(task, collection.name, choice, suggestions, True, note, features, elapsed)

    def _nothing(self, task: Task, algorithm: str, because: str) -> Answer:
        name = self.collection.name
        return Answer(
            task,
            name,
            Choice(algorithm),
            covered=False,
            note=f"Not covered: the collection {name!r} {because}.",
        )

    def _views(self, task: Task) -> Views:
        return cast(Blend, self.collection.algorithm(task, BLEND)).views

    def _choose(self, task: Task, request: Request, features: dict[str, float], live: bool) -> Choice:
        names = rivals(task, self.algorithms(task))
        available = [name for name in names if self.collection.algorithm(task, name).can_answer(request)]
        experiment = live and SelectionSettings.load().experiment
        return self._selectors[task].choose(features, available or [BLEND], experiment)

    def _suggestions(
        self,
        task: Task,
        request: Request,
        items: Array,
        chances: Array,
        calibrated: bool,
        explain: bool,
        language: str,
    ) -> tuple[Suggestion, ...]:
        collection, (strong, fair) = self.collection, _STRENGTHS[task]
        explainer = (
            Explainer(collection, self._views(task), request, items, language)
            if explain and len(items)
            else None
        )
        suggestions = []
        for item, chance in zip(items.tolist(), chances.tolist(), strict=True):
            strength = (
                ""
                if not calibrated
                else "strong"
                if chance >= strong
                else "fair"
                if chance >= fair
                else "weak"
            )
            if task == Task.SUBJECTS:
                concept = collection.vocabulary[item]
                reasons = explainer.of_concept(item, concept) if explainer else Reasons()
                suggestions.append(
                    Suggestion(concept.id, chance, concept.label(language), None, *reasons, strength)
                )
            else:
                work = collection.works[item]
                reasons = explainer.of_work(item, work) if explainer else Reasons()
                suggestions.append(Suggestion(work.id, chance, work.name, work, *reasons, strength))
        return tuple(suggestions)
