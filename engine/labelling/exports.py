"""Writing a batch out, with an indexer's decisions or with labels that nobody has checked."""

import gzip
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass, field
from datetime import date
from enum import StrEnum
from pathlib import Path
from typing import BinaryIO

from sidecite.engine.errors import InputError
from sidecite.engine.files import replacing
from sidecite.engine.formats.annif import format_line, format_uris
from sidecite.engine.formats.marc import RecordError
from sidecite.engine.formats.table import format_csv, guard
from sidecite.engine.labelling.assistant import Assistant
from sidecite.engine.labelling.batches import Change, Piece, Purpose, read_pieces
from sidecite.engine.labelling.batches.marc import heading_field
from sidecite.engine.labelling.decisions import UNDECIDED, Added, Decision, State
from sidecite.engine.labelling.items import Item, with_items
from sidecite.engine.labelling.session import Session
from sidecite.engine.labelling.settings import is_uri
from sidecite.engine.labelling.terms import Terms, subjects_of
from sidecite.engine.progress import SILENT, Progress
from sidecite.engine.text import counted

MOST_AUTOMATIC_LABELS = 25
_COLUMNS = ["record", "state", "title", "abstract", "subjects", "subject_uris", "added", "removed"]

Pieces = Iterable[tuple[Piece, Item | None]]


class Layout(StrEnum):
    SAME = "same"  # the format that came in
    ANNIF = "annif"
    CSV = "csv"


@dataclass
class Report:
    records: int = 0
    changed: int = 0
    added: int = 0
    removed: int = 0
    not_covered: int = 0
    problems: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        parts = [f"{counted(self.added, 'label')} added"]
        if self.removed:
            parts.append(f"{self.removed:,} removed")
        parts.append(f"{self.changed:,} of {counted(self.records, 'record')} changed")
        if self.not_covered:
            parts.append(f"{self.not_covered:,} not covered by the collection")
        if self.problems:
            parts.append(f"{len(self.problems):,} left out or unchanged because of a problem")
        return ", ".join(parts)


def export(
    session: Session, output: Path, layout: Layout = Layout.SAME, progress: Progress = SILENT
) -> Report:
    """Write the batch with the decisions made so far. A training corpus gets only the finished records."""
    decisions = dict(session.decisions)
    writer = _Writer(session.terms, lambda item: decisions.get(item.key, UNDECIDED), Purpose.EXPORT)
    report = writer.write(session.path, output, layout, progress)
    if lost := sum(
        bool(decisions[key].added or decisions[key].removed) for key in decisions.keys() - writer.keys
    ):
        report.problems.append(
            f"{counted(lost, 'labelled record')} changed in {session.path} since it was opened."
        )
    return report


def label_unattended(
    path: Path,
    assistant: Assistant,
    threshold: float,
    output: Path,
    layout: Layout = Layout.SAME,
    progress: Progress = SILENT,
) -> Report:
    """Give each record the suggestions whose confidence reaches `threshold`, one record at a time."""
    today, calibrated = date.today().isoformat(), True

    def decide(item: Item) -> Decision:
        nonlocal calibrated
        answer, _ = assistant.suggest(item.query(UNDECIDED, assistant.terms), limit=MOST_AUTOMATIC_LABELS)
        if not answer.covered:
            writer.report.not_covered += 1
            return UNDECIDED
        calibrated &= all(offer.strength for offer in answer.suggestions)
        sure = (offer for offer in answer.suggestions if offer.score >= threshold)
        return Decision(
            added=tuple(Added(offer.id, offer.name, today, offer.score, calibrated) for offer in sure)
        )

    writer = _Writer(assistant.terms, decide, Purpose.UNATTENDED)
    report = writer.write(path, output, layout, progress)
    if not calibrated:
        progress.warn(
            f"The collection {assistant.collection.name} is too small to turn its scores into "
            "probabilities, so the threshold says little about precision; check the labels."
        )
    return report


