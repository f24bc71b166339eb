"""What an algorithm learns from and what it is asked, in numbers.

Citations and subjects are one problem: each record has text and a set of items, and a request is a text
with part of a set. An item is a work or a concept. Works that have a record are numbered first, so for the
tasks on works, item i is record i wherever i is below the number of records.
"""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from sidecite.engine.arrays import Array, Arrays
from sidecite.engine.matrices import blank_rows
from sidecite.engine.records import Task
from sidecite.engine.search.texts import Texts


def _nothing() -> Array:
    return np.zeros(0, np.int32)


@dataclass(frozen=True)
class Dataset:
    task: Task
    texts: Texts
    sets: csr_array  # records by items, all ones: references, or for the subjects task, labels
    years: Array  # of each record; 0 where it is unknown
    facts: Arrays = field(default_factory=dict)  # what else the blend knows of records and items

    @cached_property
    def counts(self) -> Array:
        """How many records hold each item."""
        return np.bincount(self.sets.indices, minlength=self.sets.shape[1])

    @cached_property
    def seen(self) -> Array:
        """For each item, whether the dataset knows of it: a work must be cited, or have text."""
        seen: Array = (self.counts > 0) | (self.task == Task.SUBJECTS)
        if self.task != Task.SUBJECTS:
            for ends in (self.texts.arrays["title.ends"], self.texts.arrays["abstract.ends"]):
                seen[: len(self.texts)] |= np.diff(ends) > 0
        return seen

    def without(self, records: Array) -> Self:
        """The same dataset, as if `records` had never been seen. Everything keeps its number."""
        return replace(self, texts=self.texts.without(records), sets=blank_rows(self.sets, records))


@dataclass(frozen=True)
class Request:
    title: Array = field(default_factory=_nothing)  # term numbers, as `Texts.encode` gives them
    abstract: Array = field(default_factory=_nothing)
    known: Array = field(default_factory=_nothing)  # distinct items that the set already holds
    unrecognised: int = 0  # how many more were given that the collection lacks
    record: int | None = None  # the work asked about, if the collection has it
    authors: Array = field(default_factory=_nothing)  # author numbers
    venue: str = ""
    written_title: str = ""
    written_abstract: str = ""
