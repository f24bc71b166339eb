"""Fixtures for every test: a private data folder, the command line, and the optional shared data."""

import os
import shutil
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import settings

from sidecite.desktop.cli.main import main
from sidecite.engine.collection import build_collection, catalogue, open_collection
from tests.support.corpus import make_concepts, make_works

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
settings.register_profile("quick", derandomize=True, max_examples=50, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    folder = tmp_path / "home"
    monkeypatch.setenv("SIDECITE_HOME", str(folder))
    return folder


@pytest.fixture(scope="session")
def shared():
    """Real files and corpora that cannot be distributed with the project."""
    folder = Path(__file__).parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("there is no shared/ folder beside the checkout")
    return folder


class Result(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def sidecite(capfd):
    """Run a command in this process: `sidecite("collection", "list").out`."""

    def run(*words):
        try:
            status = main([str(word) for word in words])
        except SystemExit as stop:
            status = stop.code
        return Result(status, *capfd.readouterr())

    return run


@pytest.fixture(scope="session")
def small_home(tmp_path_factory):
    """A data folder with the collection "small", built once. Do not write to it."""
    folder = tmp_path_factory.mktemp("small")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SIDECITE_HOME", str(folder))
        build_collection("small", make_works() + make_concepts())
    return folder


@pytest.fixture
def small_collection(small_home, home):
    """This test's own copy of "small": see `tests.support.corpus`."""
    shutil.copytree(small_home, home, dirs_exist_ok=True)
    return open_collection("small")


@pytest.fixture(autouse=True)
def without_starter(request, monkeypatch, tmp_path):
    """Indexing the starter takes seconds, so only tests marked `starter` see it."""
    if not request.node.get_closest_marker("starter"):
        monkeypatch.setattr(catalogue, "starter_bundle", lambda: tmp_path / "no starter")
