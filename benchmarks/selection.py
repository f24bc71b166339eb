"""Run `sidecite evaluate selection` on a data set, with the paper's four searches and with the blend too.

    python -m benchmarks.selection DATA researchers|ieee-vis

The reading lists are the set's `lists.jsonl.gz`. Where it has none, they are the references of the papers of
its test years, and the collection is built from earlier papers only. It is left installed as selection-SET.
"""

import argparse
import tempfile
from pathlib import Path

import msgspec

from benchmarks.growing import split
from sidecite.desktop.cli.main import main as sidecite
from sidecite.engine.collection import build_collection
from sidecite.engine.formats import read_records


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("set")
    arguments = parser.parse_args()
    source, name = arguments.data / arguments.set, f"selection-{arguments.set}"
    lists = source / "lists.jsonl.gz"
    with tempfile.TemporaryDirectory() as folder:
        if lists.exists():
            works = read_records(source / "works.jsonl.gz")
        else:
            works, later = split(source, "test")
            lists = Path(folder) / "lists.jsonl"
            lists.write_bytes(msgspec.json.Encoder().encode_lines(later))
        build_collection(name, works)
        for pool in ([], ["--blend"]):
            if status := sidecite(["evaluate", "selection", str(lists), "--collection", name, *pool]):
                raise SystemExit(status)


if __name__ == "__main__":
    main()
