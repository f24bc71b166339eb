"""Reading an export, also after a spreadsheet or pandas has saved it again."""

import math
import re
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import msgspec

from sidecite.engine.clicks.outcomes import FEATURES
from sidecite.engine.clicks.rows import EPOCH, FORMAT, MILLISECOND, Row
from sidecite.engine.clicks.store import Action
from sidecite.engine.errors import InputError

LAST_TIME = datetime(3000, 1, 1, tzinfo=UTC)
_REQUIRED = [field.name for field in msgspec.structs.fields(Row) if field.required]
_OBJECT = msgspec.json.Decoder(dict[str, Any])
_TRUTHS = {"true": 1, "yes": 1, "false": 0, "no": 0}
_WRONG = (msgspec.MsgspecError, ValueError, RecursionError)


def read_export(path: Path) -> Iterator[Row]:
    for line, values in _records(path):
        try:
            yield _row(values)
        except _WRONG as error:
            raise InputError(f"{path}, line {line}: {_explain(error)}, so nothing was imported.") from error


def _records(path: Path) -> Iterator[tuple[int, bytes | Mapping[str, str]]]:
    """Lines of JSON or rows of a table, whichever the file holds."""
    from sidecite.engine.formats import read_table
    from sidecite.engine.formats.streams import numbered_lines, opened

    with opened(path) as file:
        start = file.peek().lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n")
        if not start:
            raise InputError(f"{path} is empty.")
        if start.startswith(b"{"):
            yield from numbered_lines(file, str(path))
        else:
            yield from read_table(path, _REQUIRED)


def _row(record: bytes | Mapping[str, str]) -> Row:
    values: dict[str, Any] = _OBJECT.decode(record) if isinstance(record, bytes) else dict(record)
    if isinstance(features := values.get("features"), str):
        values["features"] = FEATURES.decode(features or "{}")
    version = str(values.get("format"))
    if values.get("time") and version.isdecimal() and int(version) > FORMAT:  # A row of totals has no time.
        raise ValueError("it was exported by a newer Sidecite")
    try:
        row = msgspec.convert(values, Row, strict=False)
    except msgspec.ValidationError:
        row = msgspec.convert(_respelled(values), Row, strict=False)
    if not (EPOCH <= row.time < LAST_TIME and EPOCH <= row.updated < LAST_TIME):
        raise ValueError("its time is out of range")
    if not all(map(math.isfinite, row.features.values())):
        raise ValueError("a feature is not a finite number")
    return row


def _respelled(values: dict[str, Any]) -> dict[str, Any]:
    """The slow path, for cells that another program wrote in its own way."""
    cells = {name.lower(): value for name, value in values.items() if value not in (None, "")}
    if missing := [name for name in _REQUIRED if name not in cells]:
        raise ValueError(f"it has no {missing[0]}, which every row of an export has")
    for name in ("time", "updated"):
        cells[name] = _moment(name, str(cells[name]))
    for name in ("probability", "latency_ms"):
        cells[name] = re.sub(r"^\.", "0.", str(cells[name]).replace(",", "."))
    for name in ("clicked", *Action):
        cells[name] = _TRUTHS.get(str(cells[name]).lower(), cells[name])
    for name in {"collection", "item", "item_name"} & {*cells}:
        cells[name] = str(cells[name])
    return cells | {"task": str(cells["task"]).lower()}


def _moment(name: str, text: str) -> datetime:
    """A time without a zone is in UTC, as it was when it was exported."""
    if text.isdecimal() and len(text) == 13:  # pandas writes milliseconds since 1970.
        return EPOCH + int(text) * MILLISECOND
    try:
        moment = datetime.fromisoformat(text.upper().removesuffix(" UTC").replace("/", "-"))
    except ValueError:
        raise ValueError(f"its {name}, {text[:40]!r}, is not in the form 2026-03-31T14:05:00Z") from None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def _explain(error: Exception) -> str:
    if not isinstance(error, msgspec.MsgspecError):
        return str(error)
    reason, _, column = str(error).partition(" - at `$.")
    return f"its {column.rstrip('`')} is wrong ({reason})" if column else f"it cannot be read ({reason})"
