"""Ties what is on screen to the click log."""

from sidecite.engine.clicks.log import ClickLog
from sidecite.engine.clicks.store import Action
from sidecite.engine.records import Answer


class Trail:
    """One list's entries in the log.

    A list is refreshed after every save and decision. A suggestion that stays on it is still one
    impression, and what is done with it counts for the request that first showed it.
    """

    def __init__(self, log: ClickLog) -> None:
        self._log = log
        self._answer: Answer | None = None
        self._request = ""
        self._seen: dict[str, str] = {}  # item -> request

    def follow(self, answer: Answer, *, same_question: bool) -> bool:
        """Note the answer now on screen, and say whether it was logged as a new request."""
        before, self._answer = self._answer, answer
        if not (same_question and before and before.choice == answer.choice):
            self._seen = {}
        elif _ids(before) == _ids(answer):
            return False
        if is_new := any(item not in self._seen for item in _ids(answer)):
            self._request = self._log.record(answer)
        return is_new

    def shown(self, row: int) -> None:
        if self._answer and (item := self._answer.suggestions[row].id) not in self._seen:
            self._seen[item] = self._request
            self._log.shown(self._request, item, row + 1)

    def click(self, item: str) -> "Click":
        return Click(self._log, self._seen.get(item), item)


class Click:
    """Logs what becomes of one suggestion, however long that takes. Search results are not logged."""

    def __init__(self, log: ClickLog, request: str | None, item: str) -> None:
        self._log = log
        self._request = request
        self._item = item

    def did(self, action: Action) -> None:
        if self._request:
            self._log.acted(self._request, self._item, action)

    def undid(self, action: Action) -> None:
        if self._request:
            self._log.undone(self._request, self._item, action)


def _ids(answer: Answer) -> list[str]:
    return [suggestion.id for suggestion in answer.suggestions]
