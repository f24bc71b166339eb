from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import label_ranking_average_precision_score

from sidecite.engine.errors import InputError
from sidecite.engine.evaluation import Experiment, dataset_table, evaluate_completion, result_table
from sidecite.engine.evaluation.completion import Result, rank_of
from sidecite.engine.evaluation.completion_split import default_thresholds, prune, split
from sidecite.engine.records import Task, Work
from tests.support.datasets import Field

BASELINE = Experiment(thresholds=(2,), models=("cooccurrence",))


@pytest.fixture(scope="module")
def dataset():
    return Field().dataset


@given(st.integers(0, 1000), st.integers(2, 30))
def test_mrr_agrees_with_scikit_learn(seed, items):
    """With one relevant item a row, label ranking average precision is the mean reciprocal rank."""
    rng = np.random.default_rng(seed)
    scores, hidden = rng.normal(size=(10, items)), rng.integers(items, size=10)
    ranks = [rank_of(item, row, np.arange(items)) for item, row in zip(hidden, scores, strict=True)]
    expected = label_ranking_average_precision_score(np.eye(items)[hidden], scores)
    assert Result(1, "svd", False, np.array([ranks])).mrr() == pytest.approx([expected])


def test_ties_go_to_the_lower_number_and_only_candidates_count():
    scores = np.array([9, 1, 1, 1, 2])
    assert [rank_of(item, scores, np.arange(1, 5)) for item in (1, 2, 3, 4)] == [2, 3, 4, 1]


def test_a_cut_drops_the_ranks_beyond_it():
    assert Result(1, "svd", False, np.array([[1, 10, 11, 2]])).mrr(10) == pytest.approx([0.4])


def test_the_protocol_on_a_case_worked_by_hand():
    sets = {2000: ["abc", "abd", "ac", "be", "c"], 2001: ["abz", "ad"]}
    works = [Work(f"{y}{s}", "Title", year=y, subjects=tuple(s)) for y in sets for s in sets[y]]
    findings = evaluate_completion(Field(Task.SUBJECTS, works).dataset, replace(BASELINE, thresholds=(1,)))
    # Items a, b and c stay, and so do abc, ab and ac for training and ab for testing.
    assert findings.split == "those from 2001 on"
    assert dataset_table(findings)[1] == [[1, 3, 9, 3, 1, "0.750000"]]
    assert result_table(findings)[1] == [[1, "cooccurrence", "no", "1.0000", "0.0000", "1.0000", "0.0000"]]


def test_cooccurrence_gets_the_ranks_of_a_dense_implementation(dataset):
    findings = evaluate_completion(dataset, BASELINE)
    pruned = findings.datasets[0]
    sets = pruned.training.sets.toarray()
    for seed, ranks in enumerate(findings.results[0].ranks, BASELINE.seed):
        expected = []
        for request, hidden in pruned.cases(seed):
            scores = (sets.T @ sets)[request.known].sum(axis=0)
            ranking = sorted(set(pruned.items) - set(request.known), key=lambda item: (-scores[item], item))
            expected.append(ranking.index(hidden) + 1)
        assert list(ranks) == expected


def test_runs_hide_different_items_and_training_sees_nothing_of_the_test_records(dataset):
    tested, _ = split(dataset, None, 0)
    pruned = prune(dataset, dataset.without(tested), tested, 2)
    first, again, second = ([case.hidden for case in pruned.cases(seed)] for seed in (1, 1, 2))
    assert first == again != second
    assert set(dataset.years[tested]) == {2018, 2019}
    assert pruned.training.sets[tested].nnz == pruned.training.texts.counts("title")[tested].nnz == 0


@pytest.mark.parametrize("year", [0, 2020])
def test_without_years_to_tell_apart_the_split_is_a_seeded_tenth(dataset, year):
    undated = replace(dataset, years=np.full(200, year))
    first, again, second = (list(split(undated, None, seed)[0]) for seed in (1, 1, 2))
    assert first == again != second
    assert len(first) == 20


def test_default_thresholds_follow_the_number_of_items():
    assert default_thresholds(np.array([5, 3, 1])) == [1, 2, 3]
    counts = np.arange(10_000)
    assert [np.sum(counts > threshold) for threshold in default_thresholds(counts)] == [4000, 2000, 1000]


@pytest.mark.parametrize(
    ("settings", "message"),
    [({"thresholds": (500,)}, "lower threshold"), ({"test_from": 2050}, "both before 2050 and since")],
)
def test_an_impossible_experiment_says_why(dataset, settings, message):
    with pytest.raises(InputError, match=message):
        evaluate_completion(dataset, replace(BASELINE, **settings))
