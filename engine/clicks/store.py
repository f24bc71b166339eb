"""The click log's SQLite file. It never holds the text of a query or the path of a file."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from enum import StrEnum
from functools import cache
from pathlib import Path

from sidecite.engine.database import open_database, storage_errors
from sidecite.engine.errors import StorageError
from sidecite.engine.home import home

# Times are milliseconds since 1970. An impression is known by its request's `uid` and its `number`, on
# every computer, which is what lets exports be pooled without counting anything twice.
MIGRATIONS = [
    """
    CREATE TABLE requests (
        id INTEGER PRIMARY KEY,
        uid TEXT NOT NULL UNIQUE,
        time INTEGER NOT NULL,
        collection TEXT NOT NULL,
        task TEXT NOT NULL,
        algorithm TEXT NOT NULL,
        arm TEXT NOT NULL,
        probability REAL NOT NULL,
        latency_ms REAL NOT NULL,
        features TEXT NOT NULL
    );
    CREATE INDEX requests_by_time ON requests (time);
    CREATE TABLE impressions (
        request INTEGER NOT NULL REFERENCES requests,
        number INTEGER NOT NULL,
        rank INTEGER NOT NULL,
        item TEXT NOT NULL,
        name TEXT NOT NULL,
        actions INTEGER NOT NULL,
        changed INTEGER NOT NULL,
        PRIMARY KEY (request, number)
    ) WITHOUT ROWID
    """
]
# CROSS JOIN makes SQLite walk the requests first, in the order of their index, so that it never sorts.
JOINED = "requests CROSS JOIN impressions ON request = id"


class Action(StrEnum):
    """What a user did with a suggestion. The order is stored, so new members go at the end."""

    OPENED = "opened"
    COPIED = "copied"
    ADDED = "added"
    ACCEPTED = "accepted"
    REJECTED = "rejected"
    DISMISSED = "dismissed"


BITS = {action: 1 << position for position, action in enumerate(Action)}
CLICKS = frozenset({Action.OPENED, Action.COPIED, Action.ADDED, Action.ACCEPTED})
CLICK_BITS = sum(BITS[action] for action in CLICKS)


@cache
def actions_in(bits: int) -> frozenset[Action]:
    return frozenset(action for action, bit in BITS.items() if bits & bit)


def log_path() -> Path:
    return home() / "clicks.sqlite"


@contextmanager
def writing(path: Path) -> Iterator[sqlite3.Connection]:
    """The log, created if need be. What the block changes is kept whole or not at all."""
    # The wait is long enough for another copy of the program to finish a large import.
    with storage_errors(path), closing(open_database(path, MIGRATIONS, timeout=60)) as database, database:
        yield database


@contextmanager
def reading() -> Iterator[sqlite3.Connection]:
    """The log as it is now, or an empty one where there is none: looking creates no file."""
    path = log_path()
    with storage_errors(path), closing(open_database(path, MIGRATIONS) if path.exists() else _empty()) as log:
        log.execute("BEGIN")
        yield log


def _empty() -> sqlite3.Connection:
    database = sqlite3.connect(":memory:", check_same_thread=False)
    database.executescript(";".join(MIGRATIONS))
    return database


def erase_clicks() -> None:
    """Empty the log, imported clicks included, and leave no trace of it in the file."""
    path = log_path()
    if not path.exists():
        return
    try:
        with writing(path) as database:
            database.executescript(
                "BEGIN IMMEDIATE; DELETE FROM impressions; DELETE FROM requests; COMMIT;"
                "VACUUM; PRAGMA wal_checkpoint(TRUNCATE)"
            )
    except StorageError as error:
        if getattr(error.__cause__, "sqlite_errorname", "") not in ("SQLITE_CORRUPT", "SQLITE_NOTADB"):
            raise
        _remove_damaged(path)


def _remove_damaged(path: Path) -> None:
    try:
        for suffix in ("-wal", "-shm", ""):
            Path(f"{path}{suffix}").unlink(missing_ok=True)
    except OSError as error:
        raise StorageError(f"Cannot remove {path}: {error.strerror}.") from error
