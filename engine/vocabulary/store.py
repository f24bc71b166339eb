"""A collection's concepts in one derived SQLite file, with an index for search as you type."""

import re
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from functools import cached_property
from pathlib import Path
from threading import Lock
from typing import Any, NamedTuple

import msgspec

from sidecite.engine.database import open_read_only, storage_errors
from sidecite.engine.records import Concept
from sidecite.engine.text import fold
from sidecite.engine.vocabulary.names import addresses, all_labels, name_of

_TABLES = """
PRAGMA journal_mode = OFF;
PRAGMA synchronous = OFF;
CREATE TABLE concepts (number INTEGER PRIMARY KEY, id TEXT, deprecated INTEGER, concept BLOB);
CREATE TABLE children (parent TEXT, number INTEGER);
CREATE TABLE languages (tag TEXT);
CREATE TABLE terms (term INTEGER PRIMARY KEY, text TEXT, name TEXT, preferred INTEGER, number INTEGER);
CREATE VIRTUAL TABLE words USING fts5(text, content='', columnsize=0, prefix='1 2 3', tokenize=ascii);
"""
_INDEXES = """
CREATE INDEX by_id ON concepts (id);
CREATE INDEX deprecated ON concepts (number) WHERE deprecated;
CREATE INDEX by_parent ON children (parent);
CREATE INDEX by_name ON terms (name);
"""
_WORD = re.compile(r"[^\W_]+")
_MOST_WORDS = 20
_decode = msgspec.json.Decoder(Concept).decode


class Hit(NamedTuple):
    """A concept that a search found, and the label or notation by which it was found."""

    concept: Concept
    matched: str


def write_vocabulary(path: Path, concepts: Sequence[Concept]) -> None:
    """Write a new file. A concept's number is its position in `concepts`."""
    encode = msgspec.json.Encoder().encode
    # Terms are numbered shortest first, so a search can stop at its first matches and have the closest.
    terms = sorted(_terms(concepts), key=lambda term: len(term[0]))
    tables: dict[str, Iterable[tuple[object, ...]]] = {
        "concepts VALUES (?, ?, ?, ?)": (
            (number, concept.id, concept.deprecated, encode(concept))
            for number, concept in enumerate(concepts)
        ),
        "children VALUES (?, ?)": (
            (parent, number) for number, concept in enumerate(concepts) for parent in concept.broader
        ),
        "languages VALUES (?)": ((tag,) for tag in {tag for concept in concepts for tag in concept.labels}),
        "terms VALUES (NULL, ?, ?, ?, ?)": terms,
        "words (rowid, text) VALUES (?, ?)": enumerate((" ".join(_words(term[0])) for term in terms), 1),
    }
    with storage_errors(path), closing(sqlite3.connect(path)) as database:
        database.executescript(_TABLES)
        for table, rows in tables.items():
            database.executemany(f"INSERT INTO {table}", rows)
        database.executescript(_INDEXES)


def _terms(concepts: Sequence[Concept]) -> Iterator[tuple[str, str | None, bool, int]]:
    for number, concept in enumerate(concepts):
        for label, preferred in dict.fromkeys(all_labels(concept)):
            yield label, name_of(label), preferred, number
        if concept.notation:
            yield concept.notation, None, True, number


def _words(text: str) -> list[str]:
    return _WORD.findall(fold(text))


