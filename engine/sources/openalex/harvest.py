"""What has been fetched for one collection, and what is still to be. Each reply is saved in one step."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from sidecite.engine.database import open_database, storage_errors
from sidecite.engine.errors import StorageError
from sidecite.engine.formats.openalex import Record, convert
from sidecite.engine.records import Concept, Work

T = TypeVar("T")

MIGRATIONS = [
    """
    CREATE TABLE works (id TEXT PRIMARY KEY, data BLOB NOT NULL);
    CREATE TABLE concepts (id TEXT PRIMARY KEY, data BLOB NOT NULL);
    CREATE TABLE state (id INTEGER PRIMARY KEY CHECK (id = 0), data BLOB NOT NULL)
    """
]


class Held(Struct, gc=False):
    work: Work
    citers: int | None  # how many OpenAlex knows of
    round: int  # in which it was last fetched


class Step(Struct, omit_defaults=True):
    """A query and how far it has been read, or else a single look-up."""

    query: dict[str, str] = {}
    pages: int = 1  # the most requests that it may still make
    cursor: str = "*"
    read: int = 0
    wants: list[str] = []  # ids that the reply should hold
    follows: list[str] = []  # ids whose citers it brings
    entry: Work | None = None  # the library entry that it searches for
    look_up: str = ""


class Followed(Struct, array_like=True):
    citers: int
    date: str


class State(Struct):
    """A round is one pass through the strategy's stages: the first growth, or an update."""

    round: int = 0
    origin: str = ""  # a digest of what this round grows from
    finished: bool = True
    stage: int = 0  # how many have been planned
    requests: int = 0
    steps: list[Step] = []
    topical: list[str] = []  # ids that the search for a topic gave
    searched: set[str] = set()  # titles that have been searched for
    followed: dict[str, Followed] = {}
    missing: list[str] = []  # ids that a batch left out, because they are merged or dead
    moved: dict[str, str] = {}  # an old id's survivor, or "" for a dead one


class Harvest:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._database = open_database(path, MIGRATIONS)
        try:
            self.state = next(self._read("state", State), State())
            self.held = {held.work.id: held for held in self._read("works", Held)}
        except StorageError:
            self.close()
            raise

    def close(self) -> None:
        self._database.close()

    def save(self, records: Iterable[Record] = ()) -> None:
        """Store these records and the state together, or neither."""
        fetched, concepts = {}, {}
        for record in records:
            work, labels = convert(record)
            fetched[work.id] = Held(work, record.cited_by_count, self.state.round)
            concepts.update({concept.id: concept for concept in labels})
        with storage_errors(self._path), self._database:
            for table, rows in (("works", fetched), ("concepts", concepts), ("state", {0: self.state})):
                self._database.executemany(
                    f"REPLACE INTO {table} VALUES (?, ?)",
                    [(id, msgspec.json.encode(value)) for id, value in rows.items()],
                )
        self.held.update(fetched)

    def works(self) -> list[Work]:
        """The works in a fixed order, with references to merged ids redirected."""
        moved = self.state.moved

        def redirected(work: Work) -> Work:
            if moved.keys().isdisjoint(work.references):
                return work
            references = dict.fromkeys(moved.get(id) or id for id in work.references)
            return replace(work, references=tuple(id for id in references if id != work.id))

        return [redirected(self.held[id].work) for id in sorted(self.held) if not moved.get(id)]

    def records(self) -> list[Work | Concept]:
        """What a collection is built from. A reference to a bare id cannot be shown, so it is dropped."""
        works = [work for work in self.works() if work.title or work.doi]
        ids = {work.id for work in works}
        works = [replace(work, references=tuple(filter(ids.__contains__, work.references))) for work in works]
        return [*self._read("concepts", Concept), *works]

    def _read(self, table: str, kind: type[T]) -> Iterator[T]:
        decode = msgspec.json.Decoder(kind).decode
        with storage_errors(self._path):
            try:
                rows = self._database.execute(f"SELECT data FROM {table} ORDER BY id")
                yield from (decode(data) for (data,) in rows)
            except msgspec.DecodeError as error:
                raise StorageError(f"{self._path} is damaged; delete it to download afresh.") from error
