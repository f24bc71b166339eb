"""Recording what was shown and what was done with it, without ever holding up the caller."""

import atexit
import math
import os
import threading
import time
from collections import deque
from contextlib import suppress
from typing import ClassVar

import msgspec

from sidecite.engine.clicks.store import BITS, Action, erase_clicks, log_path, writing
from sidecite.engine.errors import StorageError
from sidecite.engine.records import Answer
from sidecite.engine.settings import Section

NOTICE = (
    "Sidecite logs which suggestions you see and use, to learn which algorithm suits you. "
    "The log stays on this computer and holds none of your draft's text."
)
ANSWERS_REMEMBERED = 500
LONGEST_BACKLOG = 50_000
LONGEST_DELAY_MS = 3_600_000  # between seeing a suggestion in one run and acting on it in another

_REQUEST = "INSERT OR IGNORE INTO requests VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
_SHOWN = """
    INSERT INTO impressions
    SELECT id, 1 + (SELECT count(*) FROM impressions WHERE request = id), :rank, :item, :name, 0, :now
    FROM requests
    WHERE uid = :uid AND NOT EXISTS (SELECT 1 FROM impressions WHERE request = id AND item = :item)
"""
# `changed` always rises, so of two exports of one impression the later can be told.
_ACTED = """
    UPDATE impressions SET actions = actions & ~:clear | :set, changed = max(changed + 1, :now)
    WHERE request = (SELECT id FROM requests WHERE uid = :uid) AND item = :item
"""
_ACTED_LATER = """
    UPDATE impressions SET actions = actions | :set, changed = max(changed + 1, :now)
    WHERE item = :item AND request = (
        SELECT id FROM requests JOIN impressions ON request = id
        WHERE time > :since AND collection = :collection AND item = :item ORDER BY time DESC LIMIT 1
    )
"""

_Values = tuple[object, ...] | dict[str, object]
_Statement = tuple[str, _Values]


class ClickSettings(Section):
    name: ClassVar[str] = "clicks"

    enabled: bool = True
    notice_seen: bool = False


def switch_logging(enabled: bool) -> str:
    """Switch the log on or off for every running copy, and say so."""
    msgspec.structs.replace(ClickSettings.load(), enabled=enabled).save()
    return (
        "The click log is on." if enabled else "The click log is off; what it holds stays until you erase it."
    )


def unseen_notice() -> str:
    """The notice the first time that it is asked for while the log is on, and otherwise nothing."""
    settings = ClickSettings.load()
    if settings.notice_seen or not settings.enabled:
        return ""
    msgspec.structs.replace(settings, notice_seen=True).save()
    return NOTICE


class ClickLog:
    """Any thread may call it. Logging never raises and never waits for the database.

    What cannot be written is kept and tried again with the next event; `problem` says why meanwhile.
    """

    def __init__(self) -> None:
        self.problem = ""
        self._path = log_path()
        self._offered: dict[str, dict[str, tuple[int, str]]] = {}  # request -> item -> rank and name
        self._backlog: deque[_Statement] = deque(maxlen=LONGEST_BACKLOG)
        self._lock = threading.Lock()
        self._writer: threading.Thread | None = None
        atexit.register(self.flush, 2.0)

    def record(self, answer: Answer) -> str:
        """Log a request, and return the id by which the other methods know it."""
        request = f"r{os.urandom(12).hex()}"  # The letter keeps a spreadsheet from reading it as a number.
        with self._lock:
            self._offered[request] = {
                suggestion.id: (rank, suggestion.name)
                for rank, suggestion in enumerate(answer.suggestions, 1)
            }
            if len(self._offered) > ANSWERS_REMEMBERED:
                del self._offered[next(iter(self._offered))]
        features = {name: float(value) for name, value in answer.features.items() if math.isfinite(value)}
        choice = answer.choice
        asked = (request, _now(), answer.collection, str(answer.task))
        chosen = (choice.algorithm, choice.arm, float(choice.probability), round(float(answer.latency_ms), 3))
        self._submit(_REQUEST, (*asked, *chosen, msgspec.json.encode(features).decode()))
        return request

    def shown(self, request: str, item: str, rank: int) -> None:
        """A suggestion was visible, at a rank that counts from 1. Only the first time counts."""
        _, name = self._offered.get(request, {}).get(item, (0, ""))
        self._submit(_SHOWN, {"uid": request, "item": item, "rank": int(rank), "name": name, "now": _now()})

    def acted(self, request: str, item: str, action: Action) -> None:
        """The user did something with a suggestion, and so must have seen it."""
        if offered := self._offered.get(request, {}).get(item):
            self.shown(request, item, offered[0])
        self._submit(_ACTED, {"uid": request, "item": item, "clear": 0, "set": BITS[action], "now": _now()})

    def acted_later(self, collection: str, item: str, action: Action) -> None:
        """The user did something with an item, which counts if an earlier run has just suggested it."""
        now = _now()
        when = {"now": now, "since": now - LONGEST_DELAY_MS}
        self._submit(_ACTED_LATER, {"collection": collection, "item": item, "set": BITS[action], **when})

    def undone(self, request: str, item: str, action: Action) -> None:
        """The user took an action back."""
        self._submit(_ACTED, {"uid": request, "item": item, "clear": BITS[action], "set": 0, "now": _now()})

    def flush(self, timeout: float = 10.0) -> bool:
        """Wait until all that was logged is on disk, and say whether it is."""
        if writer := self._wake_writer():
            writer.join(timeout)
        return not self._backlog and self._writer is None

    def erase(self) -> None:
        """Erase the log, along with the events that are still waiting to be written."""
        self.flush()
        self._backlog.clear()
        erase_clicks()
        self.problem = ""

    def _submit(self, sql: str, values: _Values) -> None:
        try:
            if not ClickSettings.load().enabled:
                return
        except StorageError as error:  # The user may have said no, so log nothing.
            self.problem = str(error)
            return
        self._backlog.append((sql, values))
        self._wake_writer()

    def _wake_writer(self) -> threading.Thread | None:
        with self._lock:
            if self._backlog and self._writer is None:
                self._writer = threading.Thread(target=self._write_backlog, name="click log", daemon=True)
                self._writer.start()
            return self._writer

    def _write_backlog(self) -> None:
        while batch := self._take_batch():
            try:
                self._write(batch)
            except (StorageError, OSError) as error:
                with self._lock:
                    self.problem = str(error)
                    self._backlog.extendleft(reversed(batch))
                    self._writer = None
                return
            self.problem = ""

    def _take_batch(self) -> list[_Statement]:
        """All that is waiting. Finding nothing retires the writer."""
        with self._lock:
            batch = [self._backlog.popleft() for _ in range(len(self._backlog))]
            if not batch:
                self._writer = None
            return batch

    def _write(self, batch: list[_Statement]) -> None:
        with writing(self._path) as database:
            for statement in batch:
                with suppress(UnicodeEncodeError):  # Half a surrogate pair costs only its own event.
                    database.execute(*statement)


def _now() -> int:
    return time.time_ns() // 1_000_000
