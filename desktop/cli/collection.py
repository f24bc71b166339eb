"""`sidecite collection`: build, grow, inspect, share and remove collections."""

import argparse
from itertools import chain
from pathlib import Path

from sidecite.desktop.cli.terminal import TerminalProgress


def configure(parser: argparse.ArgumentParser) -> None:
    build = parser.add_subparsers(required=True).add_parser("build")
    build.add_argument("name")
    build.add_argument("files", nargs="+", type=Path)
    build.add_argument("--vocabulary", type=Path)
    build.add_argument("--word-vectors", type=Path)
    build.add_argument("--algorithm", action="append", default=[])


def run(arguments: argparse.Namespace) -> None:
    from sidecite.engine.collection import build_collection
    from sidecite.engine.sources import read_sources
    from sidecite.engine.vocabulary import read_vocabulary

    progress = TerminalProgress()
    concepts = read_vocabulary(arguments.vocabulary, progress) if arguments.vocabulary else ()
    records = chain(concepts, read_sources(arguments.files, progress))
    build_collection(
        arguments.name,
        records,
        algorithms=[name for name in arguments.algorithm if name != "auto"],
        word_vectors=arguments.word_vectors,
        progress=progress,
    )
