"""`sidecite suggest`: the panel's lists, in the terminal."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path
from textwrap import shorten

from sidecite.desktop.cli.terminal import TerminalProgress, plain, positive, print_json, print_table, say
from sidecite.engine.clicks import ClickLog, unseen_notice
from sidecite.engine.collection import Collection, open_collection
from sidecite.engine.errors import InputError, StorageError
from sidecite.engine.formats import find_identifiers, read_queries
from sidecite.engine.records import Answer, Task, Work
from sidecite.engine.text import counted, family_name
from sidecite.engine.writing import (
    Advice,
    Adviser,
    Item,
    Paper,
    Reference,
    answer_batch,
    best_collection,
    open_paper,
)

MOST_LISTED = 10  # references and problems named on standard error


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("task", choices=list(map(str, Task)), help="what to suggest")
    file = parser.add_argument("file", type=Path, metavar="[FILE]", help="a manuscript or a bibliography")
    file.required = False  # With nargs="?", argparse would refuse a FILE that follows an option.
    parser.add_argument("--title", metavar="TEXT", help="the paper's title, in place of any in FILE")
    parser.add_argument(
        "--batch", type=Path, metavar="QUERIES", help="answer each query in a JSON Lines file"
    )
    parser.add_argument(
        "--bibliography", type=Path, metavar="FILE", help="default: the one that the manuscript names"
    )
    parser.add_argument("--collection", metavar="NAME", help="default: the one that covers the paper best")
    parser.add_argument("--algorithm", metavar="NAME", default="auto", help="default: auto")
    parser.add_argument("--limit", type=positive, metavar="N", default=10, help="default: 10")
    parser.add_argument("--format", choices=("table", "jsonl"), default="table")


def run(arguments: argparse.Namespace) -> None:
    about_a_paper = arguments.file or arguments.bibliography or arguments.title is not None
    if arguments.batch and about_a_paper:
        raise InputError(
            "--batch takes its queries from its file; leave out FILE, --title and --bibliography."
        )
    if arguments.batch:
        _answer_batch(arguments)
    elif about_a_paper:
        _advise(arguments)
    else:
        raise InputError("Give a manuscript or a bibliography, a --title, or a --batch of queries.")


def _open(name: str) -> Collection:
    return open_collection(name, TerminalProgress())


def _answer_batch(arguments: argparse.Namespace) -> None:
    queries = read_queries(arguments.batch)
    collection = None if arguments.collection is None else _open(arguments.collection)
    answers = answer_batch(
        Task(arguments.task),
        queries,
        collection,
        algorithm=arguments.algorithm,
        limit=arguments.limit,
        opener=_open,
    )
    for query, answer in answers:
        items = list(map(Item, answer.suggestions))
        if arguments.format == "jsonl":
            print_json(_line(query.id, answer, items))
        else:
            print(plain(f"{query.id} {query.title}").strip())
            _print_items(items, answer.task)
            print(f"{plain(answer.note)}\n" if answer.note else "")
        sys.stdout.flush()


def _advise(arguments: argparse.Namespace) -> None:
    task = Task(arguments.task)
    paper = open_paper(arguments.file, arguments.bibliography, arguments.title or "")
    _refuse_empty(paper)
    named = None if arguments.file else _named_work(paper.title)
    if arguments.collection is None:
        collection = best_collection([named] if named else paper.evidence, task, _open, text=paper.title)
    else:
        collection = _open(arguments.collection)
    adviser = Adviser()
    about = adviser.resolve(paper.title, paper, collection).work if named else None
    advice = adviser.advise(
        paper, task, collection, about=about, algorithm=arguments.algorithm, limit=arguments.limit
    )
    _report(paper, advice)
    if arguments.format == "jsonl":
        name = arguments.file or arguments.bibliography
        print_json(
            _line(plain(name.name if name else paper.title), advice.answer, advice.items)
            | {"covered": advice.covered}
        )
    else:
        _print_items(advice.items, task)
    sys.stdout.flush()
    _log(advice.answer)


def _named_work(title: str) -> Work | None:
    """A DOI or the like in place of a title would otherwise be searched for as words."""
    identifiers = find_identifiers(title)
    return Work("", **identifiers._asdict()) if any(identifiers) and len(title.split()) == 1 else None


def _refuse_empty(paper: Paper) -> None:
    if paper.is_empty and paper.references:
        cites = counted(len(paper.references), "key")
        raise InputError(
            f"The manuscript cites {cites} that no bibliography has; name one with --bibliography."
        )
    if paper.is_empty:
        raise InputError("There is no title and no reference to go on; give a title with --title.")


def _report(paper: Paper, advice: Advice) -> None:
    """Say on standard error what the suggestions rest on, and what they do not."""
    library = paper.library
    broken = [f"{library.name}, {problem}" for problem in library.problems] if library else []
    _say_some([f"warning: {problem}" for problem in (*paper.problems, *broken)])
    recognition = advice.recognition
    for reference in recognition.retracted:
        say(f"warning: you cite a retracted work: {_describe(reference)}")
    if recognition.total and advice.answer.task == Task.CITATIONS and advice.answer.collection:
        say(f"{recognition.summary} in the collection {advice.answer.collection}.")
        _say_some([f"  not recognised: {_describe(reference)}" for reference in recognition.unrecognised])
    if advice.note:
        say(advice.note)
    if not advice.covered:
        source = (library and library.path) or (paper.manuscript and paper.manuscript.path) or "BIBLIOGRAPHY"
        word = f'"{source}"' if " " in str(source) else source  # Every system's shell takes double quotes.
        say(f"For a collection of your own field, run `sidecite collection grow NAME --from {word}`.")


def _say_some(lines: Sequence[str]) -> None:
    for line in lines[:MOST_LISTED]:
        say(line)
    if len(lines) > MOST_LISTED:
        say(f"  and {len(lines) - MOST_LISTED:,} more")


def _describe(reference: Reference) -> str:
    name = shorten(reference.work.name, 80, placeholder="...") if reference.work else "in no bibliography"
    return f"{reference.key} ({name})"


def _log(answer: Answer) -> None:
    log = ClickLog()
    request = log.record(answer)
    for rank, suggestion in enumerate(answer.suggestions, 1):
        log.shown(request, suggestion.id, rank)
    log.flush(0.5)  # If another program holds the log, it is tried again at exit.
    try:
        if notice := unseen_notice():
            say(f"{notice} See `sidecite clicks --help`.")
    except StorageError as error:
        say(f"warning: {error}")


def _line(name: str, answer: Answer, items: Sequence[Item]) -> dict[str, object]:
    line: dict[str, object] = {
        "id": name,
        "suggestions": list(map(_fields, items)),
        "collection": answer.collection,
        "algorithm": answer.choice.algorithm,
    }
    return line | {"note": answer.note} if answer.note else line


def _fields(item: Item) -> dict[str, object]:
    suggestion, work = item.suggestion, item.suggestion.work
    known: dict[str, object] = {"label": suggestion.name}
    if work:
        known = {name: getattr(work, name) for name in ("title", "citation", "year", "doi", "retracted")}
        known |= {"link": work.link, "key": item.entry and item.entry.key}
    known |= {"state": item.state, "strength": suggestion.strength, "reasons": suggestion.reasons}
    return {"id": suggestion.id, "score": suggestion.score} | {
        key: value for key, value in known.items() if value
    }


def _print_items(items: Sequence[Item], task: Task) -> None:
    """The reasons go on a row of their own, so that a terminal has room for the titles."""
    rows: list[list[object]] = []
    for rank, item in enumerate(items, 1):
        suggestion = item.suggestion
        rows.append([rank, f"{suggestion.score:.3f}", suggestion.id, _name(item)])
        if suggestion.reasons:
            rows.append(["", "", "", "  " + "; ".join(suggestion.reasons)])
    if rows:
        print_table(["#", "Score", "Id", "Label" if task == Task.SUBJECTS else "Work"], rows)


def _name(item: Item) -> str:
    work = item.suggestion.work
    if work is None:
        return item.suggestion.name
    marks = ["[RETRACTED]" if work.retracted else "", f"[yours: {item.entry.key}]" if item.entry else ""]
    return " ".join(filter(None, [*marks, work.name, _byline(work)]))


def _byline(work: Work) -> str:
    facts = " ".join(filter(None, [*map(family_name, work.authors[:1]), str(work.year or "")]))
    return f"({facts})" if work.title and facts else ""
