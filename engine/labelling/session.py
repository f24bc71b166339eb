"""An indexer's work on one batch: the queue, and every decision that can be made in it."""

from collections import Counter
from collections.abc import Iterable
from datetime import date
from pathlib import Path

from filelock import FileLock, Timeout
from msgspec.structs import replace

from sidecite.engine.clicks import ClickLog
from sidecite.engine.errors import InputError, StorageError
from sidecite.engine.formats.fields import numbered
from sidecite.engine.labelling.assistant import Advice, Assistant
from sidecite.engine.labelling.batches import read_pieces
from sidecite.engine.labelling.decisions import UNDECIDED, Added, Decision, State
from sidecite.engine.labelling.feedback import Feedback
from sidecite.engine.labelling.guidelines import Hint, hints
from sidecite.engine.labelling.items import Item, digest, with_items
from sidecite.engine.labelling.store import BatchStore, Finished, finished_records, store_path
from sidecite.engine.labelling.terms import Assigned, subjects_of
from sidecite.engine.progress import SILENT, Progress
from sidecite.engine.records import Concept, Query, Work

MOST_RECORDS = 200_000


class Session:
    """Decisions apply to the record at `position`, an index into `items`, and are stored before they return.

    Only one session at a time may change a batch. One that is `read_only` serves to export it meanwhile.
    """

    def __init__(
        self,
        path: Path,
        assistant: Assistant,
        clicks: ClickLog,
        progress: Progress = SILENT,
        *,
        read_only: bool = False,
    ) -> None:
        self.path = path
        self.assistant = assistant
        self.terms = assistant.terms
        self.feedback = Feedback(clicks)
        self.problems: list[str] = []
        self.items = _read_items(path, self.problems, progress)
        self._positions = {item.key: position for position, item in enumerate(self.items)}
        collection = assistant.collection.name
        self._store = BatchStore(path, digest("".join(self._positions)), collection)
        self._lock = FileLock(store_path().with_name(f"{self._store.number}.lock"), thread_local=False)
        try:
            if not read_only:
                self._claim()
            self.decisions = {k: d for k, d in self._store.decisions().items() if k in self._positions}
            if not read_only:
                self._store.identify({k: self.items[self._positions[k]].work.id for k in self.decisions})
            self._recall(finished_records(collection))
        except BaseException:
            self.close()
            raise
        self.position = self._positions.get(self._store.place, 0)

    def close(self) -> None:
        self._store.close()
        self._lock.release()

    @property
    def item(self) -> Item:
        return self.items[self.position]

    @property
    def decision(self) -> Decision:
        return self.decision_at(self.position)

    def decision_at(self, position: int) -> Decision:
        return self.decisions.get(self.items[position].key, UNDECIDED)

    def count(self, state: State) -> int:
        if state is State.OPEN:
            return len(self.items) - self.count(State.FINISHED) - self.count(State.SKIPPED)
        return sum(decision.state is state for decision in self.decisions.values())

    def text(self, position: int) -> tuple[str, str]:
        """A record's title and summary, as edited."""
        work = self.items[position].work
        return self.decision_at(position).text or (work.title, work.abstract)

    def labels(self) -> list[Assigned]:
        return self.terms.assigned(self.item.headings, self.decision)

    def hints(self) -> list[Hint]:
        return hints([label.concept for label in self.labels() if label.concept], self.terms)

    def advise(self, position: int, limit: int = 10) -> Advice:
        """Suggestions for a record. Like `certainty`, it may be called from another thread."""
        return self.assistant.advise(self._query(position), self.decision_at(position).rejected, limit)

    def certainty(self, position: int) -> float:
        """The confidence of the best suggestion for a record."""
        answer, _ = self.assistant.suggest(self._query(position), self.decision_at(position).rejected, 1)
        return answer.suggestions[0].score if answer.suggestions else 0.0

    def go_to(self, position: int) -> None:
        self._store.move(self.items[position].key)
        self.position = position

    def add(self, concept_id: str, confidence: float | None = None, *, calibrated: bool = True) -> None:
        """Assign a concept: a suggestion with its confidence, or without one the indexer's own find."""
        self._decide(self._with(self.decision, self.terms.current([concept_id]), confidence, calibrated))

    def remove(self, label: Assigned) -> None:
        self._decide(_without(self.decision, [label]))

    def reject(self, concept_id: str) -> None:
        self._decide(replace(self.decision, rejected=(*self.decision.rejected, concept_id)))

    def follow(self, hint: Hint) -> None:
        """Make the exchange that a hint proposes, as one step."""
        old = [label for label in self.labels() if label.concept in hint.old]
        self._decide(self._with(_without(self.decision, old), hint.new))

    def edit(self, title: str, summary: str) -> None:
        work = self.item.work
        text = (" ".join(title.split()), summary.strip())
        self._decide(replace(self.decision, text=None if text == (work.title, work.abstract) else text))

    def mark(self, state: State, then: int) -> None:
        """Set the record's state and go on to the record at `then`, as one step."""
        if state is self.decision.state:
            self.go_to(then)
        else:
            self._decide(replace(self.decision, state=state), then)

    def undo(self) -> bool:
        """Take back the batch's last step and go to its record, if there is one."""
        for step, key, decision in self._store.history():
            if key in self._positions:
                position = self._positions[key]
                finished = self._finished(self.items[position], decision)
                self._store.restore(step, key, decision, finished)
                self.position = position
                self._apply(decision, finished)
                return True
        return False

    def _with(
        self,
        decision: Decision,
        concepts: Iterable[Concept],
        confidence: float | None = None,
        calibrated: bool = True,
    ) -> Decision:
        for concept in concepts:
            if concept.id in subjects_of(self.terms.assigned(self.item.headings, decision)):
                continue
            # A heading that was removed comes back as it was, subdivisions and all.
            removed = tuple(heading for heading in decision.removed if self.terms.resolve(heading) != concept)
            new = Added(
                concept.id, self.terms.label(concept), date.today().isoformat(), confidence, calibrated
            )
            decision = replace(
                decision,
                added=(*decision.added, new) if removed == decision.removed else decision.added,
                removed=removed,
                rejected=tuple(other for other in decision.rejected if other != concept.id),
            )
        return decision

    def _decide(self, decision: Decision, then: int | None = None) -> None:
        if decision != self.decision:
            position = self.position if then is None else then
            finished = self._finished(self.item, decision)
            self._store.save(self.item.key, decision, finished, self.items[position].key)
            self._apply(decision, finished)
            self.position = position

    def _apply(self, decision: Decision, finished: Finished | None) -> None:
        self.feedback.changed(self.item.key, self.decision, decision)
        if self.decision.state is State.FINISHED:
            self.assistant.forget(self.item.work.id)
        if finished:
            self.assistant.learn(finished.work)
        self.decisions[self.item.key] = decision

    def _finished(self, item: Item, decision: Decision) -> Finished | None:
        if decision.state is not State.FINISHED:
            return None
        work = replace(item.decided(decision, self.terms), references=())
        labels = {
            concept.id: self.terms.label(concept) for concept in self.terms.vocabulary.known(work.subjects)
        }
        return Finished(work, labels) if labels else None

    def _query(self, position: int) -> Query:
        item, decision = self.items[position], self.decision_at(position)
        query = item.query(decision, self.terms)
        return replace(query, id=item.work.id) if decision.state is State.FINISHED else query

    def _recall(self, records: Iterable[Work | Concept]) -> None:
        for record in records:
            if isinstance(record, Work):
                self.assistant.learn(record)

    def _claim(self) -> None:
        try:
            self._lock.acquire(timeout=0)
        except Timeout as error:
            raise InputError(f"{self.path} is being labelled in another window; close that first.") from error
        except OSError as error:
            raise StorageError(f"Cannot write to {store_path().parent}: {error.strerror}.") from error


def _without(decision: Decision, labels: list[Assigned]) -> Decision:
    origins = [label.origin for label in labels]
    ids = {origin.id for origin in origins if isinstance(origin, Added)}
    return replace(
        decision,
        added=tuple(added for added in decision.added if added.id not in ids),
        removed=(*decision.removed, *(origin for origin in origins if not isinstance(origin, Added))),
    )


def _read_items(path: Path, problems: list[str], progress: Progress) -> list[Item]:
    """Each has an id of its own, or finishing one record would replace a namesake."""
    items = []
    uses: Counter[str] = Counter()
    for _, item in with_items(read_pieces(path, progress), path, problems):
        if item:
            items.append(item._replace(work=replace(item.work, id=numbered(item.work.id, uses))))
        if len(items) > MOST_RECORDS:
            raise InputError(
                f"{path} has more than the {MOST_RECORDS:,} records that a queue holds; split it."
            )
    return items
