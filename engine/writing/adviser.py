"""From a paper to the list that the panel and the terminal show."""

from collections.abc import Sequence
from itertools import compress
from threading import Lock
from weakref import WeakKeyDictionary

from msgspec.structs import replace

from sidecite.engine.collection import Collection
from sidecite.engine.library import Entry, Library
from sidecite.engine.recommender import Recommender
from sidecite.engine.records import Answer, Choice, Suggestion, Task, Work
from sidecite.engine.writing.advice import Advice, Filters, Found, Item, Recognition, State
from sidecite.engine.writing.holdings import Holdings
from sidecite.engine.writing.lookup import Lookup, all_ids
from sidecite.engine.writing.paper import Basis, Paper, Reference
from sidecite.engine.writing.pasted import resolve
from sidecite.engine.writing.question import Cited, Question, ask
from sidecite.engine.writing.ranking import merge

SPARE = 5  # suggestions asked for beyond the limit, as some turn out to be one work
FILTERED_DEPTH = 300  # how far down a ranking a filter looks

NOTHING_TO_ASK = "There is nothing to go on yet: give the paper a title or some references."
UNKNOWN_KEYS = "The library has none of the keys that the manuscript cites; open the one that does."
NO_COLLECTION = "This paper is not covered by any collection; build one for its field."
FILTERED_OUT = "No suggestion passes the filters."
NOTHING_FOUND = "There is nothing more to suggest."

_FROM_LIBRARY = Choice("library")
_NO_FILTERS = Filters()


class Adviser:
    """Keep one for many requests: it remembers the library's index and matches. Any thread may call it."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._holdings = Holdings(())
        self._lookups: WeakKeyDictionary[Collection, Lookup] = WeakKeyDictionary()

    def advise(
        self,
        paper: Paper,
        task: Task,
        collection: Collection | None,
        *,
        about: Work | None = None,
        algorithm: str = "auto",
        limit: int = 10,
        filters: Filters = _NO_FILTERS,
    ) -> Advice:
        """Suggestions for the paper, or `about` one work. Without a collection, the library alone answers."""
        with self._lock:
            lookup = self._lookup(collection)
            recognition = _recognise(paper.references, lookup)
            question = ask(paper, task, about, lookup, State.CITED in filters.states)
            if paper.is_empty and about is None:
                answer = Answer(
                    task, "", _FROM_LIBRARY, note=UNKNOWN_KEYS if paper.references else NOTHING_TO_ASK
                )
                return Advice((), answer, recognition, question.dismissals)
            if paper.entries != self._holdings.entries:
                self._holdings = Holdings(paper.entries)
            depth = limit + SPARE if filters == _NO_FILTERS else max(limit, FILTERED_DEPTH)
            answer = _ask_collection(collection, question, lookup, algorithm, depth)
            sources = (
                _with_entries(answer.suggestions, paper.entries, lookup),
                self._holdings.suggest(question, depth),
            )
        offered, owned = (list(filter(filters.admit, map(question.cited.mark, found))) for found in sources)
        items = merge(offered, owned, limit)
        note = answer.note or ("" if items else FILTERED_OUT if any(sources) else NOTHING_FOUND)
        answer = replace(answer, suggestions=tuple(item.suggestion for item in items), note=note)
        return Advice(items, answer, recognition, question.dismissals)

    def resolve(self, text: str, paper: Paper, collection: Collection | None) -> Found:
        """The work that a pasted or dropped entry, key, identifier, reference or title stands for."""
        with self._lock:
            return resolve(text, paper, self._lookup(collection))

    def search(
        self, text: str, paper: Paper, collection: Collection | None, limit: int = 50
    ) -> tuple[Item, ...]:
        """The collection's works that fit a query in Whoosh's language, cited and dismissed ones too."""
        works = collection.search(text, limit) if collection else []
        with self._lock:
            lookup = self._lookup(collection)
            items = _with_entries(
                [Suggestion(work.id, 0.0, work.name, work) for work in works], paper.entries, lookup
            )
            cited = [] if paper.basis == Basis.LIBRARY else [reference.known for reference in paper.cited]
            return tuple(map(Cited.of(cited, lookup).mark, items))

    def retracted(self, library: Library, collection: Collection | None) -> list[Entry]:
        """The entries that the library itself or the collection marks as retracted."""
        with self._lock:
            marked = self._lookup(collection).retracted([entry.work for entry in library.entries])
        return [entry for entry in library.entries if entry.work.retracted or entry.work in marked]

    def _lookup(self, collection: Collection | None) -> Lookup:
        if collection is None:
            return Lookup(None)
        if collection not in self._lookups:
            self._lookups[collection] = Lookup(collection)
        return self._lookups[collection]


def _recognise(references: Sequence[Reference], lookup: Lookup) -> Recognition:
    pairs = list(zip(references, lookup.find([reference.known for reference in references]), strict=True))
    return Recognition(
        len(references),
        unrecognised=tuple(reference for reference, found in pairs if not found.id),
        retracted=tuple(
            reference for reference, found in pairs if found.retracted or reference.known.retracted
        ),
    )


def _ask_collection(
    collection: Collection | None, question: Question, lookup: Lookup, algorithm: str, depth: int
) -> Answer:
    if collection is None:
        return Answer(question.task, "", _FROM_LIBRARY, covered=False, note=NO_COLLECTION)
    exclude = _dismissed_ids(question, collection)
    if question.task != Task.SUBJECTS:
        exclude |= all_ids(lookup.find(question.barred))
    answer = Recommender(collection).suggest(
        question.task, question.query, algorithm=algorithm, limit=depth, exclude=exclude
    )
    return answer if answer.covered else replace(answer, choice=_FROM_LIBRARY)


def _dismissed_ids(question: Question, collection: Collection) -> set[str]:
    """An id is all that is known of some works, but another collection may give it to a different one."""
    return {
        dismissed.id
        for dismissed in question.dismissed
        if dismissed.work is None
        or ((work := collection.works.get(dismissed.id)) and work.name == dismissed.name)
    }


def _with_entries(suggestions: Sequence[Suggestion], entries: Sequence[Entry], lookup: Lookup) -> list[Item]:
    """A collection's suggestions, each with the library's entry for it."""
    if not any(suggestion.work for suggestion in suggestions):
        return list(map(Item, suggestions))
    ids = [suggestion.id for suggestion in suggestions]
    entries = list(compress(entries, lookup.could_be([entry.work for entry in entries], ids)))
    pairs = zip(reversed(entries), reversed(lookup.find([entry.work for entry in entries])), strict=True)
    owned = {name: entry for entry, listing in pairs for name in listing.ids}
    return [
        Item(suggestion, State.OWNED if suggestion.id in owned else State.NEW, owned.get(suggestion.id))
        for suggestion in suggestions
    ]
