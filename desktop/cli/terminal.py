"""Results go to standard output; progress and warnings to standard error."""

import argparse
import re
import shutil
import sys
from collections.abc import Iterable, Sequence

import msgspec

from sidecite.engine.progress import Progress

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]+")


def plain(text: object) -> str:
    """One line without control characters, which a terminal would obey."""
    return _CONTROLS.sub(" ", str(text))


def say(message: str) -> None:
    print(plain(message), file=sys.stderr)


def print_json(value: object) -> None:
    sys.stdout.buffer.write(msgspec.json.encode(value) + b"\n")


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Aligned columns. On a terminal, the widest are cut until the table fits."""
    lines = [list(header), *([plain(cell) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    room = shutil.get_terminal_size().columns - 2 * len(widths) if sys.stdout.isatty() else sys.maxsize
    while sum(widths) > room and max(widths) > 8:
        widths[widths.index(max(widths))] -= 1
    for line in lines:
        print("  ".join(_fit(cell, width) for cell, width in zip(line, widths, strict=True)).rstrip())


def _fit(cell: str, width: int) -> str:
    return cell.ljust(width) if len(cell) <= width else f"{cell[: width - 1]}…"


def positive(text: str) -> int:
    """An argument type for counts."""
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above zero")
    return int(text)


class TerminalProgress(Progress):
    """A line for each stage, with a running percentage where someone is watching."""

    def __init__(self) -> None:
        self._stage = ""

    def report(self, stage: str, fraction: float | None = None) -> None:
        if stage != self._stage:
            self._stage = stage
            say(f"{stage}...")
        if fraction is not None and sys.stderr.isatty():
            print(f"{fraction:4.0%}", end="\r", file=sys.stderr, flush=True)

    def warn(self, message: str) -> None:
        say(f"warning: {message}")
