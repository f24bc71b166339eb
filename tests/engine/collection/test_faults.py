import json
import subprocess
import sys

import pytest

from sidecite.engine.collection import build_collection, list_collections, open_collection
from sidecite.engine.errors import CancelledError, InputError, NewerFormatError, StorageError
from sidecite.engine.progress import Progress
from sidecite.engine.recommender import Recommender
from sidecite.engine.records import Query, Task, Work
from tests.support.kill import kill_after, kill_delays

TINY = [Work("a", "Lava flows", references=("x", "y"))]
REBUILDING = """
from itertools import count
from sidecite.engine.collection import build_collection
from sidecite.engine.records import Work

for size in count(3):
    build_collection("own", [Work(f"w{n}", f"Lava flow {n}") for n in range(size)])
    ready() if size == 3 else print(size)
"""


class Listening(Progress):
    def __init__(self, act=lambda stage: None):
        self.act, self.warnings = act, []

    def report(self, stage, fraction=None):
        self.act(stage)

    def warn(self, message):
        self.warnings.append(message)


def labels(collection):
    answer = Recommender(collection).suggest(Task.SUBJECTS, Query(title="Lava in a crater"), limit=3)
    return {suggestion.name for suggestion in answer.suggestions}


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("delay", kill_delays(0.4, quick=2))
def test_a_killed_build_leaves_a_whole_version(delay):
    finished = int([3, *kill_after(delay, REBUILDING)][-1])
    progress = Listening()
    collection = open_collection("own", progress)
    assert len(collection.works) in (finished, finished + 1)
    assert len(collection.search("lava", 1000)) == len(collection.works)
    assert not progress.warnings


@pytest.mark.parametrize("at", ["Reading records", "Indexing", "Saving"])
def test_a_cancelled_build_changes_nothing(small_collection, at):
    def cancel(stage):
        if stage == at:
            raise CancelledError

    before = snapshot(small_collection.folder.parent)
    with pytest.raises(CancelledError):
        build_collection("small", TINY, progress=Listening(cancel))
    assert snapshot(small_collection.folder.parent) == before


@pytest.mark.usefixtures("small_collection")
def test_a_second_build_is_refused_while_the_old_version_answers():
    seen = []

    def intrude(stage):
        if stage == "Saving":
            seen.append(labels(open_collection("small")))
            with pytest.raises(InputError, match="being built"):
                build_collection("small", TINY)

    build_collection("small", TINY, progress=Listening(intrude))
    assert seen == [{"Lava", "Crater", "Volcanoes"}]


@pytest.mark.parametrize("name", ["index/datasets", "index/vocabulary.sqlite", "weights/concepts/aae"])
def test_a_damaged_index_or_model_is_rebuilt_from_the_records(small_collection, name):
    path = small_collection.folder / name
    zeros = bytes(path.stat().st_size)
    path.unlink()
    path.write_bytes(zeros)
    progress = Listening()
    assert labels(open_collection("small", progress)) == {"Lava", "Crater", "Volcanoes"}
    assert "being rebuilt" in progress.warnings[0]


def test_damaged_records_are_not_built_on(small_collection):
    path = small_collection.folder / "works.jsonl"
    lines = path.read_bytes().splitlines(keepends=True)
    path.unlink()
    path.write_bytes(b"".join(lines[:100]))
    with pytest.raises(StorageError, match=r"records .* are damaged"):
        open_collection("small")


def test_a_newer_collection_is_refused_untouched(small_collection):
    path = small_collection.folder / "summary.json"
    path.write_text(json.dumps({"format": 99, "records": "many"}))
    before, progress = snapshot(small_collection.folder.parent), Listening()
    with pytest.raises(NewerFormatError):
        open_collection("small")
    with pytest.raises(NewerFormatError):
        build_collection("small", TINY)
    assert list_collections(progress) == []
    assert "newer Sidecite" in progress.warnings[0]
    assert snapshot(small_collection.folder.parent) == before


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on file size")
def test_a_full_disk_keeps_the_old_version(small_collection, tmp_path):
    import resource

    (tmp_path / "works.jsonl").write_text(
        "".join(f'{{"id": "w{n}", "title": "Lava {n}"}}\n' for n in range(1000))
    )
    result = subprocess.run(
        [sys.executable, "-m", "sidecite.desktop", "collection", "build", "small", tmp_path / "works.jsonl"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000)),
        capture_output=True,
        text=True,
    )
    assert result.returncode == 1
    assert result.stderr.splitlines()[-1].startswith("sidecite: Cannot")
    assert open_collection("small").folder == small_collection.folder


def test_a_data_folder_that_cannot_be_made_is_one_sentence(home):
    home.write_text("a file is in the way")
    with pytest.raises(StorageError, match="Cannot create"):
        build_collection("own", TINY)


@pytest.mark.parametrize("pointer", [b"", b"..", b"\xff"])
def test_a_damaged_pointer_costs_no_records(small_collection, pointer):
    def cancel(stage):
        if stage == "Indexing":
            raise CancelledError

    build_collection("own", TINY)
    folder = open_collection("own").folder
    (folder.parent / "current").write_bytes(pointer)
    with pytest.raises(CancelledError):
        build_collection("own", TINY, progress=Listening(cancel))
    assert (folder / "works.jsonl").exists()
    assert open_collection("small").folder == small_collection.folder
