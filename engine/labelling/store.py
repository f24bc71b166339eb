"""Every batch's decisions, in one SQLite store. Each is a transaction, committed before it takes effect."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from sqlite3 import Connection

import msgspec

from sidecite.engine.database import open_database, storage_errors
from sidecite.engine.errors import StorageError
from sidecite.engine.home import home
from sidecite.engine.labelling.decisions import UNDECIDED, Decision
from sidecite.engine.records import Concept, Work

UNDO_DEPTH = 1000
MIGRATIONS = [
    """
    CREATE TABLE batches (
        batch INTEGER PRIMARY KEY, path TEXT NOT NULL, fingerprint TEXT NOT NULL, collection TEXT NOT NULL,
        place TEXT NOT NULL DEFAULT '', opened INTEGER NOT NULL DEFAULT 0
    );
    CREATE TABLE decisions (
        batch INTEGER NOT NULL REFERENCES batches, record TEXT NOT NULL, decision TEXT NOT NULL,
        finished TEXT, UNIQUE (batch, record)
    );
    CREATE TABLE history (
        batch INTEGER NOT NULL REFERENCES batches, step INTEGER NOT NULL, record TEXT NOT NULL,
        decision TEXT NOT NULL, PRIMARY KEY (batch, step)
    ) WITHOUT ROWID
    """
]


class Finished(msgspec.Struct, frozen=True):
    """A finished record as training data, which stays usable when its batch file is gone."""

    work: Work
    labels: dict[str, str]  # by concept id


def store_path() -> Path:
    return home() / "labelling" / "decisions.sqlite"


@contextmanager
def _errors() -> Iterator[None]:
    try:
        with storage_errors(store_path()):
            yield
    except msgspec.DecodeError as error:
        raise StorageError(f"{store_path()} holds a decision that cannot be read ({error}).") from error


class BatchStore:
    """One batch's decisions for one collection. A batch is known by its path or, once moved, its records."""

    def __init__(self, path: Path, fingerprint: str, collection: str) -> None:
        self._database = open_database(store_path(), MIGRATIONS)
        with self._transaction() as database:
            # Commits then survive a killed program without waiting for the disk at every key press.
            database.execute("PRAGMA synchronous = NORMAL")
            database.execute("BEGIN IMMEDIATE")
            self.number, self.place = _register(database, str(path.resolve()), fingerprint, collection)

    def close(self) -> None:
        self._database.close()

    def decisions(self) -> dict[str, Decision]:
        with _errors():
            rows = self._database.execute(
                "SELECT record, decision FROM decisions WHERE batch = ?", [self.number]
            )
            return {record: msgspec.json.decode(text, type=Decision) for record, text in rows}

    def identify(self, ids: dict[str, str]) -> None:
        """Give finished records their present ids, which among namesakes depend on the file's order."""
        with self._transaction() as database:
            database.executemany(
                "UPDATE decisions SET finished = json_set(finished, '$.work.id', ?3)"
                " WHERE batch = ?1 AND record = ?2 AND json_extract(finished, '$.work.id') != ?3",
                [(self.number, record, id) for record, id in ids.items()],
            )

    def move(self, place: str) -> None:
        with self._transaction():
            self._move(place)

    def save(self, record: str, decision: Decision, finished: Finished | None, place: str) -> None:
        """Store a decision, what it replaces, and the record at which work goes on."""
        with self._transaction() as database:
            step = self._last_step() + 1
            database.execute(
                "INSERT INTO history VALUES (?1, ?2, ?3,"
                " coalesce((SELECT decision FROM decisions WHERE batch = ?1 AND record = ?3), ?4))",
                [self.number, step, record, _json(UNDECIDED)],
            )
            database.execute(
                "DELETE FROM history WHERE batch = ? AND step <= ?", [self.number, step - UNDO_DEPTH]
            )
            self._put(record, decision, finished)
            self._move(place)

    def history(self) -> Iterator[tuple[int, str, Decision]]:
        """Each step, latest first, with its record and the decision that stood before it."""
        with _errors():
            for step, record, text in self._database.execute(
                "SELECT step, record, decision FROM history WHERE batch = ? ORDER BY step DESC", [self.number]
            ).fetchall():
                yield step, record, msgspec.json.decode(text, type=Decision)

    def restore(self, step: int, record: str, decision: Decision, finished: Finished | None) -> None:
        with self._transaction() as database:
            database.execute("DELETE FROM history WHERE batch = ? AND step = ?", [self.number, step])
            self._put(record, decision, finished)
            self._move(record)

    def _last_step(self) -> int:
        return (
            self._database.execute("SELECT max(step) FROM history WHERE batch = ?", [self.number]).fetchone()[
                0
            ]
            or 0
        )

    def _put(self, record: str, decision: Decision, finished: Finished | None) -> None:
        row = [self.number, record, _json(decision), finished and _json(finished)]
        self._database.execute("REPLACE INTO decisions VALUES (?, ?, ?, ?)", row)

    def _move(self, place: str) -> None:
        self._database.execute("UPDATE batches SET place = ? WHERE batch = ?", [place, self.number])

    @contextmanager
    def _transaction(self) -> Iterator[Connection]:
        with _errors(), self._database:
            yield self._database


def _register(database: Connection, path: str, fingerprint: str, collection: str) -> tuple[int, str]:
    found = database.execute(
        "SELECT batch, place FROM batches WHERE collection = ?3 AND (path = ?1 OR fingerprint = ?2)"
        " ORDER BY path = ?1 DESC, opened DESC",
        [path, fingerprint, collection],
    ).fetchone()
    number, place = (
        found
        or database.execute(
            "INSERT INTO batches (path, fingerprint, collection) VALUES (?, ?, ?) RETURNING batch, place",
            [path, fingerprint, collection],
        ).fetchone()
    )
    database.execute(
        "UPDATE batches SET path = ?, fingerprint = ?, opened = (SELECT max(opened) + 1 FROM batches)"
        " WHERE batch = ?",
        [path, fingerprint, number],
    )
    return number, place


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def _run(statement: str, *values: str) -> list[tuple[str, ...]]:
    """Run one statement, unless nothing was ever labelled."""
    if not store_path().exists():
        return []
    with closing(open_database(store_path(), MIGRATIONS)) as database, _errors(), database:
        return database.execute(statement, values).fetchall()


def recent_batches() -> list[tuple[Path, str]]:
    """Each batch that has been opened and its collection, the latest first."""
    return [
        (Path(path), name) for path, name in _run("SELECT path, collection FROM batches ORDER BY opened DESC")
    ]


def finished_records(collection: str) -> list[Work | Concept]:
    """The labelled records that were finished for a collection, in any batch, and then their concepts."""
    rows = _run(
        "SELECT finished FROM decisions JOIN batches USING (batch)"
        " WHERE collection = ? AND finished IS NOT NULL ORDER BY decisions.rowid",
        collection,
    )
    with _errors():
        finished = [msgspec.json.decode(text, type=Finished) for (text,) in rows]
    works = {record.work.id: record.work for record in finished}
    labels = {concept: label for record in finished for concept, label in record.labels.items()}
    return [*works.values(), *(Concept(concept, {"": label}) for concept, label in labels.items())]


def move_decisions(old: str, new: str) -> None:
    """Follow a collection that has been renamed."""
    _run("UPDATE batches SET collection = ? WHERE collection = ?", new, old)
