"""SQLite stores with a format version. Migration n takes a store from version n to version n + 1."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

from sidecite.engine.errors import NewerFormatError, StorageError
from sidecite.engine.files import make_folder


@contextmanager
def storage_errors(path: Path) -> Iterator[None]:
    """Turn a full disk, a read-only folder or a damaged file into a `StorageError`."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        raise StorageError(f"Cannot use {path}: {error}.") from error


def refuse_newer(path: Path, version: int, known: int) -> None:
    if version > known:
        raise NewerFormatError(f"{path} was written by a newer Sidecite; upgrade to open it.")


@contextmanager
def overlooking_damage() -> Iterator[None]:
    """Read what is about to be replaced. It may be damaged, but not of a later release."""
    try:
        yield
    except StorageError as error:
        if isinstance(error, NewerFormatError):
            raise


def open_database(path: Path, migrations: Sequence[str], timeout: float = 10.0) -> sqlite3.Connection:
    """Open or create a store that several processes may write. A migration is an SQL script."""
    make_folder(path.parent)
    with storage_errors(path):
        connection = sqlite3.connect(path, timeout=timeout, check_same_thread=False)
        try:
            if _version(connection, path, migrations) < len(migrations):
                _migrate(connection, path, migrations)
            connection.execute("PRAGMA foreign_keys = ON")
        except BaseException:
            connection.close()
            raise
    return connection


def open_read_only(path: Path) -> sqlite3.Connection:
    """Open a finished file that nothing writes to any more."""
    # SQLite refuses a server's name where a URI has it, so a network path goes whole into the URI's path.
    address = f"file:///{quote(path.resolve().as_posix().removeprefix('/'))}?immutable=1"
    with storage_errors(path):
        return sqlite3.connect(address, uri=True, check_same_thread=False)


def _version(connection: sqlite3.Connection, path: Path, migrations: Sequence[str]) -> int:
    version: int = connection.execute("PRAGMA user_version").fetchone()[0]
    refuse_newer(path, version, len(migrations))
    return version


def _migrate(connection: sqlite3.Connection, path: Path, migrations: Sequence[str]) -> None:
    from filelock import FileLock

    # SQLite does not wait for another process when it changes the journal mode.
    with FileLock(f"{path}.lock"):
        connection.execute("PRAGMA journal_mode = WAL")
        for version in range(_version(connection, path, migrations), len(migrations)):
            connection.executescript(
                f"BEGIN IMMEDIATE; {migrations[version]}; PRAGMA user_version = {version + 1}; COMMIT;"
            )
