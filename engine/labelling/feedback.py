"""Carries an indexer's decisions to the click log."""

from sidecite.engine.clicks import Action, ClickLog
from sidecite.engine.labelling.decisions import Decision
from sidecite.engine.records import Answer


class Feedback:
    def __init__(self, log: ClickLog) -> None:
        self._log = log
        self._offers: dict[tuple[str, str], tuple[str, int]] = {}  # request and rank, by record and concept
        self._acts: dict[tuple[str, str, Action], str] = {}

    def offered(self, record: str, answer: Answer) -> None:
        """Note the list that is now on screen."""
        request = self._log.record(answer)
        self._offers = {(record, item.id): (request, rank) for rank, item in enumerate(answer.suggestions, 1)}

    def seen(self, record: str, concept_id: str) -> None:
        if offer := self._offers.get((record, concept_id)):
            self._log.shown(offer[0], concept_id, offer[1])

    def changed(self, record: str, before: Decision, after: Decision) -> None:
        """Log what was done to the suggestions on screen, and take back what was undone."""
        for concept_id, action in _actions(after) - _actions(before):
            if offer := self._offers.get((record, concept_id)):
                self.seen(record, concept_id)
                self._log.acted(offer[0], concept_id, action)
                self._acts[record, concept_id, action] = offer[0]
        for concept_id, action in _actions(before) - _actions(after):
            if request := self._acts.pop((record, concept_id, action), None):
                self._log.undone(request, concept_id, action)


def _actions(decision: Decision) -> set[tuple[str, Action]]:
    accepted = {(added.id, Action.ACCEPTED) for added in decision.added}
    return accepted | {(concept_id, Action.REJECTED) for concept_id in decision.rejected}
