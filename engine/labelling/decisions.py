"""What an indexer has decided about one record."""

from enum import StrEnum

from msgspec import Struct

from sidecite.engine.formats.marc import Heading


class State(StrEnum):
    OPEN = "open"
    SKIPPED = "skipped"
    FINISHED = "finished"


class Added(Struct, frozen=True):
    """A label that the record did not come with."""

    id: str
    label: str  # as it read when it was added; used if the vocabulary has since lost the concept
    day: str  # in ISO 8601
    confidence: float | None = None  # None if the indexer found it without a suggestion
    calibrated: bool = True  # False if the confidence is a mere score, and no probability


class Decision(Struct, frozen=True, omit_defaults=True):
    state: State = State.OPEN
    added: tuple[Added, ...] = ()
    removed: tuple[Heading, ...] = ()
    rejected: tuple[str, ...] = ()  # ids of concepts
    text: tuple[str, str] | None = None  # the title and the summary, once they have been edited


UNDECIDED = Decision()
