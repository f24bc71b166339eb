"""Stored data from each release, which every later one must open.

`1/` holds a data folder and two exports as the first formats wrote them, less the collection's index and
weights. Never make them again: when a format changes, add a folder beside this one.
"""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import msgspec
import pytest

from sidecite.desktop.shell.window import WindowSettings
from sidecite.desktop.writing.settings import WritingSettings
from sidecite.engine import sources
from sidecite.engine.clicks import Action, ClickSettings, import_clicks, latest_rows
from sidecite.engine.collection import building, import_collection, list_collections, open_collection
from sidecite.engine.errors import NewerFormatError
from sidecite.engine.labelling import LabellingSettings, finished_records
from sidecite.engine.library.history import _History
from sidecite.engine.recommender import Recommender
from sidecite.engine.records import Query, Task
from sidecite.engine.selection import SelectionSettings
from sidecite.engine.writing import Dismissals
from tests.support.catalogue import open_session, title_sheet
from tests.support.corpus import uri
from tests.support.openalex import openalex  # noqa: F401

STORES = Path(__file__).with_name("1")
SECTIONS = [ClickSettings, LabellingSettings, SelectionSettings, WindowSettings, WritingSettings, _History]
CLICKS = [("w1", 1, []), ("w2", 2, [Action.COPIED, Action.ADDED])]

pytestmark = pytest.mark.usefixtures("openalex")


@pytest.fixture
def old_home(home):
    return shutil.copytree(STORES / "home", home)


def clicks():
    return [(row.item, row.rank, row.actions) for row in latest_rows(10)]


def dismissed():
    return Dismissals("/papers/paper.tex", "works").all()


def assert_whole(name):
    collection = open_collection(name)
    assert (collection.summary.records, collection.summary.cited_only) == (40, 50)
    assert collection.works.get("w3").doi == "10.5555/w3"
    assert collection.vocabulary.get(uri("lava")).broader == (uri("volcanoes"),)
    answer = Recommender(collection).suggest(Task.SUBJECTS, Query(title="Magma and lava"), gate=False)
    assert uri("volcanoes") in [suggestion.id for suggestion in answer.suggestions]


def test_a_collection_is_rebuilt_from_its_records(old_home):
    (summary,) = list_collections()
    assert summary.quality[Task.SUBJECTS].thresholds
    assert_whole("small")


def test_an_exported_collection_with_outdated_weights_is_trained_again(monkeypatch):
    monkeypatch.setattr(building, "WEIGHTS_FORMAT", building.WEIGHTS_FORMAT + 1)
    assert_whole(import_collection(STORES / "small.sidecite").name)


def test_a_download_is_resumed(old_home, openalex):  # noqa: F811
    openalex.shrink(75)
    assert [holding.name for holding in sources.list_holdings() if holding.recipe.unfinished] == ["old"]
    sources.grow_collection("old", sources.current_origin("old"))
    assert open_collection("old").works.get("openalex:W3").doi == "10.5555/3"
    assert "cites:W3" in openalex.seen[0].url


def test_the_click_log_opens(old_home):
    assert clicks() == CLICKS


def test_exported_clicks_are_imported():
    import_clicks([STORES / "clicks.csv"])
    assert clicks() == CLICKS


def test_dismissals_open(old_home):
    assert [(suggestion.id, suggestion.work.doi) for suggestion in dismissed()] == [("w3", "10.5555/w3")]


def test_labelling_goes_on_where_it_stopped(small_collection, home, tmp_path):
    shutil.copytree(STORES / "home" / "labelling", home / "labelling")
    with closing(open_session(title_sheet(tmp_path / "batch.csv"), small_collection)) as session:
        assert (session.position, session.decision.rejected) == (1, (uri("dune"),))
        assert finished_records("small")[0].subjects == (uri("lava"),)
        assert session.undo()


@pytest.mark.parametrize("section", SECTIONS)
def test_no_setting_is_lost(old_home, section):
    stored = json.loads((old_home / "settings" / f"{section.name}.json").read_bytes())["values"]
    assert json.loads(msgspec.json.encode(section.load())) == stored


def make_newer(path):
    if path.suffix == ".sqlite":
        with closing(sqlite3.connect(path)) as database:
            database.execute("PRAGMA user_version = 99")
    else:
        path.write_text(json.dumps(json.loads(path.read_bytes()) | {"format": 99}))


@pytest.mark.parametrize(
    ("store", "use"),
    [
        ("collections/small/*/summary.json", lambda: open_collection("small")),
        ("collections/small/*/summary.json", lambda: sources.rebuild_collection("small")),
        ("sources/old/recipe.json", lambda: sources.rebuild_collection("old")),
        ("sources/old/recipe.json", lambda: sources.build_from_files("old", [title_sheet(Path("new.csv"))])),
        ("sources/old/openalex.sqlite", lambda: sources.rebuild_collection("old")),
        ("clicks.sqlite", lambda: import_clicks([STORES / "clicks.csv"])),
        ("dismissals.sqlite", dismissed),
        ("labelling/decisions.sqlite", lambda: finished_records("small")),
        *((f"settings/{section.name}.json", section.load) for section in SECTIONS),
    ],
)
def test_a_newer_store_is_refused_untouched(old_home, monkeypatch, store, use):
    monkeypatch.chdir(old_home.parent)
    (path,) = old_home.glob(store)
    make_newer(path)
    before = {file: file.read_bytes() for file in old_home.rglob("*") if file.is_file()}
    with pytest.raises(NewerFormatError, match="upgrade"):
        use()
    assert {file: file.read_bytes() for file in before} == before
