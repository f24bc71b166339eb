import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from sidecite.engine.errors import InputError, SideciteError
from sidecite.engine.library import add_work, read_library
from sidecite.engine.records import Work
from tests.support.zotero import zotero_server  # noqa: F401
from tests.support.zotero_database import write_database


@pytest.fixture
def running(zotero_server, tmp_path):  # noqa: F811
    """The database of a running Zotero 10, whose rows are all still in the write-ahead log."""
    zotero_server.add_item("Withdrawn", retracted=True)
    path = tmp_path / "data" / "zotero.sqlite"
    with closing(write_database(zotero_server, path)) as connection:
        yield path, connection


def retitle(connection, title):
    with connection:
        connection.execute("UPDATE itemDataValues SET value = ?", (title,))


def test_a_locked_database_is_read_with_its_log_and_left_untouched(running, zotero_server):  # noqa: F811
    path, connection = running
    before = {file: file.read_bytes() for file in path.parent.iterdir()}
    assert b"Withdrawn" not in before[path]
    (entry,) = read_library(path).entries
    assert (entry.work.title, entry.work.retracted) == ("Withdrawn", True)
    with pytest.raises(SideciteError):
        add_work(path, Work("w1", "New"))
    assert {file: file.read_bytes() for file in path.parent.iterdir()} == before
    assert zotero_server.requests == []
    retitle(connection, 1984)
    assert read_library(path).entries[0].work.title == "1984"


def test_a_copy_is_made_again_if_zotero_wrote_meanwhile(running, monkeypatch):
    path, connection = running
    copy, titles = shutil.copyfile, ["Renamed"]

    def copy_then_write(source, target):
        copy(source, target)
        if source.name.endswith("-wal") and titles:
            retitle(connection, titles.pop())

    monkeypatch.setattr(shutil, "copyfile", copy_then_write)
    assert read_library(path).entries[0].work.title == "Renamed"


def test_a_change_that_zotero_7_has_not_finished_is_not_seen(zotero_server, tmp_path):  # noqa: F811
    zotero_server.version = 7
    zotero_server.add_item("Finished")
    path = tmp_path / "zotero.sqlite"
    with closing(write_database(zotero_server, path)) as connection:
        connection.execute("PRAGMA cache_size = 1")
        connection.execute("UPDATE itemDataValues SET value = 'Half done'")
        connection.executemany("INSERT INTO tags VALUES (NULL, ?)", [("x" * 4000,)] * 100)
        assert b"Half done" in path.read_bytes()
        assert read_library(path).entries[0].work.title == "Finished"


@pytest.mark.parametrize("keep", [None, 100])
def test_another_or_a_damaged_database_is_refused(tmp_path, keep):
    path = tmp_path / "other.sqlite"
    with closing(sqlite3.connect(path)) as other:
        other.execute("CREATE TABLE notes (text)")
    path.write_bytes(path.read_bytes()[:keep])
    with pytest.raises(InputError, match="not a Zotero database"):
        read_library(path)


def test_library_show_reads_a_real_database(shared, sidecite):
    shown = sidecite(
        "library", "show", shared / "samples/zotero_sqlite/papis/zotero.sqlite", "--format", "jsonl"
    )
    works = {work["doi"]: work for work in map(json.loads, shown.out.splitlines())}
    assert len(works) == 5
    euler = works["10.4007/annals.2009.170.1417"]
    assert (euler["year"], euler["venue"], len(euler["authors"])) == (2009, "Annals of Mathematics", 2)
