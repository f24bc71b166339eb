"""Imports go one way, and a suggestion does without the libraries that only training needs."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]

# From the top down. A part may import those in later rows, and none in its own.
LAYERS = [
    "desktop.__main__",
    "desktop.cli",
    "desktop.shell",
    "desktop.writing desktop.labelling desktop.collections desktop.insights",
    "desktop.shared desktop.holdings desktop.sample",
    "engine.sources",
    "engine.writing engine.labelling engine.evaluation",
    "engine.recommender engine.learning",
    "engine.reasons",
    "engine.collection",
    "engine.training",
    "engine.selection engine.clicks",
    "engine.models",
    "engine.zotero",
    "engine.library engine.matching engine.vocabulary engine.search",
    "engine.formats",
    "engine.settings engine.cache",
    "engine.database engine.matrices engine.workers",
    "engine.files engine.arrays",
    "engine.errors engine.home engine.progress engine.records engine.text",
    "resources.RESOURCES",
]
DEPTHS = {part: depth for depth, row in enumerate(LAYERS) for part in row.split()}


def imported_names(path):
    """Wherever they stand: many imports are inside functions, to keep start-up short."""
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.fixture(scope="module")
def imports():
    """Pairs of a part and a name that it imports."""
    return {
        (".".join(path.relative_to(ROOT).with_suffix("").parts[:2]), name)
        for package in ("engine", "desktop")
        for path in (ROOT / package).rglob("*.py")
        for name in imported_names(path)
    }


def test_every_part_has_its_layer(imports):
    assert {part for part, _ in imports} <= DEPTHS.keys()


def test_imports_only_go_down(imports):
    pairs = {(part, ".".join(name.split(".")[1:3])) for part, name in imports if name.startswith("sidecite.")}
    assert [(part, used) for part, used in pairs if part != used and DEPTHS[used] <= DEPTHS[part]] == []


def test_the_engine_never_imports_qt(imports):
    users = {part.partition(".")[0] for part, name in imports if name.startswith(("PySide6", "shiboken6"))}
    assert users == {"desktop"}


def test_a_suggestion_imports_neither_qt_nor_what_training_needs(small_collection):
    script = """
import sys
from sidecite.desktop.cli.main import main

for task in ("citations", "related", "subjects"):
    for algorithm in ("auto", "blend", "mlt-title" if task == "related" else "aae"):
        main(["suggest", task, "--title", "Magma and lava", "--collection=small", "--algorithm", algorithm])
print(sorted({"torch", "gensim", "sklearn", "PySide6"} & sys.modules.keys()))
"""
    lines = subprocess.check_output([sys.executable, "-c", script], text=True).splitlines()
    assert sum(line.startswith("1 ") for line in lines) == 9
    assert lines[-1] == "[]"
