"""What an author is told about a paper."""

from enum import StrEnum
from typing import NamedTuple

from sidecite.engine.library import Entry
from sidecite.engine.matching import year_of
from sidecite.engine.records import Answer, Suggestion, Work
from sidecite.engine.text import counted, fold
from sidecite.engine.writing.dismissals import Dismissals
from sidecite.engine.writing.paper import Reference


class State(StrEnum):
    CITED = "cited"
    OWNED = "owned"  # in the library, but not cited; for a label, one of the library's own keywords
    NEW = "new"


class Item(NamedTuple):
    suggestion: Suggestion
    state: State = State.NEW
    entry: Entry | None = None  # the library's entry for the suggested work


class Found(NamedTuple):
    """What a piece of pasted text turned out to be."""

    work: Work
    state: State = State.NEW
    entry: Entry | None = None


class Filters(NamedTuple):
    """Labels are filtered by their words alone. Cited works can be asked for only among related works."""

    first_year: int | None = None
    last_year: int | None = None
    words: str = ""
    states: frozenset[State] = frozenset({State.OWNED, State.NEW})

    def admit(self, item: Item) -> bool:
        work = item.suggestion.work
        if work is None:
            return self._has_words(item.suggestion.name)
        text = " ".join([work.name, work.abstract, work.venue, *work.authors])
        return item.state in self.states and self._in_years(work) and self._has_words(text)

    def _has_words(self, text: str) -> bool:
        return all(map(fold(text).__contains__, fold(self.words).split()))

    def _in_years(self, work: Work) -> bool:
        if self.first_year is None and self.last_year is None:
            return True
        year = year_of(work)
        return year is not None and (self.first_year or year) <= year <= (self.last_year or year)


class Recognition(NamedTuple):
    """How a paper's references fared in a collection."""

    total: int = 0
    unrecognised: tuple[Reference, ...] = ()
    retracted: tuple[Reference, ...] = ()

    @property
    def recognised(self) -> int:
        return self.total - len(self.unrecognised)

    @property
    def summary(self) -> str:
        return f"Recognised {self.recognised:,} of {counted(self.total, 'reference')}"


class Advice(NamedTuple):
    items: tuple[Item, ...]
    answer: Answer  # for the click log; its suggestions are those of `items`
    recognition: Recognition
    dismissals: Dismissals

    @property
    def covered(self) -> bool:
        """False when no collection covers the paper's field; the items then come from the library."""
        return self.answer.covered

    @property
    def note(self) -> str:
        """Why the list is empty, or not from the collection."""
        return self.answer.note
