"""Writing the log as CSV or JSON Lines, in constant memory."""

from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from datetime import datetime
from functools import lru_cache
from io import TextIOWrapper
from pathlib import Path
from typing import BinaryIO

import msgspec

from sidecite.engine.clicks.rows import Row, count_rows, read_rows
from sidecite.engine.clicks.scope import EVERYTHING, Scope
from sidecite.engine.clicks.store import log_path
from sidecite.engine.errors import InputError
from sidecite.engine.files import replacing
from sidecite.engine.progress import SILENT, Progress

FORMATS = ("csv", "jsonl")
REPORT_EVERY = 10_000


def export_clicks(
    target: Path | BinaryIO,
    format: str = "",
    *,
    scope: Scope = EVERYTHING,
    with_items: bool = False,
    progress: Progress = SILENT,
) -> int:
    """Write a row for each impression, and return how many. Without a `format`, a file's suffix decides."""
    if isinstance(target, Path):
        if target.resolve() == log_path().resolve():
            raise InputError(f"{target} is the click log itself; export to another file.")
        format = format or ("jsonl" if target.suffix.lower() in (".jsonl", ".ndjson", ".json") else "csv")
        with replacing(target) as file:
            if format == "csv":
                file.write(BOM_UTF8)  # Without it Excel does not take the file for UTF-8. pandas skips it.
            return export_clicks(file, format, scope=scope, with_items=with_items, progress=progress)
    total, count = count_rows(scope), 0

    def rows() -> Iterator[Row]:
        nonlocal count
        for count, row in enumerate(read_rows(scope, confidential=with_items), 1):
            if count % REPORT_EVERY == 0:
                progress.report("Exporting clicks", min(count / total, 1))
            yield row

    if format == "jsonl":
        target.writelines(msgspec.json.encode(_columns(row)) + b"\n" for row in rows())
    else:
        _write_csv(target, rows())
    return count


def _write_csv(file: BinaryIO, rows: Iterable[Row]) -> None:
    from sidecite.engine.formats import write_csv

    text = TextIOWrapper(file, "utf-8", newline="")
    try:
        write_csv(text, Row.__struct_fields__, map(_cells, rows))
    finally:
        text.detach()


def _cells(row: Row) -> list[object]:
    columns = _columns(row)
    columns["features"] = msgspec.json.encode(row.features).decode()
    return list(columns.values())


def _columns(row: Row) -> dict[str, object]:
    columns = msgspec.structs.asdict(row)
    columns.update(time=_stamp(row.time), updated=_stamp(row.updated))
    return columns


@lru_cache(maxsize=16)
def _stamp(moment: datetime) -> str:
    """Always with a fraction, since pandas expects every time to look like the first."""
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")
