"""Turning a paper into the query for one task."""

from collections.abc import Sequence
from typing import NamedTuple, Self

from sidecite.engine.records import Query, Suggestion, Task, Work
from sidecite.engine.writing.advice import Item, State
from sidecite.engine.writing.choosing import TITLES, spread
from sidecite.engine.writing.dismissals import Dismissals
from sidecite.engine.writing.lookup import Lookup, all_ids
from sidecite.engine.writing.paper import Basis, Paper


class Cited(NamedTuple):
    works: set[Work]  # as the library has them
    ids: set[str]  # in the collection

    @classmethod
    def of(cls, works: Sequence[Work], lookup: Lookup) -> Self:
        return cls(set(works), all_ids(lookup.find(works)))

    def mark(self, item: Item) -> Item:
        is_cited = item.suggestion.id in self.ids or (item.entry and item.entry.work in self.works)
        return item._replace(state=State.CITED) if is_cited else item


class Question(NamedTuple):
    task: Task
    subject: Work  # the paper itself, or the one work that is asked about
    query: Query
    reference_titles: str
    barred: list[Work]  # not to be suggested, under any description
    cited: Cited
    dismissals: Dismissals
    dismissed: list[Suggestion]


def ask(paper: Paper, task: Task, about: Work | None, lookup: Lookup, show_cited: bool) -> Question:
    """A question about the paper, or about one work. An untitled paper of one entry is that entry."""
    if about is None and task != Task.CITATIONS and len(paper.references) == 1 and not paper.title:
        about = paper.references[0].work
    subject = about or paper.itself
    references = [] if about else [reference.known for reference in paper.references]
    # A whole library stands in for a reference list, but that is no reason to hide it from a search.
    cited = [] if about and paper.basis == Basis.LIBRARY else [reference.known for reference in paper.cited]
    dismissals = Dismissals(paper.identity, f"labels {subject.id}" if task == Task.SUBJECTS else "works")
    dismissed = dismissals.all()
    barred = [subject, *(suggestion.work for suggestion in dismissed if suggestion.work)]
    titles = ". ".join(work.title for work in spread(references, TITLES) if work.title)
    return Question(
        task,
        subject,
        _query(subject, references, lookup, stand_in="" if task == Task.CITATIONS else titles),
        titles,
        barred if show_cited and task == Task.RELATED else barred + cited,
        Cited.of(cited, lookup),
        dismissals,
        dismissed,
    )


def _query(subject: Work, references: Sequence[Work], lookup: Lookup, stand_in: str) -> Query:
    """The query in the collection's ids. `stand_in` is the text if the subject has none at all."""
    record = lookup.record(lookup.find([subject])[0])
    title = subject.title or (record.title if record else "") or subject.citation
    abstract = subject.abstract or (record.abstract if record else "")
    if not (title or abstract):
        title = abstract = stand_in
    ids = (found.id or f"unrecognised:{number}" for number, found in enumerate(lookup.find(references)))
    return Query(
        title=title,
        abstract=abstract,
        authors=subject.authors,
        year=subject.year,
        venue=subject.venue,
        references=tuple(dict.fromkeys(ids)),
        subjects=subject.subjects,
        work=record.id if record else "",
    )
