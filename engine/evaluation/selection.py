"""The second paper's offline experiment: given one work of a reading list, find the others."""

import random
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from sidecite.engine.arrays import Array
from sidecite.engine.collection import Collection
from sidecite.engine.errors import InputError
from sidecite.engine.evaluation.selection_learners import contenders
from sidecite.engine.models.registry import BLEND, SEARCHES
from sidecite.engine.progress import SILENT, Progress
from sidecite.engine.records import Query, Task, Work
from sidecite.engine.selection import Trials, describe

FOLDS = 4
SHORTEST_LIST = 5  # works with a record in the collection
RANDOM = "random choice"
ORACLE = "oracle"


class SelectionScore(NamedTuple):
    """Means over the requests, and two-sided paired t-tests of F1. A p is None where nothing differs."""

    system: str
    features: str  # "paper" or "all" for a learner
    precision: float
    recall: float
    f1: float
    p_random: float | None  # against a random choice
    p_best: float | None  # against the best base algorithm


class SelectionResult(NamedTuple):
    lists: int
    requests: int
    scores: list[SelectionScore]


class _Case(NamedTuple):
    reading_list: int
    work: int
    members: Sequence[int]


def evaluate_selection(
    collection: Collection,
    lists: Iterable[Work] | None = None,
    *,
    blend: bool = False,
    limit: int = 10,
    most: int = 2000,
    seed: int = 1,
    progress: Progress = SILENT,
) -> SelectionResult:
    """A reading list is a work's references. Without `lists`, the collection's own records serve."""
    members = _reading_lists(collection, collection.works if lists is None else lists, blend)
    cases = [_Case(number, work, works) for number, works in enumerate(members) for work in works]
    cases = sorted(random.Random(seed).sample(cases, min(most, len(cases))))
    names = [BLEND, *SEARCHES] if blend else list(SEARCHES)
    trials, figures, groups = _ask(collection, names, cases, limit, progress)
    distinct, groups = np.unique(groups, return_inverse=True)
    if len(distinct) < FOLDS:
        raise InputError(
            f"The experiment needs {FOLDS} reading lists that each name {SHORTEST_LIST} or more records of "
            f"{collection.name!r}; it found {len(distinct)}. Give works whose references are the lists."
        )
    # A list's requests stay in one fold, or a learner would be tested on what it had all but seen.
    folds = np.random.default_rng(seed).permutation(len(distinct))[groups] % FOLDS
    return SelectionResult(len(distinct), len(folds), list(_scores(trials, figures, folds, seed, progress)))


def _reading_lists(collection: Collection, lists: Iterable[Work], blend: bool) -> list[list[int]]:
    found = []
    for work in lists:
        numbers = set(collection.numbers(Task.RELATED, work.references))
        members = sorted(number for number in numbers if number < collection.summary.records)
        if len(members) < SHORTEST_LIST:
            continue
        if blend and (own := collection.works.get(work.id)) and own.references:
            raise InputError(
                f"The blend has learned from the references of {work.id!r}; "
                "give reading lists that are not in the collection."
            )
        found.append(members)
    return found


def _ask(
    collection: Collection, names: Sequence[str], cases: Sequence[_Case], limit: int, progress: Progress
) -> tuple[Trials, Array, Array]:
    """The trials; precision, recall and F1 by request and algorithm; and each request's list."""
    algorithms = [collection.algorithm(Task.RELATED, name) for name in names]
    features, figures, answered, groups = [], [], [], []
    for done, case in enumerate(cases):
        progress.report("Asking each algorithm", done / len(cases))
        request = collection.request(Task.RELATED, Query(work=collection.works[case.work].id))
        rankings = [algorithm.rank(request, limit).items.tolist() for algorithm in algorithms]
        if any(rankings):  # As in the paper, a request that finds nothing at all is left out.
            relevant = set(case.members) - {case.work}
            hits = np.array([len(relevant.intersection(ranking)) for ranking in rankings])
            figures.append(hits[:, None] / [limit, len(relevant), (limit + len(relevant)) / 2])
            features.append(describe(collection.dataset(Task.RELATED), request, hour=0))
            answered.append([algorithm.can_answer(request) for algorithm in algorithms])
            groups.append(case.reading_list)
    table = np.reshape(figures, (-1, len(names), 3))
    rewards = np.where(np.reshape(answered, (-1, len(names))), table[..., 2], np.nan)
    return Trials(names, features, rewards), table, np.array(groups)


def _scores(
    trials: Trials, figures: Array, folds: Array, seed: int, progress: Progress
) -> Iterator[SelectionScore]:
    rows, f1 = np.arange(len(folds)), figures[..., 2]
    best = f1[:, f1.mean(axis=0).argmax()]

    def score(system: str, features: str, earned: Array) -> SelectionScore:
        precision, recall, mean = earned.mean(axis=0).tolist()
        tests = _paired(earned[:, 2], f1.mean(axis=1)), _paired(earned[:, 2], best)
        return SelectionScore(system, features, precision, recall, mean, *tests)

    for column, name in enumerate(trials.algorithms):
        yield score(name, "", figures[:, column])
    yield score(RANDOM, "", figures.mean(axis=1))  # its expectation, rather than one draw
    for done, contender in enumerate(everyone := contenders()):
        progress.report("Cross-validating the learners", done / len(everyone))
        yield score(contender.name, contender.features, figures[rows, contender.choices(trials, folds, seed)])
    yield score(ORACLE, "", figures[rows, f1.argmax(axis=1)])


def _paired(one: Array, other: Array) -> float | None:
    from scipy.stats import ttest_rel

    return None if np.allclose(one, other) else float(ttest_rel(one, other).pvalue)
