import json

import msgspec
import pytest

from sidecite.engine import sources
from sidecite.engine.collection import open_collection
from sidecite.engine.errors import CancelledError, StorageError
from sidecite.engine.labelling import State
from sidecite.engine.progress import Progress
from sidecite.engine.sources.recipe import RECIPE, folder_of
from tests.support.catalogue import TITLES, open_session, title_sheet
from tests.support.corpus import make_works, uri


def test_finished_records_join_every_build_once_and_follow_a_rename(small_collection, tmp_path):
    session = open_session(title_sheet(tmp_path / "batch.csv"), small_collection)
    session.add(uri("volcanoes"))
    session.mark(State.FINISHED, 1)
    session.close()
    path = tmp_path / "works.jsonl"
    path.write_bytes(msgspec.json.Encoder().encode_lines(make_works(10)))

    def labels(name):
        return [work.subjects for work in open_collection(name).works if work.title in TITLES]

    sources.rename_holding("small", "renamed")
    sources.build_from_files("renamed", [path])
    assert labels("renamed") == [(uri("volcanoes"),)]
    path.unlink()
    assert sources.rebuild_collection("renamed").records == 11
    assert labels("renamed") == [(uri("volcanoes"),)]


def test_a_cancelled_build_is_resumed_without_the_network(openalex):
    class Stopper(Progress):
        def report(self, stage, fraction=None):
            if stage == "Reading records":
                raise CancelledError

    openalex.shrink(75)
    origin = sources.Origin.of_topic("lava")
    with pytest.raises(CancelledError):
        sources.grow_collection("lava", origin, Stopper())
    openalex.seen = []
    assert sources.grow_collection("lava", sources.current_origin("lava")).records > 10
    assert openalex.seen == []
    assert not sources.list_holdings()[0].recipe.unfinished


@pytest.mark.parametrize(("text", "message"), [(json.dumps({"format": 99}), "newer"), ("{", "delete it")])
def test_a_recipe_that_cannot_be_read_is_left_alone(small_collection, text, message):
    path = folder_of("small") / RECIPE
    path.parent.mkdir(parents=True)
    path.write_text(text)
    with pytest.raises(StorageError, match=message):
        sources.rebuild_collection("small")
    assert path.read_text() == text
    assert [holding.name for holding in sources.list_holdings()] == ["small"]
