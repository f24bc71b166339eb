"""Importing colleagues' exports, so that each impression counts once however often it arrives."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec

from sidecite.engine.clicks.export import REPORT_EVERY
from sidecite.engine.clicks.parsing import read_export
from sidecite.engine.clicks.rows import Row, milliseconds
from sidecite.engine.clicks.store import BITS, log_path, writing
from sidecite.engine.progress import SILENT, Progress
from sidecite.engine.text import counted

# Files are first read into temporary tables, so the log is locked only for the merge.
_STAGE = """
    CREATE TEMP TABLE new_requests AS SELECT * FROM requests WHERE 0;
    CREATE TEMP TABLE new_impressions AS SELECT * FROM impressions WHERE 0;
"""
_MERGE_REQUESTS = """
    INSERT OR IGNORE INTO requests
    SELECT NULL, uid, time, collection, task, algorithm, arm, probability, latency_ms, features
    FROM new_requests
"""
# Of two versions of an impression the later has the right actions, since they can be taken back.
_MERGE_IMPRESSIONS = """
    INSERT INTO impressions
    SELECT requests.id, number, rank, item, name, actions, changed
    FROM new_impressions CROSS JOIN new_requests ON new_requests.rowid = request
    CROSS JOIN requests USING (uid)
    WHERE true
    ON CONFLICT (request, number) DO UPDATE SET
        actions = iif(excluded.changed > changed, excluded.actions, actions),
        changed = max(changed, excluded.changed),
        item = iif(item = '', excluded.item, item),
        name = iif(name = '', excluded.name, name)
    WHERE excluded.changed > changed OR (item = '' AND excluded.item != '')
"""


class Imported(NamedTuple):
    added: int
    updated: int
    known: int
    collections: list[str]  # those that the files name

    @property
    def summary(self) -> str:
        added = counted(self.added, "new impression")
        return f"Imported {added}; {self.updated:,} updated, {self.known:,} already known."


def import_clicks(paths: Sequence[Path], progress: Progress = SILENT) -> Imported:
    """Add exports to the log: all of them or, if one row is wrong, nothing."""
    with writing(log_path()) as log:
        log.executescript(_STAGE)
        for path in paths:
            _stage(log, read_export(path), f"Reading {path.name}", progress)
        log.commit()
        progress.report("Adding to the click log")
        log.execute("BEGIN IMMEDIATE")
        before = _count(log, "impressions")
        log.execute(_MERGE_REQUESTS)
        changed = log.execute(_MERGE_IMPRESSIONS).rowcount
        added = _count(log, "impressions") - before
        named = log.execute("SELECT DISTINCT collection FROM new_requests WHERE collection != ''")
        collections = [name for (name,) in named]
        return Imported(added, changed - added, _count(log, "new_impressions") - changed, collections)


def _stage(log: sqlite3.Connection, rows: Iterable[Row], stage: str, progress: Progress) -> None:
    def impressions() -> Iterator[tuple[object, ...]]:
        uid, request = "", None
        for count, row in enumerate(rows):
            if count % REPORT_EVERY == 0:
                progress.report(stage)
            if row.request != uid:
                uid, request = row.request, _stage_request(log, row)
            bits = sum(BITS[action] for action in row.actions)
            yield request, row.impression, row.rank, row.item, row.item_name, bits, milliseconds(row.updated)

    log.executemany("INSERT INTO new_impressions VALUES (?, ?, ?, ?, ?, ?, ?)", impressions())


def _stage_request(log: sqlite3.Connection, row: Row) -> int | None:
    asked = (row.request, milliseconds(row.time), row.collection, row.task.value)
    chosen = (
        row.algorithm,
        row.arm,
        row.probability,
        row.latency_ms,
        msgspec.json.encode(row.features).decode(),
    )
    return log.execute(
        "INSERT INTO new_requests VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)", asked + chosen
    ).lastrowid


def _count(log: sqlite3.Connection, table: str) -> int:
    return int(log.execute(f"SELECT count(*) FROM {table}").fetchone()[0])
