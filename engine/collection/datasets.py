"""A collection's records as the numbers that algorithms work on."""

from dataclasses import replace
from functools import cached_property
from itertools import chain, count

import numpy as np

from sidecite.engine.arrays import Arrays, pack_matrix, prefixed, section, unpack_matrix, unpack_strings
from sidecite.engine.collection.contents import Contents, has_record
from sidecite.engine.matrices import count_matrix
from sidecite.engine.models.dataset import Dataset, Request
from sidecite.engine.models.facts import author_key, concept_facts, work_facts
from sidecite.engine.records import Query, Task, Work
from sidecite.engine.search.texts import Texts
from sidecite.engine.vocabulary import Vocabulary


def family(task: Task) -> str:
    """The kind of item that a task suggests. Tasks of one family share their indexes and autoencoder."""
    return "concepts" if task == Task.SUBJECTS else "works"


class Datasets:
    def __init__(self, arrays: Arrays) -> None:
        self.texts = Texts(section("texts", arrays))
        years = arrays["works.years"][: len(self.texts)].astype(np.int32)
        works, concepts = section("works", arrays), section("concepts", arrays)
        citations = Dataset(Task.CITATIONS, self.texts, unpack_matrix("sets", works), years, works)
        self._by_task = {
            Task.CITATIONS: citations,
            Task.RELATED: replace(citations, task=Task.RELATED),
            Task.SUBJECTS: Dataset(
                Task.SUBJECTS, self.texts, unpack_matrix("sets", concepts), years, concepts
            ),
        }

    @staticmethod
    def index(contents: Contents, vocabulary: Vocabulary, language: str) -> Arrays:
        works, concepts = contents
        records = list(filter(has_record, works))
        numbers = {work.id: number for number, work in enumerate(works)}
        references = ([numbers[id] for id in set(work.references) if id != work.id] for work in records)
        used = dict.fromkeys(chain.from_iterable(work.subjects for work in records))
        meant = {subject: number for subject in used if (number := vocabulary.number(subject)) is not None}
        subjects = (
            list({meant[subject] for subject in work.subjects if subject in meant}) for work in records
        )
        texts = Texts.build([work.title for work in records], [work.abstract for work in records], language)
        return {
            **prefixed("texts", texts.arrays),
            **prefixed(
                "works", work_facts(works) | pack_matrix("sets", count_matrix(references, len(works)))
            ),
            **prefixed("concepts", concept_facts(concepts, language)),
            **pack_matrix("concepts.sets", count_matrix(subjects, len(concepts))),
        }

    def __getitem__(self, task: Task) -> Dataset:
        return self._by_task[task]

    def describe(self, work: Work | Query) -> Request:
        """A request with the text and authors of a work, and no items yet."""
        authors = {self._authors.get(author_key(author)) for author in work.authors}
        return Request(
            title=self.texts.encode(work.title),
            abstract=self.texts.encode(work.abstract),
            authors=np.array(sorted(number for number in authors if number is not None), np.int32),
            venue=work.venue,
            written_title=work.title,
            written_abstract=work.abstract,
        )

    @cached_property
    def _authors(self) -> dict[str, int]:
        return dict(zip(unpack_strings(self[Task.CITATIONS].facts["author_keys"]), count()))
