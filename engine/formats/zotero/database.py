"""Reading zotero.sqlite. Zotero locks the file and must be its only writer, so only a copy is ever opened."""

import shutil
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from time import sleep
from typing import Any

from sidecite.engine.errors import InputError
from sidecite.engine.formats.entries import Entry
from sidecite.engine.formats.zotero.items import (
    MY_LIBRARY,
    NOT_WORKS,
    Creator,
    Item,
    Source,
    Tag,
    source_tree,
    to_entry,
)
from sidecite.engine.progress import SILENT, Progress

ATTEMPTS = 5

_LIBRARIES = """
    SELECT libraryID, iif(type = 'user', 'users/0', 'groups/' || groupID), name
    FROM libraries LEFT JOIN groups USING (libraryID) WHERE type IN ('user', 'group') ORDER BY type DESC, name
"""
_COLLECTIONS = """
    SELECT own.key, own.collectionName, coalesce(parent.key, '')
    FROM collections own LEFT JOIN collections parent ON parent.collectionID = own.parentCollectionID
    WHERE own.libraryID = ? AND own.collectionID NOT IN (SELECT collectionID FROM deletedCollections)
"""
_ITEMS = f"""
    SELECT itemID, key, typeName, itemID IN (SELECT itemID FROM retractedItems)
    FROM items JOIN itemTypes USING (itemTypeID)
    WHERE libraryID = ? AND typeName NOT IN {NOT_WORKS} AND itemID NOT IN (SELECT itemID FROM deletedItems)
    ORDER BY itemID
"""
_MEMBERS = """
    SELECT itemID FROM collectionItems JOIN collections USING (collectionID) WHERE libraryID = ? AND key = ?
"""
_FIELDS = """
    SELECT itemID, fieldName, CAST(value AS TEXT)
    FROM itemData JOIN fields USING (fieldID) JOIN itemDataValues USING (valueID)
"""
_CREATORS = """
    SELECT itemID, creatorType, coalesce(lastName, ''), coalesce(firstName, '')
    FROM itemCreators JOIN creators USING (creatorID) JOIN creatorTypes USING (creatorTypeID)
    ORDER BY itemID, orderIndex
"""
_TAGS = "SELECT itemID, name, type FROM itemTags JOIN tags USING (tagID)"


class Database:
    """Zotero's libraries as they were when the copy was made."""

    def __init__(self, copy: sqlite3.Connection, path: Path) -> None:
        self._copy = copy
        self._path = path
        self._libraries = {
            Source(address, "", (name,) if name else MY_LIBRARY.path): number
            for number, address, name in copy.execute(_LIBRARIES)
        }

    def sources(self) -> list[Source]:
        return [
            source
            for library, number in self._libraries.items()
            for source in source_tree(library, self._copy.execute(_COLLECTIONS, (number,)))
        ]

    def items(self, library: str, collections: Sequence[str] = (), progress: Progress = SILENT) -> list[Item]:
        """The works in a library, or only those in any of the collections with these keys."""
        progress.report("Reading Zotero's database")
        run = self._copy.execute
        number = next(number for source, number in self._libraries.items() if source.library == library)
        members = {id for key in collections for (id,) in run(_MEMBERS, (number, key))}
        items = {
            id: Item(key, kind, retracted=bool(retracted))
            for id, key, kind, retracted in run(_ITEMS, (number,))
            if not collections or id in members
        }
        for item, (name, value) in self._parts(_FIELDS, items):
            item.fields[name] = value
        for item, creator in self._parts(_CREATORS, items):
            item.creators.append(Creator(*creator))
        for item, tag in self._parts(_TAGS, items):
            item.tags.append(Tag(*tag))
        keys = _better_bibtex_keys(self._path.with_name("better-bibtex.sqlite"))
        for id, item in items.items():
            item.fields["citationKey"] = item.citation_key or keys.get(id, "")
        return list(items.values())

    def _parts(self, query: str, items: dict[int, Item]) -> Iterator[tuple[Item, tuple[Any, ...]]]:
        return ((items[row[0]], row[1:]) for row in self._copy.execute(query) if row[0] in items)


@contextmanager
def open_copy(path: Path) -> Iterator[Database]:
    with _copied(path) as copy:
        yield Database(copy, path)


def read_database(path: Path) -> list[Entry]:
    """The entries of the user's own library."""
    with open_copy(path) as database:
        return [to_entry(item) for item in database.items(MY_LIBRARY.library)]


def database_files(path: Path) -> list[Path]:
    """The database and its journals. Zotero 10's latest changes are in the write-ahead log alone."""
    return [Path(f"{path.resolve()}{suffix}") for suffix in ("", "-wal", "-journal")]


def _better_bibtex_keys(path: Path) -> dict[int, str]:
    """Under Zotero 7, which has no field for them, the plug-in keeps citation keys in a file of its own."""
    with suppress(InputError), _copied(path) as copy:
        return dict(copy.execute("SELECT itemID, citationKey FROM citationkey"))
    return {}


@contextmanager
def _copied(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        # It is opened for writing, so that SQLite can apply or roll back the journal.
        with (
            TemporaryDirectory(prefix="sidecite-") as folder,
            closing(sqlite3.connect(_copy_at_rest(path, Path(folder)))) as copy,
        ):
            yield copy
    except OSError as error:
        raise InputError(f"Cannot copy {path} in order to read it: {error.strerror}.") from error
    except sqlite3.DatabaseError as error:
        raise InputError(f"{path} is not a Zotero database that Sidecite can read ({error}).") from error


def _copy_at_rest(path: Path, folder: Path) -> Path:
    """A copy is only whole if nothing was written while it was being made."""
    main, *journals = database_files(path)
    for attempt in range(ATTEMPTS):
        sleep(0.1 * attempt)
        before = _stamps(path)
        shutil.copyfile(main, folder / main.name)
        for journal in journals:
            try:
                shutil.copyfile(journal, folder / journal.name)
            except FileNotFoundError:
                (folder / journal.name).unlink(missing_ok=True)
        if _stamps(path) == before:
            return folder / main.name
    raise InputError(f"Zotero keeps writing to {path}; try again when it has finished syncing.")


def _stamps(path: Path) -> dict[Path, tuple[int, int]]:
    stamps = {}
    for file in database_files(path):
        with suppress(FileNotFoundError):
            status = file.stat()
            stamps[file] = (status.st_mtime_ns, status.st_size)
    return stamps
