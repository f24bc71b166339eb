import shutil

import pytest
from msgspec.structs import replace

from sidecite.engine.collection import build_collection, open_collection
from sidecite.engine.records import Work
from tests.support.papers import WORKS


@pytest.fixture(scope="session")
def untidy_home(tmp_path_factory):
    """Two collections: "untidy" holds w0 three times and has no labels; "kitchen" has only labels."""
    first = WORKS["w0"]
    works = WORKS | {
        "preprint": replace(first, id="preprint", doi="10.1101/000001", venue="bioRxiv", year=1998),
        "copy": replace(first, id="copy", doi="", title=first.title.upper()),
        "w5": replace(WORKS["w5"], retracted=True),
        "w10": replace(WORKS["w10"], references=(*WORKS["w10"].references, "doi:10.5555/bare")),
    }
    dishes = ["bread yeast flour", "soup leek onion", "cake sugar butter"]
    kitchen = [Work(f"w{n}", f"{dishes[n % 3]} recipe {n}", subjects=(dishes[n % 3][:4],)) for n in range(30)]
    folder = tmp_path_factory.mktemp("untidy")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SIDECITE_HOME", str(folder))
        build_collection("untidy", [replace(work, subjects=()) for work in works.values()])
        build_collection("kitchen", kitchen)
    return folder


@pytest.fixture
def untidy(untidy_home, home):
    shutil.copytree(untidy_home, home, dirs_exist_ok=True)
    return open_collection("untidy")
