import errno
import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from sidecite.engine.errors import StorageError
from sidecite.engine.library import add_work, read_library
from sidecite.engine.records import Work
from tests.support.kill import kill_after, kill_delays

OLD = b"@misc{own, title = {Mine}}\n"
WORK = Work("w", "New", year=2014)
WRITER = """
import itertools, pathlib, sys
from sidecite.engine.library import add_work, tag_entry
from sidecite.engine.records import Work
path = pathlib.Path(sys.argv[1])
add_work(path, Work("w", "Warming up"))
ready()
for number in itertools.count():
    add_work(path, Work("w", f"Work {number}"))
    tag_entry(path, "Warming", [f"label {number}"])
    print(number)
"""


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "paper" / "references.bib"
    path.parent.mkdir()
    path.write_bytes(OLD)
    return path


@pytest.mark.parametrize("delay", kill_delays(0.1))
def test_a_kill_loses_nothing_and_leaves_nothing_half_written(path, delay):
    finished = len(kill_after(delay, WRITER, path))
    library = read_library(path)
    assert path.read_bytes().startswith(OLD)
    assert not library.problems
    _, tagged, *added = (entry.work for entry in library.entries)
    assert finished <= len(tagged.subjects) <= len(added) <= finished + 1
    assert [work.title for work in added] == [f"Work {number}" for number in range(len(added))]
    add_work(path, WORK)
    assert list(path.parent.iterdir()) == [path]


def meddle(monkeypatch, action):
    """Run `action` at the last moment of a write, when the new version is already on the disk."""
    monkeypatch.setattr(os, "fsync", lambda _: action())


def test_another_programs_save_is_kept(path, monkeypatch):
    theirs = OLD + b"@misc{theirs, title = {Theirs}}\n"
    meddle(monkeypatch, lambda: path.write_bytes(theirs))
    add_work(path, WORK)
    assert [entry.work.title for entry in read_library(path).entries] == ["Mine", "Theirs", "New"]


def test_a_file_that_keeps_changing_is_left_alone(path, monkeypatch):
    meddle(monkeypatch, lambda: path.write_bytes(path.read_bytes() + b"\n"))
    with pytest.raises(StorageError, match="keeps changing"):
        add_work(path, WORK)
    assert path.read_bytes().strip() == OLD.strip()


def test_a_full_disk_changes_nothing(path, monkeypatch):
    def fail():
        raise OSError(errno.ENOSPC, "No space left on device")

    meddle(monkeypatch, fail)
    with pytest.raises(StorageError, match="No space left"):
        add_work(path, WORK)
    assert (path.read_bytes(), list(path.parent.iterdir())) == (OLD, [path])


def test_a_read_only_file_is_not_replaced(path):
    path.chmod(0o444)
    with pytest.raises(StorageError, match="read-only"):
        add_work(path, WORK)
    assert path.read_bytes() == OLD


def test_a_read_only_folder_gets_a_sentence(path, request):
    path.parent.chmod(0o555)
    request.addfinalizer(lambda: path.parent.chmod(0o755))
    if os.access(path.parent, os.W_OK):
        pytest.skip("this user may write anywhere")
    with pytest.raises(StorageError, match="Cannot write"):
        add_work(path, WORK)


def test_two_copies_take_turns(path):
    with ThreadPoolExecutor(4) as pool:
        keys = list(pool.map(lambda n: add_work(path, Work("w", f"Work {n}")).key, range(12)))
    assert sorted(entry.key for entry in read_library(path).entries[1:]) == sorted(set(keys))
    assert len(set(keys)) == 12


@pytest.mark.skipif(os.name == "nt", reason="links and modes work differently")
def test_a_link_and_the_mode_survive(path):
    path.chmod(0o640)
    link = path.with_name("link.bib")
    link.symlink_to(path)
    add_work(link, WORK)
    assert (link.is_symlink(), path.stat().st_mode & 0o777, len(read_library(path).entries)) == (
        True,
        0o640,
        2,
    )
