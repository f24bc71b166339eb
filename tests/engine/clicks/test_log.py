import math
import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from sidecite.engine.clicks import (
    NOTICE,
    Action,
    ClickLog,
    Impression,
    Outcome,
    erase_clicks,
    latest_rows,
    read_outcomes,
    report_clicks,
    switch_logging,
    unseen_notice,
)
from sidecite.engine.errors import StorageError
from sidecite.engine.records import Task
from tests.support.clicks import answer
from tests.support.kill import kill_after, kill_delays

CLICKING = """

from sidecite.engine.clicks import Action, ClickLog
from tests.support.clicks import answer
def click(log):
    request = log.record(answer("One", "Two"))
    log.shown(request, "w1", 1)
    log.acted(request, "w2", Action.ADDED)
    assert log.flush(60), log.problem
    return request
log = ClickLog()
"""


@pytest.fixture
def log():
    return ClickLog()


def click(log, name="A title"):
    request = log.record(answer(name))
    log.acted(request, "w1", Action.OPENED)
    return request


def seen():
    return [(row.item, row.rank, row.actions) for row in latest_rows(1000)]


def test_a_request_is_logged_with_what_was_seen_of_it_once(log):
    log.record(answer("Never scrolled to"))
    request = log.record(answer("One", "Two", "Three", features={"title_words": 7, "idf": math.nan}))
    log.shown(request, "w1", 1)
    log.acted(request, "w1", Action.DISMISSED)
    log.shown(request, "w2", 1)  # It has moved up.
    log.shown(request, "w2", 2)
    for action in (Action.COPIED, Action.COPIED, Action.ADDED):
        log.acted(request, "w2", action)
    assert log.flush()
    impressions = (Impression(1, {Action.DISMISSED}), Impression(1, {Action.COPIED, Action.ADDED}))
    expected = Outcome("small", Task.RELATED, {"title_words": 7}, "blend", "random", 0.2, impressions)
    assert list(read_outcomes("small")) == [expected]
    assert [impression.clicked for impression in impressions] == [False, True]
    assert list(read_outcomes("another")) == []


def test_an_action_implies_an_impression_and_can_be_undone(log):
    request = log.record(answer("One", "Two"))
    log.acted(request, "w2", Action.ACCEPTED)
    log.undone(request, "w2", Action.ACCEPTED)
    log.acted(request, "w2", Action.REJECTED)
    log.acted(request, "never suggested", Action.ACCEPTED)
    log.shown("unknown request", "w1", 1)
    log.shown(request, "half a pair \ud800", 1)
    assert log.flush()
    assert seen() == [("w2", 2, [Action.REJECTED])]


def test_nothing_is_written_while_the_log_is_off(log, home):
    switch_logging(False)
    click(log)
    assert log.flush()
    assert seen() == []
    assert not list(home.glob("clicks.*"))
    switch_logging(True)
    click(log)
    assert log.flush()
    assert len(seen()) == 1


def test_unreadable_settings_count_as_off(log, home):
    switch_logging(False)
    (home / "settings" / "clicks.json").write_text("{")
    click(log)
    assert log.flush()
    assert seen() == []
    assert "clicks.json" in log.problem


def test_erasing_leaves_no_trace_even_with_another_copy_open(log, home):
    request = click(log, "A secret topic")
    log.flush()
    with closing(sqlite3.connect(home / "clicks.sqlite")) as other:
        other.execute("SELECT * FROM requests").fetchall()
        click(log, "A secret topic")
        log.flush()
        erase_clicks()
        assert not any(b"secret" in file.read_bytes() for file in home.glob("clicks*"))
    log.acted(request, "w1", Action.COPIED)
    assert log.flush()
    assert seen() == []


def test_a_locked_log_does_not_hold_up_the_caller(log, home):
    click(log)
    log.flush()
    with closing(sqlite3.connect(home / "clicks.sqlite")) as other:
        other.execute("BEGIN IMMEDIATE")
        click(log)
        assert not log.flush(0.01)
    assert log.flush()
    assert len(seen()) == 2


def test_what_could_not_be_written_is_kept_until_it_can(log, home):
    home.write_text("A file in the folder's place stops even the superuser.")
    click(log)
    assert not log.flush()
    assert "Cannot create" in log.problem
    home.unlink()
    assert log.flush()
    assert (seen(), log.problem) == ([("w1", 1, [Action.OPENED])], "")


@pytest.mark.skipif(os.name != "posix", reason="needs permissions on folders")
def test_a_read_only_folder_is_survived():
    script = """
import filelock, os, tempfile
if os.geteuid() == 0:  # Permissions do not bind the superuser.
    os.seteuid(65534)
with tempfile.TemporaryDirectory() as folder:
    os.environ["SIDECITE_HOME"] = folder
    os.chmod(folder, 0o500)
    log = ClickLog()
    log.record(answer("One"))
    assert not log.flush() and folder in log.problem
    os.chmod(folder, 0o700)
    assert log.flush(), log.problem
"""
    assert start(script).wait() == 0


@pytest.mark.skipif(os.name != "posix", reason="needs a limit on the size of files")
def test_a_full_disk_loses_nothing_that_was_written():
    script = """
import resource
click(log)
resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, resource.RLIM_INFINITY))
log.acted(log.record(answer("x" * 200_000)), "w1", Action.OPENED)
assert not log.flush() and log.problem
resource.setrlimit(resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY, resource.RLIM_INFINITY))
"""
    assert start(script).wait() == 0
    assert len(seen()) == 3  # The last was written at exit, when there was room again.


def start(script):
    return subprocess.Popen([sys.executable, "-c", CLICKING + script], cwd=Path(__file__).parents[3])


def test_two_copies_share_one_log():
    copies = [start("for _ in range(15): click(log)") for _ in range(2)]
    assert [copy.wait() for copy in copies] == [0, 0]
    assert report_clicks()[:2] == (30, ("all", 60, 30))


def test_a_kill_loses_nothing_that_was_flushed(home):
    flushed = set()
    for delay in kill_delays(0.15):
        flushed.update(kill_after(delay, CLICKING + "ready()\nwhile True: print(click(log))"))
        assert flushed <= {row.request for row in latest_rows(10**6) if row.added}
    assert flushed
    with closing(sqlite3.connect(home / "clicks.sqlite")) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def test_a_newer_store_is_refused_and_untouched(log, home):
    home.mkdir()
    path = home / "clicks.sqlite"
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA user_version = 99")
    before = path.read_bytes()
    click(log)
    assert not log.flush()
    assert "newer Sidecite" in log.problem
    for use in (report_clicks, erase_clicks):
        with pytest.raises(StorageError, match="newer Sidecite"):
            use()
    assert path.read_bytes() == before


def test_a_damaged_log_is_reported_and_can_be_erased(log, home):
    home.mkdir()
    (home / "clicks.sqlite").write_bytes(b"rubbish" * 1000)
    with pytest.raises(StorageError, match="not a database"):
        report_clicks()
    click(log, "Could not be written")
    log.erase()
    click(log, "Afterwards")
    assert log.flush()
    assert [row.item_name for row in latest_rows(9)] == ["Afterwards"]


def test_the_notice_comes_once_and_waits_until_there_is_a_log():
    switch_logging(False)
    assert unseen_notice() == ""
    switch_logging(True)
    assert [unseen_notice(), unseen_notice()] == [NOTICE, ""]
