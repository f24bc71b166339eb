"""The user's own library as a source of suggestions."""

from collections.abc import Sequence
from functools import cached_property

from msgspec.structs import replace

from sidecite.engine.library import Entry
from sidecite.engine.records import Suggestion, Task
from sidecite.engine.search.shelf import Shelf, Similar, Vote
from sidecite.engine.text import counted, fold
from sidecite.engine.writing.advice import Item, State
from sidecite.engine.writing.question import Question
from sidecite.engine.writing.ranking import without_works

FAINTEST = 0.05  # Less similarity than this is a common word or two.


class Holdings:
    def __init__(self, entries: Sequence[Entry]) -> None:
        self.entries = entries
        self._by_id = {entry.work.id: entry for entry in entries}

    @cached_property
    def _shelf(self) -> Shelf:
        return Shelf(entry.work for entry in self.entries)

    def suggest(self, question: Question, limit: int) -> list[Item]:
        return (
            self._labels(question, limit) if question.task == Task.SUBJECTS else self._works(question, limit)
        )

    def _works(self, question: Question, limit: int) -> list[Item]:
        exclude = {work.id for work in question.barred}
        if exclude >= self._by_id.keys():
            return []
        # What is missing from a reference list resembles the list as well as the paper.
        query = replace(question.query, abstract=f"{question.query.abstract} {question.reference_titles}")
        nearest = map(_with_telling_words, self._shelf.similar(query, limit, exclude))
        found = [similar for similar in nearest if similar.words and similar.score >= FAINTEST]
        return without_works(list(map(self._work_item, found)), question.barred)

    def _labels(self, question: Question, limit: int) -> list[Item]:
        if not any(entry.work.subjects for entry in self.entries):
            return []
        barred = {*map(fold, question.query.subjects), *(fold(label.name) for label in question.dismissed)}
        votes = self._shelf.labels(question.query, limit + len(barred), exclude=[question.subject.id])
        return [
            _label_item(vote) for vote in votes if vote.score >= FAINTEST and fold(vote.label) not in barred
        ]

    def _work_item(self, similar: Similar) -> Item:
        work = similar.work
        reason = f"In your library, with the word{'s' * (len(similar.words) > 1)} {', '.join(similar.words)}"
        suggestion = Suggestion(work.id, similar.score, work.name, work, (reason,))
        return Item(suggestion, State.OWNED, self._by_id[work.id])


def _with_telling_words(similar: Similar) -> Similar:
    """A number, or a letter such as the first of "e-learning", is no reason to read a work."""
    return similar._replace(
        words=tuple(
            word for word in similar.words if not (word.isdecimal() or (len(word) == 1 and word.isascii()))
        )
    )


def _label_item(vote: Vote) -> Item:
    reason = f"Your keyword on {counted(len(vote.works), 'similar work')} in your library"
    return Item(Suggestion(vote.label, vote.score, vote.label, reasons=(reason,)), State.OWNED)
