"""Time opening, matching, reopening and editing a bibliography of 10,000 entries, beside bibtexparser.

    python benchmarks/libraries.py DATA

DATA is a folder with works.jsonl.gz. Its records are written as BibTeX, and matched against themselves.
"""

import argparse
import os
import tempfile
import time
from collections.abc import Callable
from itertools import cycle, islice
from pathlib import Path

import bibtexparser

from sidecite.engine.formats import read_records
from sidecite.engine.library import add_work, export_works, read_library, tag_entry
from sidecite.engine.matching import Matcher
from sidecite.engine.records import Work


def seconds(job: Callable[[], object]) -> float:
    start = time.process_time()
    job()
    return time.process_time() - start


def measure(works: list[Work], size: int, path: Path) -> dict[str, float]:
    export_works(islice(cycle(works), size), path)
    matcher = Matcher.of(works)

    def open_and_match() -> None:
        matcher.match([entry.work for entry in read_library(path).entries])

    return {
        "bibtexparser, bare parse": seconds(lambda: bibtexparser.parse_file(str(path))),
        "open and match": seconds(open_and_match),
        "reopen and match": seconds(open_and_match),
        "reopen": seconds(lambda: read_library(path)),
        "add": seconds(lambda: add_work(path, Work("new", "Timing"))),
        "tag": seconds(lambda: tag_entry(path, "Timing", ["Speed"])),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--entries", type=int, default=10_000)
    arguments = parser.parse_args()
    records = read_records(arguments.data / "works.jsonl.gz")
    works = list(
        islice((work for work in records if isinstance(work, Work) and work.title), arguments.entries)
    )
    with tempfile.TemporaryDirectory() as folder:
        os.environ["SIDECITE_HOME"] = folder
        for name, spent in measure(works, arguments.entries, Path(folder) / "library.bib").items():
            print(f"{name:<26}{spent:6.2f} CPU s")


if __name__ == "__main__":
    main()
