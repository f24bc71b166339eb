"""The work format: JSON Lines of works, or of queries."""

import re
from collections.abc import Iterable, Iterator
from io import BufferedReader
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from sidecite.engine.errors import InputError
from sidecite.engine.files import decode
from sidecite.engine.formats.fields import find_year
from sidecite.engine.formats.identifiers import find_doi
from sidecite.engine.formats.streams import numbered_lines, opened, read_all, refuse_if_hopeless
from sidecite.engine.progress import Progress
from sidecite.engine.records import Query, Work

_Record = TypeVar("_Record", Work, Query)
_LISTS = {"authors", "references", "subjects", "machine_subjects"}
_UNREADABLE = (ValueError, msgspec.MsgspecError, RecursionError, InputError)


def read(file: BufferedReader, name: str, progress: Progress) -> Iterator[Work]:
    broken = 0
    for number, line in _lines(file, name):
        try:
            work = _record(line, Work)
            if not work.id:
                raise ValueError("its id is empty")
        except _UNREADABLE as error:
            broken += 1
            refuse_if_hopeless(broken, name)
            progress.warn(f"{name}, line {number}: skipped, because it is not a work ({error}).")
            continue
        broken, doi = 0, work.doi
        if doi and not (doi.startswith("10.") and doi == doi.lower().rstrip()):
            work = msgspec.structs.replace(work, doi=find_doi(doi.strip()))
        yield work


def read_queries(path: Path) -> Iterator[Query]:
    """The queries of a batch. One bad line refuses them all, so that answers never fall out of step."""
    with opened(path) as file:
        queries = list(_queries(_lines(file, str(path)), path))
    if not queries:
        raise InputError(f"{path} holds no queries.")
    return iter(queries)


def _queries(lines: Iterable[tuple[int, bytes]], path: Path) -> Iterator[Query]:
    for number, line in lines:
        try:
            query = _record(line, Query)
        except _UNREADABLE as error:
            raise InputError(f"{path}, line {number}: this is not a query in JSON ({error}).") from error
        yield query


def _lines(file: BufferedReader, name: str) -> Iterable[tuple[int, bytes]]:
    """Numbered lines or, where the file was saved as one JSON array, its items."""
    if not file.peek().lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"["):
        return numbered_lines(file, name)
    try:
        items = msgspec.json.decode(decode(read_all(file, name), name).text, type=list[msgspec.Raw])
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"{name} is neither JSON Lines nor a JSON array ({error}).") from error
    return enumerate(map(bytes, items), 1)


def _record(line: bytes, kind: type[_Record]) -> _Record:
    try:
        return msgspec.json.decode(line, type=kind)
    except _UNREADABLE:
        return _loosely(line, kind)


def _loosely(line: bytes, kind: type[_Record]) -> _Record:
    """The slow path, for what other programs write: nulls, numbers for ids, a date for a year."""
    import json  # Unlike msgspec, it takes the NaN that pandas writes for a gap.

    text = line.decode() if line.isascii() else decode(line, "the line").text
    found = json.loads(text.strip().rstrip(","), parse_constant=lambda _: None)
    if not isinstance(found, dict):
        raise ValueError("expected an object in braces")
    values = {key.strip().lower(): value for key, value in found.items() if value is not None}
    return msgspec.convert(
        {key: _coerce(key, values[key]) for key in kind.__struct_fields__ if key in values},
        kind,
        strict=False,
    )


def _coerce(key: str, value: Any) -> Any:
    if key == "year":
        return find_year(str(value))
    if key in _LISTS:
        items = [item.strip() for item in value.split(";")] if isinstance(value, str) else value
        if isinstance(items, list):
            return [_text(item) for item in items if item not in (None, "")]
    return value if key == "retracted" else _text(value)


def _text(value: Any) -> Any:
    if isinstance(value, str):
        return re.sub("[\ud800-\udfff]", "\ufffd", value)  # Half a surrogate pair cannot be stored.
    return str(value) if type(value) in (int, float) else value