class Vocabulary:
    """Reads concepts on demand, from any thread."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._database = open_read_only(path)
        self._lock = Lock()
        self._length: int = self._rows("SELECT coalesce(max(number) + 1, 0) FROM concepts")[0][0]

    def close(self) -> None:
        with self._lock:
            self._database.close()

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[Concept]:
        return iter(self._concepts("ORDER BY number"))

    def __getitem__(self, number: int) -> Concept:
        return self._concepts("WHERE number = ?", int(number))[0]

    @cached_property
    def languages(self) -> list[str]:
        """The languages in which there are preferred labels."""
        return [tag for (tag,) in self._rows("SELECT tag FROM languages WHERE tag != '' ORDER BY tag")]

    @cached_property
    def deprecated(self) -> list[int]:
        """The numbers of the concepts that are no longer to be assigned."""
        return [number for (number,) in self._rows("SELECT number FROM concepts WHERE deprecated")]

    def get(self, concept_id: str) -> Concept | None:
        """The concept with this id, deprecated or not."""
        number = self._by_id(concept_id)
        return None if number is None else self[number]

    def find(self, subject: str) -> Concept | None:
        """The concept that a record means by an id or a label, deprecated or not."""
        number = self._named(subject)
        return None if number is None else self[number]

    def number(self, subject: str) -> int | None:
        """The number of the concept with this id or label, or of its successor if it has just one."""
        number = self._named(subject)
        if number is not None and number in self._retired:
            successors = self.successors(self[number])
            if len(successors) == 1:
                return self._by_id(successors[0].id)
        return number

    def successors(self, concept: Concept) -> list[Concept]:
        """What to assign for a concept: itself or, if it is deprecated, whatever has replaced it."""
        found, seen = [concept], {concept.id}
        for step in found:
            if step.deprecated:
                found += self.known(new for new in step.replaced_by if new not in seen)
                seen.update(step.replaced_by)
        return [step for step in found if not step.deprecated]

    def known(self, ids: Iterable[str]) -> list[Concept]:
        """The concepts with these ids, leaving out ids that the vocabulary lacks."""
        return [concept for concept in map(self.get, ids) if concept]

    def narrower(self, concept: Concept) -> list[Concept]:
        return self._concepts("JOIN children USING (number) WHERE parent = ? AND NOT deprecated", concept.id)

    def ancestors(self, concept: Concept) -> set[str]:
        """The ids of every concept above this one. A cycle is walked once."""
        seen: set[str] = set()
        steps = [concept]
        for step in steps:
            steps += self.known(parent for parent in step.broader if parent not in seen)
            seen.update(step.broader)
        return seen - {concept.id}

    def search(self, text: str, language: str = "", limit: int = 30) -> list[Hit]:
        """Concepts with a label or notation whose words begin with those typed, closest first.

        Case and accents are ignored. A deprecated concept gives way to its successors.
        """
        hits: dict[str, Hit] = {}
        for concept, matched in self._matches(text, language, limit):
            for successor in self.successors(concept):
                hits.setdefault(successor.id, Hit(successor, matched))
        return list(hits.values())[:limit]

    def _matches(self, text: str, language: str, limit: int) -> Iterator[Hit]:
        if pasted := self.get(text.strip()):
            yield Hit(pasted, pasted.label(language))
        words = _words(text)[:_MOST_WORDS]
        if not words:
            return
        hits = [
            Hit(_decode(concept), matched)
            for query in (f'^"{" ".join(words)}"*', " ".join(f'"{word}"*' for word in words))
            for concept, matched in self._rows(
                "SELECT concept, text FROM terms JOIN concepts USING (number) WHERE term IN"
                " (SELECT rowid FROM words WHERE words MATCH ? ORDER BY rowid LIMIT ?) ORDER BY term",
                query,
                4 * limit,
            )
        ]
        # The sort is stable: within each group, labels that begin with the text lead, then shorter ones.
        yield from sorted(
            hits, key=lambda hit: (_words(hit.matched) != words, hit.matched != hit.concept.label(language))
        )

    @cached_property
    def _retired(self) -> frozenset[int]:
        return frozenset(self.deprecated)

    def _named(self, subject: str) -> int | None:
        number = self._by_id(subject)
        if number is not None:
            return number
        rows = self._rows(
            "SELECT number FROM terms JOIN concepts USING (number) WHERE name = ?"
            " ORDER BY deprecated, preferred DESC, text != ?, number LIMIT 1",
            name_of(subject),
            subject,
        )
        return rows[0][0] if rows else None

    def _by_id(self, concept_id: str) -> int | None:
        for address in addresses(concept_id):
            if rows := self._rows("SELECT number FROM concepts WHERE id = ?", address):
                return int(rows[0][0])
        return None

    def _concepts(self, clause: str, *values: object) -> list[Concept]:
        return [
            _decode(concept) for (concept,) in self._rows(f"SELECT concept FROM concepts {clause}", *values)
        ]

    def _rows(self, query: str, *values: object) -> list[Any]:
        with self._lock, storage_errors(self._path):
            return self._database.execute(query, values).fetchall()
