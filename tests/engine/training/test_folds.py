from itertools import pairwise

import numpy as np
import pytest

from sidecite.engine.matrices import row
from sidecite.engine.records import Query, Task
from sidecite.engine.training.cases import Cutter
from sidecite.engine.training.folds import make_folds


def test_each_fold_is_asked_of_earlier_years_only(small_collection):
    dataset = small_collection.dataset(Task.CITATIONS)
    folds = make_folds(dataset, np.random.default_rng(0))
    assert len(folds) == 4
    for fold in folds:
        assert np.delete(dataset.years, fold.hidden).max() < dataset.years[fold.asked].min()
    for earlier, later in pairwise(folds):
        assert set(later.hidden) == set(earlier.hidden) - set(earlier.asked)


@pytest.mark.parametrize("task", list(Task))
def test_a_case_does_not_give_its_answers_away(small_collection, task):
    whole, rng = small_collection.dataset(task), np.random.default_rng(0)
    fold = make_folds(small_collection.dataset(Task.CITATIONS), rng)[0]
    part = whole.without(fold.hidden)
    assert not any(
        len(row(part.sets, record)) + len(part.texts.tokens("title", record)) for record in fold.hidden
    )

    def describe(record):
        return small_collection.request(task, Query(title=small_collection.works[record].title))

    cases = Cutter(whole, part, describe, rng).cases(fold.asked, 50)
    assert len(cases) > 30
    for request, relevant, _ in cases:
        assert {request.record, *request.known}.isdisjoint(relevant)
        assert part.seen[relevant].all()
