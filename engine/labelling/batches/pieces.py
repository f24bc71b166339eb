"""A batch file as pieces that add up to its bytes, so that export changes nothing but the labels."""

from collections.abc import Callable, Sequence
from enum import Enum, auto
from typing import NamedTuple

from sidecite.engine.formats.fields import tidy
from sidecite.engine.formats.marc import Heading
from sidecite.engine.labelling.decisions import Added
from sidecite.engine.labelling.settings import LabellingSettings
from sidecite.engine.records import Work


class Purpose(Enum):
    """Why a batch is read. A table that is to be written may need another column in every row."""

    READ = auto()
    EXPORT = auto()
    UNATTENDED = auto()


class Change(NamedTuple):
    """What to do to one record's labels, and what a format may need to know to write it down."""

    added: tuple[Added, ...]
    removed: tuple[Heading, ...]
    settings: LabellingSettings
    language: str
    automatic: bool = False  # nobody has checked the added labels

    @property
    def labels(self) -> list[str]:
        return [added.label for added in self.added]

    @property
    def note(self) -> str:
        """For formats that have no better way to mark labels as unchecked."""
        return f"Machine-generated keywords (Sidecite): {'; '.join(self.labels)}"

    def applied(self, keywords: str, separator: str = ";", add: Sequence[str] = ()) -> str:
        """A list of keywords without those removed, and with `add` at its end."""
        kept = separator.join(word for word in keywords.split(separator) if not self.removes(tidy(word)))
        if not add:
            return keywords if kept == keywords else kept.strip()
        return f"{separator} ".join(filter(None, [kept.strip().rstrip(separator), *add]))

    def removes(self, subject: str) -> bool:
        return any(heading.subject == subject for heading in self.removed)


class Record(NamedTuple):
    work: Work
    headings: tuple[Heading, ...]
    edit: Callable[[Change], bytes]  # may raise `RecordError`


class Piece(NamedTuple):
    """A record, a record that cannot be read, or what lies between records."""

    raw: bytes
    record: Record | None = None
    problem: str = ""  # completes "Record 12 ..."


def record_piece(raw: bytes, work: Work, edit: Callable[[Change], bytes]) -> Piece:
    """A record in a format whose labels are plain strings."""
    return Piece(raw, Record(work, tuple(Heading(subject, subject) for subject in work.subjects), edit))
