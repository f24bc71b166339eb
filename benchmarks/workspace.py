"""The data sets, and the cases and collections made from them, which are kept for later parts and runs.

WORK/SET/TASK/       the yardstick's train.jsonl, queries.jsonl and answers.jsonl
WORK/SET/home/       a data folder with the one collection "yardstick", built from train.jsonl
WORK/SET/build.json  what that build cost; while this is there, it is not built again
"""

import gzip
import json
import os
import random
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar
from unittest.mock import patch

from benchmarks.processes import SIDECITE, run
from benchmarks.timing import Cost
from sidecite.engine.formats import read_queries, read_records
from sidecite.engine.records import Query, Work

T = TypeVar("T")

COLLECTION = "yardstick"
TASKS = {
    "econbiz": "subjects",
    "tibkat-de": "subjects",
    "ieee-vis": "citations",
    "archaeology": "citations",
    "researchers": "related",
}
QUERIES = 500
FEWEST = 200  # A trial run shrinks no input below this.


@dataclass(frozen=True)
class Workspace:
    data: Path
    work: Path
    bench: Path
    annif: Path | None = None
    fraction: float = 1.0

    def scaled(self, size: int) -> int:
        return max(min(size, FEWEST), round(size * self.fraction))

    def folder(self, *names: str) -> Path:
        folder = self.work.joinpath(*names)
        folder.mkdir(parents=True, exist_ok=True)
        return folder

    def cases(self, name: str, task: str = "", part: str = "test", known: int | None = None) -> Path:
        """With `known`, each query is an early draft: a title and that many references."""
        task = task or TASKS[name]
        stem, options = task if part == "test" else f"{task}-{part}", ["--part", part]
        if known is not None:
            stem, options = f"{stem}-known-{known}", [*options, "--known", known]
        folder = self.folder(name) / stem
        if not folder.exists():
            draft = folder.with_suffix(".draft")
            run(sys.executable, self.bench / "yardstick.py", "cases", self.data / name, task, draft, *options)
            draft.rename(folder)
        return folder

    def vocabulary(self, name: str) -> Path | None:
        return next((self.data / name).glob("vocabulary.*"), None)

    def records(self, name: str, share: float = 1.0) -> Path:
        """The file that a set's collection is built from, or a random share of it."""
        whole = self.cases(name) / "train.jsonl" if name in TASKS else self.data / name / "titles.tsv.gz"
        share *= self.fraction
        if share == 1:
            return whole
        path = self.folder(name) / f"{share:g}-of-{whole.name.removesuffix('.gz')}"
        if not path.exists():
            with (gzip.open if whole.suffix == ".gz" else open)(whole, "rb") as file:
                slicer = self._some_works if name in TASKS else self._some
                path.write_bytes(b"".join(slicer(list(file), share)))
        return path

    def works(self, name: str) -> list[Work]:
        """The records of a set's collection, without the works that are only cited."""
        return [work for work in read_records(self.records(name)) if work.title]

    def queries(self, name: str) -> list[Query]:
        queries = list(read_queries(self.cases(name) / "queries.jsonl"))
        return random.Random(0).sample(queries, min(len(queries), self.scaled(QUERIES)))

    def built(self, name: str, tenth: bool = False) -> Cost:
        """Build a set's collection through the command line, unless that is done, and say what it cost."""
        folder = self.folder(f"{name}-tenth" if tenth else name)

        def build() -> Cost:
            words = ["collection", "build", COLLECTION, self.records(name, 0.1 if tenth else 1)]
            if vocabulary := self.vocabulary(name):
                words += ["--vocabulary", vocabulary]
            return run(SIDECITE, *words, SIDECITE_HOME=folder / "home").cost

        return Cost(*kept(folder / "build.json", build))

    @contextmanager
    def home(self, name: str = "") -> Iterator[Path]:
        """A fresh data folder, for this process and its children, in which a set's collection is linked."""
        with TemporaryDirectory(dir=self.folder()) as scratch, patch.dict(os.environ, SIDECITE_HOME=scratch):
            if name:
                self.built(name)
                link = Path(scratch, "collections", COLLECTION)
                link.parent.mkdir()
                link.symlink_to(self.work / name / "home" / "collections" / COLLECTION)
            yield Path(scratch)

    def _some(self, items: Sequence[T], share: float) -> list[T]:
        size = min(len(items), max(FEWEST, round(len(items) * share)))
        return [items[number] for number in sorted(random.Random(0).sample(range(len(items)), size))]

    def _some_works(self, lines: Sequence[bytes], share: float) -> list[bytes]:
        """Some of the records, and as in the whole set, the other works that they cite twice or more."""
        works = [(line, json.loads(line)) for line in lines]
        records = self._some([(line, work) for line, work in works if "title" in work], share)
        counts = Counter(cited for _, work in records for cited in work.get("references", ()))
        cited = [line for line, work in works if "title" not in work and counts[work["id"]] >= 2]
        return [line for line, _ in records] + cited


def kept(path: Path, measure: Callable[[], object]) -> list:
    """A costly measurement as JSON has it, made only if `path` does not hold it yet."""
    if not path.exists():
        path.write_text(json.dumps(measure()))
    return json.loads(path.read_text())
