"""`sidecite label`: open the labelling queue, export its decisions, or label a batch unattended."""

import argparse
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from sidecite.desktop.cli.terminal import TerminalProgress, say
from sidecite.engine.errors import InputError

if TYPE_CHECKING:
    from sidecite.engine.labelling import Terms

_OUTPUT_OPTIONS = ("accept_above", "format", "language", "tag", "indicator", "source")


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("batch", nargs="?", type=Path, metavar="BATCH", help="MARC 21, CSV, TSV or a bibliography")
    add("--collection", metavar="NAME", help="the collection that suggests labels (default: the last used)")
    add("--output", type=Path, metavar="FILE", help="write the batch with its labels, and open no window")
    add("--accept-above", type=_probability, metavar="P", help="unattended: assign what has this confidence")
    add(
        "--format",
        choices=("same", "annif", "csv"),
        help="of the output (default: as the batch, or csv if so named)",
    )
    add = parser.add_argument_group("in place of the vocabulary's settings, for this output").add_argument
    add("--language", metavar="CODE", help="the language of the labels, such as de")
    add("--tag", help="the MARC tag of a new heading, such as 650")
    add("--indicator", metavar="DIGIT", help="its second indicator")
    add("--source", metavar="CODE", help="its source code in $2; implies second indicator 7")


def _probability(text: str) -> float:
    try:
        number = float(text.replace(",", "."))
    except ValueError:
        number = -1
    if not 0 <= number <= 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number from 0 to 1")
    return number


def run(arguments: argparse.Namespace) -> None:
    if arguments.output:
        _write(arguments)
        return
    for option in _OUTPUT_OPTIONS:
        if getattr(arguments, option) is not None:
            raise InputError(f"--{option.replace('_', '-')} needs --output FILE.")
    if arguments.batch and not arguments.batch.is_file():
        raise InputError(f"There is no file {arguments.batch}.")
    from sidecite.desktop.shell import run_window

    run_window(lambda window: window.open_batch(arguments.batch, arguments.collection))


def _write(arguments: argparse.Namespace) -> None:
    from sidecite.engine import labelling
    from sidecite.engine.clicks import ClickLog
    from sidecite.engine.collection import open_collection

    batch, output, threshold = arguments.batch, arguments.output, arguments.accept_above
    if batch is None:
        raise InputError("--output needs a BATCH to read.")
    progress, layout = TerminalProgress(), labelling.Layout(arguments.format or _format_for(batch, output))
    name = arguments.collection or labelling.choose_collection(batch)
    assistant = labelling.Assistant(open_collection(name, progress), labelling.LabellingSettings.load())
    _override(assistant.terms, arguments)
    if threshold is not None:
        report = labelling.label_unattended(batch, assistant, threshold, output, layout, progress)
    else:
        with closing(labelling.Session(batch, assistant, ClickLog(), progress, read_only=True)) as session:
            if not session.decisions:
                raise InputError(
                    f"Nothing in {batch} is labelled with {name}; label it first, or give --accept-above."
                )
            report = labelling.export(session, output, layout, progress)
    for problem in report.problems:
        progress.warn(problem)
    say(f"Wrote {output} with the collection {name}: {report}.")


def _format_for(batch: Path, output: Path) -> str:
    """Whoever asks for review.csv does not want MARC or BibTeX in it."""
    from sidecite.engine.formats import format_of

    is_named_csv = output.suffix.lower() == ".csv"
    return "csv" if is_named_csv and format_of(batch) not in ("sheets", "annif") else "same"


def _override(terms: "Terms", arguments: argparse.Namespace) -> None:
    from sidecite.engine.labelling import Scheme, check_scheme

    settings, languages = terms.settings, terms.vocabulary.languages
    if arguments.language:
        if (language := arguments.language.lower()) not in languages:
            choice = f"choose from {', '.join(languages)}" if languages else "its labels name no language"
            raise InputError(f"The vocabulary has no labels in {language}; {choice}.")
        settings.languages[terms.name] = language
    usual = settings.scheme(terms.name)
    indicator = arguments.indicator or ("7" if arguments.source else usual.indicator)
    scheme = Scheme(arguments.tag or usual.tag, indicator, arguments.source or usual.source)
    settings.schemes[terms.name] = check_scheme(scheme)
