"""Feed damaged copies of bibliographies to the readers and to the .bib editor. Too slow for the test suite.

    python scripts/fuzz_readers.py FILE... [--seconds N] [--seed N]

Anything but a result or a `SideciteError` is a finding, and so is a small input that takes long.
"""

import argparse
import random
import sys
import tempfile
import time
import traceback
from contextlib import suppress
from pathlib import Path

from sidecite.engine.errors import SideciteError
from sidecite.engine.formats import read_records
from sidecite.engine.formats.bibtex.edits import BibFile
from sidecite.engine.library import cite_as, read_library
from sidecite.engine.records import Work

SEED_SIZE = 8000
SLOW = 1.0  # CPU seconds
PIECES = [
    *(sign.encode() for sign in "{}()[]\"\\$%#@,;=<>&~-.: \t\r\n\0é'"),
    *(b" and ", b"@misc{", b"\n@a{", b"@comment{", b"10.1234/", b"(2014)", b", 2014, ", b"Aa, B.", b"\xff"),
]


def damaged(data: bytes, generator: random.Random) -> bytes:
    """A few cuts and insertions. Some are long repetitions, which show up code that is slower than linear."""
    for _ in range(generator.randint(1, 5)):
        start = generator.randrange(len(data) + 1)
        own = data[start : start + generator.randint(1, 30)]
        piece = generator.choice([own, b"", generator.choice(PIECES), b"".join(generator.sample(PIECES, 2))])
        repeats = 100_000 // (len(piece) + 1) if generator.random() < 0.04 else 1
        data = data[:start] + piece * repeats + data[start + generator.choice((0, 1, 20)) :]
    return data


def exercise(path: Path) -> None:
    with suppress(SideciteError):
        for record in list(read_records(path))[:20]:
            if isinstance(record, Work):
                cite_as("bibtex", record)
        if read_library(path).editable:
            file = BibFile(path.read_text("latin-1"), path.name)
            work = Work("new", "A new work")
            file.addition(work, file.key_for(work))
            for entry in file.entries[:3]:
                tagged = BibFile(file.tagging(entry, ["Ice, Dry"]).applied_to(file.text), path.name)
                assert any("Ice, Dry" in entry.work.subjects for entry in tagged.entries)


def finding(path: Path) -> str:
    start = time.process_time()
    try:
        exercise(path)
    except Exception:
        return traceback.format_exc(limit=-2)
    spent = time.process_time() - start
    return f"took {spent:.1f} s" if spent > SLOW else ""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--seconds", type=float, default=60, help="of CPU time")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    seeds = [path.read_bytes()[:SEED_SIZE] for path in arguments.files]
    generator, folder = random.Random(arguments.seed), Path(tempfile.mkdtemp(prefix="fuzz-"))
    runs = findings = 0
    while time.process_time() < arguments.seconds:
        runs += 1
        path = folder / str(runs)
        path.write_bytes(damaged(generator.choice(seeds), generator))
        if found := finding(path):
            findings += 1
            print(f"{path}: {found}", flush=True)
        else:
            path.unlink()
    print(f"{runs} inputs, {findings} findings")
    sys.exit(bool(findings))


if __name__ == "__main__":
    main()
