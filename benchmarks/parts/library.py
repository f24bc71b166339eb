"""Opening, matching and editing a bibliography, beside bibtexparser's bare parse."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path

import bibtexparser

from benchmarks.papers import write_paper
from benchmarks.processes import sidecite
from benchmarks.report import API, COMMAND, Peer, Row, Target
from benchmarks.timing import once
from benchmarks.workspace import COLLECTION, Workspace
from sidecite.engine.collection import open_collection
from sidecite.engine.library import add_work, read_library, tag_entry
from sidecite.engine.records import Work
from sidecite.engine.writing.lookup import Lookup

SET = "archaeology"
# By the number of entries: the ratios to reach when opening, and when reopening.
TARGETS = {100: (None, None), 10_000: (2, 0.4)}


def measure(workspace: Workspace) -> Iterator[Row]:
    logging.getLogger("bibtexparser").setLevel(logging.ERROR)
    works = workspace.works(SET)
    for size, ratios in TARGETS.items():
        entries = workspace.scaled(size)
        with workspace.home(SET) as home:
            path, _ = write_paper(home, works, entries)
            rows = list(_through_python(path, ratios))
        with workspace.home(SET) as home:
            rows += _through_commands(*write_paper(home, works[:-1], entries), works[-1])
        yield from (row._replace(what=f"{entries:,} entries: {row.what}") for row in rows)


def _through_python(path: Path, ratios: Sequence[float | None]) -> Iterator[Row]:
    collection = open_collection(COLLECTION)

    def open_and_match() -> None:
        Lookup(collection).find([entry.work for entry in read_library(path).entries])

    peer = Peer("bibtexparser", once(bibtexparser.parse_file, str(path)))
    for what, ratio in zip(("open and match", "reopen and match"), ratios, strict=True):
        yield Row(what, API, once(open_and_match), peer, Target(ratio))
    yield Row("add", API, once(add_work, path, Work("new", "Timing")))
    yield Row("tag", API, once(tag_entry, path, "Timing", ["Speed"]))


def _through_commands(path: Path, manuscript: Path, new: Work) -> Iterator[Row]:
    collection = ("--collection", COLLECTION)
    for what, words in {
        "open, match and suggest": ("suggest", "citations", manuscript, *collection),
        "show": ("library", "show", path),
        "add": ("library", "add", path, new.id, *collection),
        "tag": ("library", "tag", path, "cited0", "Speed"),
    }.items():
        yield Row(what, COMMAND, sidecite(*words))
