"""One version of a collection, open for reading from any thread."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from sidecite.engine.arrays import Arrays, load_arrays
from sidecite.engine.collection.contents import WORKS
from sidecite.engine.collection.datasets import Datasets, family
from sidecite.engine.collection.folders import current_version
from sidecite.engine.collection.summary import Summary
from sidecite.engine.collection.works import Works
from sidecite.engine.errors import InputError
from sidecite.engine.formats import find_doi
from sidecite.engine.matching import Matcher
from sidecite.engine.models.algorithm import Algorithm
from sidecite.engine.models.coverage import covers
from sidecite.engine.models.dataset import Dataset, Request
from sidecite.engine.models.registry import ON_REQUEST, Pool, check_algorithm
from sidecite.engine.records import Query, Task, Work
from sidecite.engine.vocabulary import Vocabulary

LONGEST_TEXT = 1_000_000  # characters in a query
MOST_KNOWN = 100_000  # references or subjects in a query


class Collection:
    """Every file is mapped when it opens, so it goes on answering after a newer version has replaced it."""

    def __init__(self, folder: Path, summary: Summary) -> None:
        self.folder = folder
        self.summary = summary
        self.name = summary.name
        index = folder / "index"
        self.works = Works(folder / WORKS, load_arrays(index / "lines"))
        self.vocabulary = Vocabulary(index / "vocabulary.sqlite")
        self.matcher = Matcher(index / "matcher")
        self._datasets = Datasets(load_arrays(index / "datasets"))
        self._coverage = load_arrays(index / "coverage")
        paths = [*index.glob("works/*"), *index.glob("concepts/*"), *folder.glob("weights/*/*")]
        self._arrays = {path.relative_to(folder).parts: load_arrays(path) for path in paths}
        self._pools = {
            task: Pool(self.dataset(task), {name: self.arrays(task, name) for name in names})
            for task, names in summary.algorithms.items()
        }

    @property
    def is_current(self) -> bool:
        """False once the collection has been rebuilt, renamed or removed."""
        return current_version(self.name) == self.folder

    def dataset(self, task: Task) -> Dataset:
        return self._datasets[task]

    def arrays(self, task: Task, name: str) -> Arrays:
        """All that is stored under a name for a task: its index, and its weights."""
        places = (("index", family(task), name), ("weights", family(task), name), ("weights", task, name))
        return {key: array for place in places for key, array in self._arrays.get(place, {}).items()}

    def algorithms(self, task: Task) -> tuple[str, ...]:
        return self.summary.algorithms.get(task, ())

    def algorithm(self, task: Task, name: str) -> Algorithm:
        check_algorithm(name)
        if name in self.algorithms(task):
            return self._pools[task][name]
        if name in ON_REQUEST and "aae" in self.algorithms(task):
            raise InputError(
                f"The collection {self.name!r} was built without {name}; "
                f"add it with `sidecite collection build NAME FILE... --algorithm {name}`."
            )
        offered = ", ".join(self.algorithms(task)) or "nothing, as it has no labels"
        raise InputError(f"The collection {self.name!r} cannot use {name} for {task}; it offers {offered}.")

    def numbers(self, task: Task, ids: tuple[str, ...]) -> list[int]:
        """The item numbers of those of the works or subjects that the collection has."""
        if task == Task.SUBJECTS:
            return [number for number in map(self.vocabulary.number, ids) if number is not None]
        return list(self.works.numbers(ids).tolist())

    def request(self, task: Task, query: Query) -> Request:
        given = tuple(dict.fromkeys(query.subjects if task == Task.SUBJECTS else query.references))
        if len(query.title) + len(query.abstract) > LONGEST_TEXT or len(given) > MOST_KNOWN:
            raise InputError(
                f"A query holds at most {LONGEST_TEXT:,} characters and {MOST_KNOWN:,} known items."
            )
        record = self.works.number(query.work) if query.work else None
        described: Query | Work = query
        if record is not None and not (query.title or query.abstract):
            described = self.works[record]
        found = self.numbers(task, given)
        return replace(
            self._datasets.describe(described),
            known=np.unique(np.array(found, np.int32)),
            unrecognised=len(given) - len(found),
            record=record,
        )

    def covers(self, task: Task, query: Query, request: Request) -> bool:
        """Whether the query lies in this collection's field."""
        if task == Task.SUBJECTS and not (self.summary.labelled and (query.title or query.abstract)):
            # There is only the vocabulary to go by, or only labels; beside a text, "Germany" proves nothing.
            return bool(request.known.size or request.written_title or request.written_abstract)
        references = set(query.references)
        recognised = len(self.works.numbers(references))
        # A collection without reference lists knows few of any paper's references, in its field or not.
        return covers(
            self._coverage,
            request,
            recognised,
            len(references) if self.summary.with_references else recognised,
        )

    def search(self, text: str, limit: int = 50) -> list[Work]:
        """The works that best match a query in Whoosh's language, or the one that has a DOI."""
        from sidecite.engine.search.index import SearchIndex

        if (doi := find_doi(text)) and (number := self.matcher.match([Work("", doi=doi)])[0]) is not None:
            return [self.works[number]]
        if not self.is_current:
            raise InputError(f"The collection {self.name!r} has changed; open it again.")
        return [
            self.works[number] for number in SearchIndex(self.folder / "index" / "whoosh").search(text, limit)
        ]
