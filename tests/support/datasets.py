"""The invented field as datasets, for tests that train a model without building a collection."""

import numpy as np

from sidecite.engine.matrices import count_matrix
from sidecite.engine.models.dataset import Dataset, Request
from sidecite.engine.records import Task
from sidecite.engine.search.texts import Texts
from tests.support.corpus import make_works


class Field:
    """A dataset with the ids of its items."""

    def __init__(self, task=Task.CITATIONS, works=None):
        records = [work for work in works or make_works() if work.title]
        self.numbers = {} if task == Task.SUBJECTS else {work.id: n for n, work in enumerate(records)}
        sets = [work.subjects if task == Task.SUBJECTS else work.references for work in records]
        rows = [[self.numbers.setdefault(id, len(self.numbers)) for id in ids] for ids in sets]
        self.ids = list(self.numbers)
        self.dataset = Dataset(
            task,
            Texts.build([work.title for work in records], [work.abstract for work in records], "en"),
            count_matrix(rows, len(self.ids)),
            np.array([work.year or 0 for work in records]),
        )

    def request(self, title="", *known):
        numbers = np.array([self.numbers[id] for id in known], np.int32)
        return Request(title=self.dataset.texts.encode(title), known=numbers)

    def best(self, algorithm, title="", *known, limit=3):
        return [self.ids[item] for item in algorithm.rank(self.request(title, *known), limit).items]
