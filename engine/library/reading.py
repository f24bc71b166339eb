"""Opening a bibliography."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from sidecite.engine.cache import recalled, remembered
from sidecite.engine.errors import InputError
from sidecite.engine.formats.entries import Entry, Problem
from sidecite.engine.formats.fields import numbered, work_id
from sidecite.engine.formats.registry import detect, read_entries
from sidecite.engine.formats.streams import opened, read_all

CACHE_FORMAT = 2  # Raise it whenever a reader's results change.
_SMALLEST_CACHED = 2**16  # Below this many bytes, parsing is as quick.
_SQLITE = b"SQLite format 3\0"


class _Parsed(NamedTuple):
    entries: tuple[Entry, ...]
    problems: tuple[Problem, ...]


class Library(Struct, frozen=True):
    name: str
    path: Path | None  # None where it is not a file
    entries: tuple[Entry, ...]
    problems: tuple[Problem, ...] = ()
    format: str = ""  # its name in the registry of formats

    @property
    def editable(self) -> bool:
        """Whether `add_work` and `tag_entry` can write to it."""
        return self.format == "bibtex"


def read_library(path: Path) -> Library:
    """A bibliography in any format. A broken entry becomes one of its `problems` and costs only itself."""
    with opened(path) as file:
        if file.peek(len(_SQLITE)).startswith(_SQLITE):
            from sidecite.engine.formats.zotero.database import read_database

            return make_library(path.name, path, read_database(path), "zotero")
        data = read_all(file, str(path))
    entries, problems = _parsed(data, str(path))
    if not entries:
        raise InputError(
            f"{path} holds no entries" + (f" that can be read ({problems[0]})" if problems else ".")
        )
    return Library(path.name, path, entries, problems, detect(data) or "")


def _parsed(data: bytes, name: str) -> _Parsed:
    def parse() -> _Parsed:
        return _sorted_out(read_entries(data, name))

    if len(data) < _SMALLEST_CACHED:
        return parse()
    return remembered(*_cache_key(data), _Parsed, parse)


def known_entries(data: bytes) -> list[Entry] | None:
    """The entries of a file that was read lately, without the ids that a library gives their works."""
    parsed = recalled(*_cache_key(data), _Parsed)
    return [replace(entry, work=replace(entry.work, id="")) for entry in parsed.entries] if parsed else None


def _cache_key(data: bytes) -> tuple[str, bytes]:
    return "libraries", CACHE_FORMAT.to_bytes(2) + data


def make_library(name: str, path: Path | None, entries: Iterable[Entry], format: str) -> Library:
    """A library of entries that did not come from a text file."""
    return Library(name, path, *_sorted_out(entries), format)


def parse_text(text: str) -> tuple[Entry, ...]:
    """The entries in pasted BibTeX, RIS or the like; none if it is ordinary text."""
    try:
        return _sorted_out(read_entries(text.encode("utf-8-sig", "replace"), "The text")).entries
    except InputError:
        return ()


def _sorted_out(items: Iterable[Entry | Problem]) -> _Parsed:
    """Part entries from problems, and give each work an id of its own: its key, where that serves."""
    entries, problems = [], []
    uses: Counter[str] = Counter()
    for item in items:
        if isinstance(item, Problem):
            problems.append(item)
            continue
        id = numbered(item.key or work_id(item.work), uses)
        entries.append(replace(item, work=replace(item.work, id=id), cited=""))
    return _Parsed(tuple(entries), tuple(problems))
