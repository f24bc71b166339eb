"""Time opening, matching, reopening and editing a bibliography of 10,000 entries, beside bibtexparser.

    python benchmarks/libraries.py DATA

DATA is a folder with works.jsonl.gz. Its first records make both a collection and the bibliography.
"""

import argparse
import os
import tempfile
import time
from collections.abc import Callable
from itertools import cycle, islice
from pathlib import Path

import bibtexparser

from sidecite.engine.collection import build_collection, open_collection
from sidecite.engine.formats import read_records
from sidecite.engine.library import add_work, export_works, read_library, tag_entry
from sidecite.engine.records import Work
from sidecite.engine.writing import Adviser


def seconds(job: Callable[[], object]) -> float:
    start = time.process_time()
    job()
    return time.process_time() - start


def measure(works: list[Work], size: int, path: Path) -> dict[str, float]:
    export_works(islice(cycle(works), size), path)
    build_collection("timing", works)
    collection = open_collection("timing")

    def open_and_match() -> None:
        Adviser().retracted(read_library(path), collection)  # This matches every entry, as the window does.

    return {
        "bibtexparser, bare parse": seconds(lambda: bibtexparser.parse_file(str(path))),
        "open and match": seconds(open_and_match),
        "reopen and match": seconds(open_and_match),
        "add": seconds(lambda: add_work(path, Work("new", "Timing"))),
        "tag": seconds(lambda: tag_entry(path, "Timing", ["Speed"])),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--entries", type=int, default=10_000)
    parser.add_argument("--records", type=int, default=10_000, help="repeated until there are enough entries")
    arguments = parser.parse_args()
    records = read_records(arguments.data / "works.jsonl.gz")
    works = list(
        islice((work for work in records if isinstance(work, Work) and work.title), arguments.records)
    )
    with tempfile.TemporaryDirectory() as folder:
        os.environ["SIDECITE_HOME"] = folder
        for name, spent in measure(works, arguments.entries, Path(folder) / "library.bib").items():
            print(f"{name:<26}{spent:6.2f} CPU s")


if __name__ == "__main__":
    main()
