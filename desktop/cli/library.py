"""`sidecite library`: show a bibliography, add a work to it, tag an entry, or undo either."""

import argparse
from pathlib import Path

import msgspec

from sidecite.desktop.cli.terminal import TerminalProgress, plain, print_json, print_table, say
from sidecite.engine.errors import InputError
from sidecite.engine.library import Entry, add_work, read_library, remember_edit, tag_entry, undo_last_edit
from sidecite.engine.records import Work
from sidecite.engine.text import family_name


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(required=True)

    def action(name: str, description: str, run: object) -> argparse.ArgumentParser:
        parser = actions.add_parser(name, help=description, description=description)
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.set_defaults(action=run)
        return parser

    show = action("show", "list the entries of a bibliography in any format", _show)
    show.add_argument("--format", choices=("table", "jsonl"), default="table")
    add = action("add", "add a work to a .bib file, and print its key", _add)
    add.add_argument("work", metavar="WORK_ID", help="an id as `sidecite suggest` prints it, or a DOI")
    add.add_argument("--collection", metavar="NAME", help="where to look; by default, in all")
    tag = action("tag", "add keywords to an entry of a .bib file", _tag)
    tag.add_argument("key", metavar="KEY")
    tag.add_argument("labels", nargs="+", metavar="LABEL")
    action("undo", "take back the latest add or tag", _undo)


def run(arguments: argparse.Namespace) -> None:
    arguments.action(arguments)


def _show(arguments: argparse.Namespace) -> None:
    library = read_library(arguments.file)
    for problem in library.problems:
        TerminalProgress().warn(f"{arguments.file}, {problem}")
    if arguments.format == "table":
        print_table(("Key", "Author", "Year", "Title"), map(_row, library.entries))
        return
    for entry in library.entries:
        print_json({"key": entry.key, **msgspec.to_builtins(entry.work)})


def _row(entry: Entry) -> tuple[object, ...]:
    work = entry.work
    return entry.key, family_name(work.authors[0]) if work.authors else "", work.year or "", work.name


def _add(arguments: argparse.Namespace) -> None:
    from sidecite.engine.clicks import Action, ClickLog

    holders = _find_work(arguments.work, arguments.collection)
    edit = add_work(arguments.file, next(iter(holders.values())))
    remember_edit(edit)
    log = ClickLog()
    for collection, work in holders.items():
        log.acted_later(collection, work.id, Action.ADDED)
    log.flush(0.5)  # If another program holds the log, it is tried again at exit.
    say(f"Added to {arguments.file}." if edit.changed else f"{arguments.file} has this work already.")
    print(plain(edit.key))


def _find_work(id: str, name: str | None) -> dict[str, Work]:
    """The work with this id or identifier, as each collection that has it describes it."""
    from sidecite.engine.collection import list_collections, open_collection
    from sidecite.engine.formats import find_identifiers

    identifiers, holders = find_identifiers(id), {}
    for each in [name] if name else [summary.name for summary in list_collections()]:
        collection = open_collection(each, TerminalProgress())
        number = collection.works.number(id)
        if number is None:
            [number] = collection.matcher.match([Work("", **identifiers._asdict())])
        if number is not None:
            holders[each] = collection.works[number]
    if not holders:
        where = f"The collection {name} has no" if name else "No collection has a"
        raise InputError(f"{where} work with the id {id!r}; `sidecite suggest --format jsonl` prints ids.")
    if not any(identifiers) and len({work.name for work in holders.values()}) > 1:
        raise InputError(
            f"{id!r} is another work in each of {', '.join(holders)}; name one with --collection."
        )
    return holders


def _tag(arguments: argparse.Namespace) -> None:
    edit = tag_entry(arguments.file, arguments.key, arguments.labels)
    remember_edit(edit)
    say(f"Tagged {edit.key}." if edit.changed else f"{edit.key} has these labels already.")


def _undo(arguments: argparse.Namespace) -> None:
    say(f"Undid the edit of {undo_last_edit(arguments.file).key}.")
