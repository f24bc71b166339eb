"""`sidecite collection`: build, grow, inspect, share and remove collections."""

import argparse
from collections.abc import Callable
from pathlib import Path

from sidecite.desktop import holdings
from sidecite.desktop.cli.terminal import TerminalProgress, plain, positive, print_json, print_table, say
from sidecite.engine import sources
from sidecite.engine.collection import ALGORITHMS, STARTER, check_name, export_collection, import_collection
from sidecite.engine.errors import InputError

Arguments = argparse.Namespace

PREVIEW = 10  # lines of what will be sent, when it is about to be
DRY_RUN = "list what would be sent and what it would cost, and send nothing"


def configure(parser: argparse.ArgumentParser) -> None:
    verbs = parser.add_subparsers(required=True)

    def verb(name: str, act: Callable[[Arguments], None], text: str, *words: str) -> argparse.ArgumentParser:
        added = verbs.add_parser(name, help=text, description=text)
        added.set_defaults(act=act)
        for word in words:
            added.add_argument(word, metavar=word.upper(), type=Path if word == "file" else str)
        return added

    _configure_build(verb("build", _build, "build a collection from files, without any network", "name"))
    _configure_grow(verb("grow", _grow, "fetch a field from OpenAlex and build it, or add to it", "name"))
    update = verb("update", _update, "build a collection again from its sources, or resume it", "name")
    manner = update.add_mutually_exclusive_group()
    manner.add_argument("--offline", action="store_true", help="build from what has been fetched so far")
    manner.add_argument("--dry-run", action="store_true", help=DRY_RUN)
    for printer in (
        verb("list", _list, "list the collections"),
        verb("show", _show, "show a collection's size, algorithms and measured quality", "name"),
    ):
        printer.add_argument("--format", choices=("table", "jsonl"), default="table")
    verb("rename", _rename, "give a collection another name", "name", "new_name")
    verb("remove", _remove, "delete a collection", "name")
    verb("export", _export, "write a collection to one file that others can import", "name", "file")
    importer = verb("import", _import, "add an exported collection", "file")
    importer.add_argument("--name", help="instead of the name that it had")


def _configure_build(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", metavar="FILE", nargs="+", type=Path, help="records in any mix of formats")
    parser.add_argument("--vocabulary", metavar="FILE", type=Path, help="subjects, as SKOS or Annif TSV")
    parser.add_argument("--word-vectors", metavar="FILE", type=Path, help="pretrained, in word2vec format")
    parser.add_argument(
        "--algorithm",
        metavar="NAME",
        action="append",
        default=[],
        help=f"build this one too; may be repeated ({', '.join(ALGORITHMS)})",
    )


def _configure_grow(parser: argparse.ArgumentParser) -> None:
    start = parser.add_mutually_exclusive_group(required=True)
    start.add_argument(
        "--from",
        dest="bibliography",
        metavar="FILE",
        type=Path,
        help="your library, or a manuscript for its references",
    )
    start.add_argument("--search", metavar="TEXT", help="a topic")
    parser.add_argument(
        "--requests",
        metavar="N",
        type=positive,
        default=sources.REQUESTS,
        help="the most requests to make, each for up to 100 works (default: %(default)s)",
    )
    parser.add_argument("--dry-run", action="store_true", help=DRY_RUN)
    parser.epilog = "A key is optional: put it in the environment variable OPENALEX_API_KEY."


def run(arguments: Arguments) -> None:
    arguments.act(arguments)


def _build(arguments: Arguments) -> None:
    summary = sources.build_from_files(
        arguments.name,
        arguments.files,
        TerminalProgress(),
        vocabulary=arguments.vocabulary,
        algorithms=arguments.algorithm,
        word_vectors=arguments.word_vectors,
    )
    print(holdings.announcement(summary))


def _grow(arguments: Arguments) -> None:
    check_name(arguments.name)
    if arguments.bibliography:
        origin = sources.Origin.of_file(arguments.bibliography, arguments.requests, TerminalProgress())
    else:
        origin = sources.Origin.of_topic(arguments.search, arguments.requests)
    _disclose_and_grow(arguments, origin)


def _update(arguments: Arguments) -> None:
    if not arguments.offline and (origin := sources.current_origin(arguments.name)):
        _disclose_and_grow(arguments, origin)
    elif arguments.dry_run:
        print(f"“{_holding(arguments.name).name}” was not grown from OpenAlex, so an update sends nothing.")
    else:
        print(holdings.announcement(sources.rebuild_collection(arguments.name, TerminalProgress())))


def _disclose_and_grow(arguments: Arguments, origin: sources.Origin) -> None:
    key = sources.configured_key()
    what, cost, items = sources.disclose(origin, keyed=bool(key))
    if len(items) > PREVIEW and not arguments.dry_run:
        items = [*items[:PREVIEW], f"and {len(items) - PREVIEW:,} more, which --dry-run lists"]
    lines = [what, *(f"  {item}" for item in items), cost]
    if arguments.dry_run:
        print(*map(plain, lines), sep="\n")
        return
    for line in lines:
        say(line)
    print(holdings.announcement(sources.grow_collection(arguments.name, origin, TerminalProgress(), key=key)))


def _list(arguments: Arguments) -> None:
    found = sources.list_holdings(TerminalProgress())
    if arguments.format == "jsonl":
        for holding in found:
            print_json(holding.summary)
        return
    rows = []
    for holding in found:
        summary = holding.summary
        sizes = (f"{size:,}" for size in (summary.records, summary.cited_only, summary.concepts))
        rows.append((holding.name, *sizes, holdings.years(summary), holdings.state(holding)))
    print_table(("Name", "Records", "Cited only", "Subjects", "Years", "State"), rows)


def _show(arguments: Arguments) -> None:
    holding = _holding(arguments.name)
    if arguments.format == "jsonl":
        print_json(holding.summary)
        return
    print_table(("Name", holding.name), holdings.facts(holding))
    for title, header, rows in holdings.measurements(holding.summary):
        print(f"\n{title}")
        print_table(header, rows)
    if holding.built and not holding.summary.quality:
        print(f"\n{holdings.UNMEASURED}")


def _holding(name: str) -> sources.Holding:
    found = {holding.name: holding for holding in sources.list_holdings(TerminalProgress())}
    if name not in found:
        raise InputError(f"There is no collection called {name!r}; `sidecite collection list` names them.")
    return found[name]


def _rename(arguments: Arguments) -> None:
    sources.rename_holding(arguments.name, arguments.new_name)
    print(f"Renamed “{arguments.name}” to “{arguments.new_name}”.")


def _remove(arguments: Arguments) -> None:
    sources.remove_holding(arguments.name)
    print(f"Removed “{arguments.name}”.")
    if arguments.name == STARTER:
        say("It comes with Sidecite, so it stays in the list and is unpacked again when it is next used.")


def _export(arguments: Arguments) -> None:
    file = arguments.file
    # The other verbs read their FILE, so it is an easy slip to name one's bibliography here.
    if file.suffix.lower() not in (".sidecite", ".zip") and file.is_file() and file.stat().st_size:
        raise InputError(f"{file} exists and would be lost; export to a name that ends in .sidecite.")
    export_collection(arguments.name, file, TerminalProgress())
    print(f"Exported “{arguments.name}”.")


def _import(arguments: Arguments) -> None:
    print(holdings.announcement(import_collection(arguments.file, arguments.name, TerminalProgress())))
