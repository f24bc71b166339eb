"""`sidecite clicks`: export, report, import, show, erase, and switch the log on or off."""

import argparse
import sys
from collections.abc import Callable
from datetime import date
from pathlib import Path

from sidecite.desktop.cli.terminal import TerminalProgress, positive, print_json, print_table, say
from sidecite.engine import clicks
from sidecite.engine.clicks import Rate, Report, percent
from sidecite.engine.records import Task
from sidecite.engine.text import counted


def configure(parser: argparse.ArgumentParser) -> None:
    commands = parser.add_subparsers(required=True)

    def add(name: str, act: Callable[[argparse.Namespace], None], text: str) -> argparse.ArgumentParser:
        command = commands.add_parser(name, help=text, description=text)
        command.set_defaults(act=act)
        return command

    export = _scoped(add("export", _export, "write a row for each impression"))
    export.add_argument(
        "--format", choices=clicks.FORMATS, default="", help="default: as FILE is named, or csv"
    )
    export.add_argument("--output", type=Path, metavar="FILE", help="default: standard output")
    export.add_argument(
        "--with-items",
        action="store_true",
        help="include what was suggested, which can give away a draft's topic",
    )
    report = _scoped(add("report", _report, "click-through rate by algorithm, arm, task, rank and time"))
    report.add_argument("--format", choices=("table", "jsonl"), default="table")
    show = _scoped(add("show", _show, "list the newest impressions"))
    show.add_argument("--limit", type=positive, default=30, metavar="N")
    pool = add("import", _import, "pool exports with this log, and learn from them")
    pool.add_argument("files", type=Path, nargs="+", metavar="FILE")
    add("erase", _erase, "erase the log and all that was learnt from it")
    add("on", lambda _: say(clicks.switch_logging(True)), "log from now on")
    add("off", lambda _: say(clicks.switch_logging(False)), "log nothing from now on")


def run(arguments: argparse.Namespace) -> None:
    arguments.act(arguments)


def _scoped(parser: argparse.ArgumentParser) -> argparse.ArgumentParser:
    parser.add_argument("--since", type=_day, metavar="YYYY-MM-DD", help="the first day")
    parser.add_argument("--until", type=_day, metavar="YYYY-MM-DD", help="the last day")
    parser.add_argument("--task", type=Task, choices=list(Task))
    parser.add_argument("--arm", choices=clicks.ARMS)
    return parser


def _day(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not a day in the form 2026-03-31") from None


def _scope(arguments: argparse.Namespace) -> clicks.Scope:
    return clicks.Scope(arguments.since, arguments.until, arguments.task, arguments.arm)


def _export(arguments: argparse.Namespace) -> None:
    count = clicks.export_clicks(
        arguments.output or sys.stdout.buffer,
        arguments.format,
        scope=_scope(arguments),
        with_items=arguments.with_items,
        progress=TerminalProgress(),
    )
    say(f"Exported {counted(count, 'impression')}.")


def _report(arguments: argparse.Namespace) -> None:
    report = clicks.report_clicks(scope := _scope(arguments))
    if arguments.format == "jsonl":
        _print_lines(report)
    elif report.breakdowns:
        _print_tables(report)
    else:
        print(f"{clicks.TOO_LITTLE.capitalize()}: {_why_empty(scope)}")


def _print_tables(report: Report) -> None:
    def cells(rate: Rate) -> list[str]:
        figures = [f"{rate.impressions:,}", f"{rate.clicks:,}", percent(rate.rate)]
        remark = "" if report.is_enough(rate) else clicks.TOO_LITTLE
        return [rate.name, *figures, " to ".join(map(percent, rate.interval)), remark]

    print(f"Click-through rate {report.describe(report.overall)}.")
    for breakdown in report.breakdowns:
        print()
        header = [breakdown.by.capitalize(), "Impressions", "Clicks", "Rate", "95% interval", ""]
        print_table(header, map(cells, breakdown.rates))
        print(breakdown.verdict)


def _print_lines(report: Report) -> None:
    def figures(rate: Rate) -> dict[str, object]:
        return rate._asdict() | {
            "rate": rate.rate,
            "interval": rate.interval,
            "enough": report.is_enough(rate),
        }

    print_json({"by": "all", "rates": [figures(report.overall)], "chi_squared": None})
    for by, rates, test in report.breakdowns:
        print_json({"by": by, "rates": list(map(figures, rates)), "chi_squared": test and test._asdict()})


def _show(arguments: argparse.Namespace) -> None:
    def cells(row: clicks.Row) -> list[object]:
        time = f"{row.time.astimezone():%Y-%m-%d %H:%M}"
        return [time, row.task, row.algorithm, row.rank, ", ".join(row.actions), row.item_name or row.item]

    if rows := clicks.latest_rows(arguments.limit, scope := _scope(arguments)):
        print_table(["Time", "Task", "Algorithm", "Rank", "Action", "Suggestion"], map(cells, rows))
    else:
        say(f"Nothing to show: {_why_empty(scope)}")


def _why_empty(scope: clicks.Scope) -> str:
    if scope != clicks.Scope():
        return "no impression matches these options."
    if clicks.ClickSettings.load().enabled:
        return "the click log is empty."
    return "the click log is off; `sidecite clicks on` starts it."


def _import(arguments: argparse.Namespace) -> None:
    from sidecite.engine.learning import learn_from_imported

    progress = TerminalProgress()
    imported = clicks.import_clicks(arguments.files, progress)
    print(imported.summary, flush=True)
    for sentence in learn_from_imported(imported.collections, progress):
        print(sentence)


def _erase(arguments: argparse.Namespace) -> None:
    from sidecite.engine.learning import forget_clicks

    print(forget_clicks())
