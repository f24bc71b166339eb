"""Suggestions that the author has turned down, kept for each paper."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

import msgspec

from sidecite.engine.database import open_database, storage_errors
from sidecite.engine.home import home
from sidecite.engine.records import Suggestion

MIGRATIONS = [
    """CREATE TABLE dismissals (
        paper TEXT NOT NULL, topic TEXT NOT NULL, item TEXT NOT NULL, suggestion TEXT NOT NULL,
        UNIQUE (paper, topic, item)
    )"""
]


class Dismissals:
    """One paper's dismissals on one topic: its works, or the labels of one work.

    The whole work is kept, so that it stays dismissed in a collection that gives it another id.
    """

    def __init__(self, paper: str, topic: str) -> None:
        # A file's name need not be valid Unicode.
        self._scope = (paper.encode(errors="backslashreplace").decode(), topic)
        self._path = home() / "dismissals.sqlite"

    def add(self, suggestion: Suggestion) -> None:
        kept = Suggestion(suggestion.id, 0.0, suggestion.name, suggestion.work)
        with self._store() as store:
            values = (*self._scope, kept.id, msgspec.json.encode(kept).decode())
            store.execute("INSERT OR REPLACE INTO dismissals VALUES (?, ?, ?, ?)", values)

    def remove(self, item: str) -> None:
        """Undo the dismissal of the suggestion with this id."""
        with self._store() as store:
            store.execute(
                "DELETE FROM dismissals WHERE paper = ? AND topic = ? AND item = ?", (*self._scope, item)
            )

    def all(self) -> list[Suggestion]:
        """Newest first."""
        if not self._path.is_file():
            return []
        with self._store() as store:
            rows = store.execute(
                "SELECT suggestion FROM dismissals WHERE paper = ? AND topic = ? ORDER BY rowid DESC",
                self._scope,
            )
            return [msgspec.json.decode(text, type=Suggestion) for (text,) in rows]

    @contextmanager
    def _store(self) -> Iterator[sqlite3.Connection]:
        with storage_errors(self._path), closing(open_database(self._path, MIGRATIONS)) as store, store:
            yield store
