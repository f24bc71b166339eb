"""The `sidecite` entry point. Only the chosen command's module is imported, which keeps start-up short."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from sidecite.desktop.cli.terminal import say
from sidecite.engine.errors import SideciteError

# Each names a module here with `configure(parser)` and `run(arguments)`; so does "window", the default.
COMMANDS = {
    "suggest": "suggest missing citations, related works or subject labels",
    "library": "show a bibliography, add a work to it, or tag an entry",
    "collection": "build, grow, list, share and remove collections",
    "label": "label a batch of records, in the window or unattended",
    "evaluate": "run the papers' experiments on a collection",
    "clicks": "export, report, import or erase the click log",
}


def main(argv: Sequence[str] | None = None) -> int:
    # A request's matrices are small: more threads gain nothing, and stall each other on a busy computer.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # Not every terminal can show every title.
    try:
        _run(list(sys.argv[1:] if argv is None else argv))
        sys.stdout.flush()
    except SideciteError as error:
        say(f"sidecite: {error}")
        return 1
    except KeyboardInterrupt:
        say("sidecite: Cancelled.")
        return 130
    except BrokenPipeError:
        # The reader has had enough, as `head` does. Keep Python from complaining at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0


def _run(words: list[str]) -> None:
    if words and words[0] in COMMANDS:
        name = words.pop(0)
        parser = argparse.ArgumentParser(prog=f"sidecite {name}", description=COMMANDS[name])
    else:
        name = "window"
        parser = argparse.ArgumentParser(
            prog="sidecite",
            description="Open the window on a bibliography.",
            epilog="commands:\n" + "\n".join(f"  {name:<12}{text}" for name, text in COMMANDS.items()),
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
    command = import_module(f"sidecite.desktop.cli.{name}")
    command.configure(parser)
    command.run(parser.parse_args(words))
