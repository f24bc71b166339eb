"""Suggestions for one record: the collection's, combined with what the records just finished teach."""

from collections import defaultdict
from collections.abc import Collection as Ids
from collections.abc import Iterable
from threading import Lock
from typing import NamedTuple

from msgspec.structs import replace

from sidecite.engine.collection import Collection
from sidecite.engine.errors import InputError
from sidecite.engine.labelling.settings import LabellingSettings
from sidecite.engine.labelling.terms import Terms
from sidecite.engine.models.registry import AUTO, BLEND
from sidecite.engine.recommender import Recommender
from sidecite.engine.records import Answer, Choice, Query, Suggestion, Task, Work
from sidecite.engine.search import Shelf

SIMILAR_RECORDS = 5
_NEIGHBOURS = 5
_LEAST_LIKENESS = 0.3
_FROM_FINISHED = Choice("finished")


class Advice(NamedTuple):
    answer: Answer
    similar: list[Work]  # labelled records, the most telling first


def _chance_from(likeness: float) -> float:
    """How likely a record is to share a given label of a finished record that is this much like it.

    The curve is steep: on held-out records, a loose likeness added nothing to what the collection knew.
    """
    return 0.7 * likeness**4


class Assistant:
    """It may be asked from any thread."""

    def __init__(self, collection: Collection, settings: LabellingSettings) -> None:
        if not collection.summary.labelled:
            raise InputError(
                f"The collection {collection.name} has no labelled records to learn from; choose another."
            )
        self.collection = collection
        self.terms = Terms(collection.vocabulary, settings, collection.summary.language)
        self._recommender = Recommender(collection)
        self._shelf = Shelf(language=collection.summary.language)
        self._lock = Lock()

    def learn(self, work: Work) -> None:
        """Take a finished record into account, unless the collection has been built with it."""
        built = self.collection.works.get(work.id)
        with self._lock:
            if built is None or set(built.subjects) != set(work.subjects):
                self._shelf.add(work)

    def forget(self, work_id: str) -> None:
        with self._lock:
            self._shelf.remove(work_id)

    def advise(self, query: Query, rejected: Ids[str] = (), limit: int = 10) -> Advice:
        """`query.id` names a finished record that is not to count as its own evidence."""
        answer, neighbours = self.suggest(query, rejected, limit, shown=True)
        weights: defaultdict[str, float] = defaultdict(float)
        for suggestion in answer.suggestions:
            for rank, work_id in enumerate(suggestion.evidence, 1):
                weights[work_id] += suggestion.score / rank
        known = {work.id: work for work in neighbours}
        ranked = sorted(weights, key=weights.__getitem__, reverse=True)[:SIMILAR_RECORDS]
        works = (known.get(work_id) or self.collection.works.get(work_id) for work_id in ranked)
        return Advice(answer, [work for work in works if work])

    def suggest(
        self, query: Query, rejected: Ids[str] = (), limit: int = 10, *, shown: bool = False
    ) -> tuple[Answer, list[Work]]:
        """The answer, and the finished records that had a say in it.

        A list that is not `shown` needs no reasons, and stays out of the meta-learner's experiment.
        """
        if not (query.title.strip() or query.abstract.strip() or query.subjects):
            note = "This record has no text to go by."
            return Answer(Task.SUBJECTS, self.collection.name, Choice(AUTO), covered=False, note=note), []
        exclude = {*rejected, *self.terms.settings.blocked}
        answer = self._recommender.suggest(
            Task.SUBJECTS,
            query,
            limit=limit,
            exclude=exclude,
            explain=shown,
            algorithm=AUTO if shown else BLEND,
            language=self.terms.language,
        )
        with self._lock:
            nearest = self._shelf.similar(query, _NEIGHBOURS, exclude=[query.id]) if len(self._shelf) else []
        neighbours = [
            (similar.work, similar.score) for similar in nearest if similar.score >= _LEAST_LIKENESS
        ]
        if not neighbours:
            return answer, []
        merged = self._merge(answer.suggestions, neighbours, exclude | set(query.subjects))[:limit]
        choice = answer.choice if answer.covered else _FROM_FINISHED
        answer = replace(answer, choice=choice, suggestions=tuple(merged), note="" if merged else answer.note)
        return answer, [work for work, _ in neighbours]

    def _merge(
        self, suggestions: Iterable[Suggestion], neighbours: list[tuple[Work, float]], exclude: set[str]
    ) -> list[Suggestion]:
        """The nearest neighbour with a label is one more independent chance that the label belongs."""
        merged = {suggestion.id: suggestion for suggestion in suggestions}
        done = set(exclude)
        for work, likeness in neighbours:
            for concept in self.terms.current(work.subjects):
                if concept.id not in done:
                    done.add(concept.id)
                    old = merged.get(concept.id, Suggestion(concept.id, 0.0, self.terms.label(concept)))
                    merged[concept.id] = replace(
                        old,
                        score=1 - (1 - old.score) * (1 - _chance_from(likeness)),
                        reasons=(f"You gave it to “{work.name}”", *old.reasons),
                        evidence=(work.id, *old.evidence),
                    )
        return sorted(merged.values(), key=lambda suggestion: -suggestion.score)