def clipboard_text(session: Session, *, as_marc: bool = False) -> str:
    """The present record's labels, one a line: plain, or as fields for a cataloguing client."""
    labels = session.labels()
    if not as_marc:
        return "\n".join(label.text for label in labels)
    terms = session.terms
    fields = (
        heading_field(concept.id, terms.label(concept), terms.settings, terms.language)
        for concept in terms.vocabulary.known(subjects_of(labels))
    )
    return "\n".join(
        f"{tag} {indicators.replace(' ', '#')} " + " ".join(f"${code} {value}" for code, value in subfields)
        for tag, indicators, subfields, _ in fields
    )


def _packing(file: BinaryIO, output: Path) -> "gzip.GzipFile | nullcontext[BinaryIO]":
    return gzip.GzipFile("", "wb", fileobj=file) if output.suffix == ".gz" else nullcontext(file)


class _Writer:
    def __init__(self, terms: Terms, decide: Callable[[Item], Decision], purpose: Purpose) -> None:
        self.report = Report()
        self.keys: set[str] = set()
        self._terms = terms
        self._decide = decide
        self._purpose = purpose

    def write(self, path: Path, output: Path, layout: Layout, progress: Progress) -> Report:
        if output.exists() and path.exists() and output.samefile(path):
            raise InputError(
                f"{output} is the batch itself, which is never overwritten; choose another name."
            )
        purpose = self._purpose if layout is Layout.SAME else Purpose.READ
        pieces = with_items(read_pieces(path, progress, purpose), path, self.report.problems)
        chunks = {Layout.SAME: self._same, Layout.ANNIF: self._annif, Layout.CSV: self._csv}[layout](pieces)
        with replacing(output) as file, _packing(file, output) as out:
            out.writelines(chunks)
        return self.report

    def _same(self, pieces: Pieces) -> Iterator[bytes]:
        terms = self._terms
        for piece, item in pieces:
            raw = piece.raw
            decision = self._decision(item) if item else UNDECIDED
            if piece.record and item and (decision.added or decision.removed):
                added = tuple(map(terms.relabelled, decision.added))
                automatic = self._purpose is Purpose.UNATTENDED
                try:
                    raw = piece.record.edit(
                        Change(added, decision.removed, terms.settings, terms.language, automatic)
                    )
                    self._count(decision)
                except RecordError as error:
                    self.report.problems.append(
                        f"Record {item.number} {error}; it is written without its changes."
                    )
            yield raw

    def _annif(self, pieces: Pieces) -> Iterator[bytes]:
        written = False
        for item in (item for _, item in pieces if item):
            decision = self._decision(item)
            if decision.state is State.FINISHED or self._purpose is Purpose.UNATTENDED:
                work = item.decided(decision, self._terms)
                if not all(map(is_uri, work.subjects)):
                    self.report.problems.append(
                        f"Record {item.number} has a label without the URI that Annif needs."
                    )
                elif work.subjects:
                    self._count(decision)
                    written = True
                    yield format_line(work).encode()
        if not written:
            raise InputError(
                "No record is finished with labels that have URIs, so there is no corpus to write."
            )

    def _csv(self, pieces: Pieces) -> Iterator[bytes]:
        yield format_csv(_COLUMNS, []).encode("utf-8-sig")  # Excel needs the mark to recognise UTF-8.
        for item in (item for _, item in pieces if item):
            decision = self._decision(item)
            self._count(decision)
            yield format_csv(list(map(guard, self._row(item, decision))), []).encode()

    def _row(self, item: Item, decision: Decision) -> list[str]:
        work, labels = item.decided(decision, self._terms), self._terms.assigned(item.headings, decision)
        is_automatic = self._purpose is Purpose.UNATTENDED and decision.added
        return [
            str(item.number),
            "machine-labelled" if is_automatic else decision.state,
            work.title,
            work.abstract,
            "; ".join(label.text for label in labels),
            format_uris(filter(is_uri, work.subjects)),
            "; ".join(label.text for label in labels if isinstance(label.origin, Added)),
            "; ".join(heading.text for heading in decision.removed),
        ]

    def _decision(self, item: Item) -> Decision:
        self.report.records += 1
        if self._purpose is Purpose.EXPORT:
            self.keys.add(item.key)
        return self._decide(item)

    def _count(self, decision: Decision) -> None:
        self.report.changed += bool(decision.added or decision.removed)
        self.report.added += len(decision.added)
        self.report.removed += len(decision.removed)
