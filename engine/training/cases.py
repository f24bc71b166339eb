"""Requests made from held-out records, cut in the ways in which people ask."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sidecite.engine.arrays import Array
from sidecite.engine.matrices import row
from sidecite.engine.models.dataset import Dataset, Request
from sidecite.engine.records import Task

Describe = Callable[[int], Request]  # a record's text and authors as a request, with no known items
_ANSWERABLE = 0.15
_NOTHING = np.zeros(0, np.int32)


class Case(NamedTuple):
    request: Request
    relevant: Array
    source: int  # the held-out record that it was cut from


class Cutter:
    """Makes cases for `part`, a dataset that has never seen the records, from their sets in `whole`."""

    def __init__(self, whole: Dataset, part: Dataset, describe: Describe, rng: np.random.Generator) -> None:
        self._whole, self._part, self._describe, self._rng = whole, part, describe, rng

    def cases(self, records: Array, wanted: int) -> list[Case]:
        """About `wanted` cases, from the records in turn; fewer where that would repeat each too often.

        There are none if hardly any record's answers could be found: the few would mislead the ranker.
        """
        cut = {Task.CITATIONS: self._citations, Task.RELATED: self._related, Task.SUBJECTS: self._subjects}
        repeats = 3 if self._part.task == Task.SUBJECTS else 8
        asked = np.resize(records, min(wanted, repeats * len(records))).tolist()
        made = (
            cut[self._part.task](record, self._rng.permutation(row(self._whole.sets, record)))
            for record in asked
        )
        cases = [case for case in made if len(case.relevant)]
        return cases if len(cases) >= _ANSWERABLE * len(asked) else []

    def _citations(self, record: int, items: Array) -> Case:
        if self._rng.random() < 0.6:  # a nearly finished paper
            return self._case(record, items, len(items) - 1 - len(items) // 8, detail=0.8)
        return self._case(record, items, self._rng.choice([0, 1, 2, 3, 3, 5, 10]), detail=0.25)

    def _subjects(self, record: int, items: Array) -> Case:
        known = self._rng.choice(
            [0, len(items) - 1, int(self._rng.integers(len(items)))], p=[0.45, 0.4, 0.15]
        )
        return self._case(record, items, known, detail=0.5)

    def _related(self, record: int, items: Array) -> Case:
        """Works in one reference list are related to each other, and to the paper that cites them."""
        members = items[self._part.seen[items] & (items < len(self._part.texts))]
        if len(members) < 2 or self._rng.random() < 0.2:
            return Case(self._request(record, detail=0.6), members, record)
        return Case(replace(self._request(members[0], detail=1), record=int(members[0])), members[1:], record)

    def _case(self, record: int, items: Array, known: int, detail: float) -> Case:
        given, hidden = np.split(items, [min(known, len(items) - 1)])
        seen = self._part.seen
        request = replace(
            self._request(record, detail), known=given[seen[given]], unrecognised=(~seen[given]).sum()
        )
        if len(request.known) and self._rng.random() < 0.08:  # a bibliography with no manuscript
            request = Request(known=request.known, unrecognised=request.unrecognised)
        return Case(request, hidden[seen[hidden]], record)

    def _request(self, record: int, detail: float) -> Request:
        """The record's title, and with a chance of `detail` each, its abstract and its authors."""
        request = self._describe(record)
        if self._rng.random() > detail:
            request = replace(request, abstract=_NOTHING, written_abstract="")
        if self._rng.random() > detail:
            request = replace(request, authors=_NOTHING)
        return replace(request, title=self._as_seen(request.title), abstract=self._as_seen(request.abstract))

    def _as_seen(self, terms: Array) -> Array:
        return np.where(self._part.texts.frequencies[terms] > 0, terms, -1)
