"""Carries an indexer's decisions to the click log."""

from sidecite.engine.clicks import Action, Click, ClickLog, Trail
from sidecite.engine.labelling.decisions import Decision
from sidecite.engine.records import Answer


class Feedback:
    def __init__(self, log: ClickLog) -> None:
        self._trail = Trail(log)
        self._record = ""
        self._rows: dict[tuple[str, str], int] = {}  # by record and concept
        self._acts: dict[tuple[str, str, Action], Click] = {}

    def offered(self, record: str, answer: Answer) -> None:
        """Note the list that is now on screen."""
        self._trail.follow(answer, same_question=record == self._record)
        self._record = record
        self._rows = {(record, item.id): row for row, item in enumerate(answer.suggestions)}

    def seen(self, record: str, concept_id: str) -> None:
        if (record, concept_id) in self._rows:
            self._trail.shown(self._rows[record, concept_id])

    def changed(self, record: str, before: Decision, after: Decision) -> None:
        """Log what was done to the suggestions on screen, and take back what was undone."""
        for concept_id, action in _actions(after) - _actions(before):
            if (record, concept_id) in self._rows:
                self.seen(record, concept_id)
                click = self._acts[record, concept_id, action] = self._trail.click(concept_id)
                click.did(action)
        for concept_id, action in _actions(before) - _actions(after):
            if undone := self._acts.pop((record, concept_id, action), None):
                undone.undid(action)


def _actions(decision: Decision) -> set[tuple[str, Action]]:
    accepted = {(added.id, Action.ACCEPTED) for added in decision.added}
    return accepted | {(concept_id, Action.REJECTED) for concept_id in decision.rejected}
