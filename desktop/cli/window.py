"""`sidecite [BIBLIOGRAPHY]`: open the window, or where there can be none, print what it would show."""

import argparse
from pathlib import Path

from sidecite.desktop.cli.terminal import say
from sidecite.desktop.sample import copy_sample
from sidecite.desktop.shell import NoDisplayError, run_window
from sidecite.engine.errors import InputError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "bibliography", nargs="?", type=Path, metavar="BIBLIOGRAPHY", help="the library to open"
    )
    parser.add_argument("--manuscript", type=Path, metavar="FILE", help="the paper that you are writing")
    parser.add_argument("--sample", action="store_true", help="open a copy of the sample paper")
    parser.add_argument("--version", action="store_true", help="print the version and exit")


def run(arguments: argparse.Namespace) -> None:
    if arguments.version:
        from importlib.metadata import version

        print(f"sidecite {version('sidecite')}")
        return
    paths = copy_sample() if arguments.sample else (arguments.bibliography, arguments.manuscript)
    for path in filter(None, paths):
        if not path.is_file():
            raise InputError(f"There is no file called {path}; `sidecite --help` lists the commands.")
    try:
        run_window(lambda window: window.open_paper(*paths))
    except NoDisplayError as error:
        say(str(error))
        _print_suggestions(*(paths if any(paths) else copy_sample()))


def _print_suggestions(bibliography: Path | None, manuscript: Path | None) -> None:
    from sidecite.desktop.cli import suggest

    parser = argparse.ArgumentParser()
    suggest.configure(parser)
    paper = manuscript or bibliography
    assert paper
    options = [f"--bibliography={bibliography}"] if manuscript and bibliography else []
    for task, heading in (("citations", "Missing citations"), ("subjects", "Subjects")):
        print(f"\n{heading} for {paper.name}", flush=True)
        suggest.run(parser.parse_args([task, str(paper.absolute()), *options]))
