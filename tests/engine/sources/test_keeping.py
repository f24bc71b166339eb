import pytest

from sidecite.engine import sources
from sidecite.engine.collection import open_collection
from sidecite.engine.errors import InputError
from sidecite.engine.sources.recipe import Recipe, read_recipe, write_recipe
from tests.support.catalogue import title_sheet
from tests.support.systems import ignore_case, keep_in_use

pytestmark = pytest.mark.usefixtures("small_collection")
DOWNLOAD = Recipe(origin=sources.Origin.of_topic("ice"), unfinished=True)


@pytest.fixture(params=["case matters", "case is ignored"])
def either_system(request, monkeypatch, home):
    if request.param == "case is ignored":
        ignore_case(monkeypatch, home)


def names():
    return [holding.name for holding in sources.list_holdings()]


@pytest.mark.usefixtures("either_system")
def test_a_rename_may_change_only_the_case():
    write_recipe("small", DOWNLOAD)
    sources.rename_holding("small", "Small")
    assert (names(), read_recipe("Small")) == (["Small"], DOWNLOAD)
    assert open_collection("Small").summary.records == 200


@pytest.mark.usefixtures("either_system")
def test_a_name_in_another_case_is_taken(tmp_path):
    write_recipe("ice", DOWNLOAD)
    with pytest.raises(InputError, match="already a collection called 'ice'"):
        sources.rename_holding("small", "ICE")
    with pytest.raises(InputError, match="already a collection called 'small'"):
        sources.build_from_files("Small", [title_sheet(tmp_path / "new.csv")])
    with pytest.raises(InputError, match="already a collection called 'small'"):
        sources.grow_collection("Small", DOWNLOAD.origin)
    assert (names(), read_recipe("ice")) == (["small", "ice"], DOWNLOAD)


def test_a_collection_in_use_is_renamed_and_renamed_back(small_collection, monkeypatch):
    keep_in_use(monkeypatch, small_collection.folder)
    for old, new in (("small", "other"), ("other", "small")):
        sources.rename_holding(old, new)
        assert names() == [new]
        assert open_collection(new).search("lava")
    assert not small_collection.is_current
    assert small_collection.works.get("w7").id == "w7"


def test_a_change_of_case_waits_until_the_collection_is_closed(small_collection, monkeypatch):
    keep_in_use(monkeypatch, small_collection.folder)
    with pytest.raises(InputError, match="in use"):
        sources.rename_holding("small", "Small")
    assert small_collection.is_current


def test_a_collection_in_use_is_removed_and_its_files_go_later(small_collection):
    with pytest.MonkeyPatch.context() as patch:
        keep_in_use(patch, small_collection.folder)
        sources.remove_holding("small")
        assert (names(), small_collection.folder.exists()) == ([], True)
    assert (names(), small_collection.folder.parent.exists()) == ([], False)
