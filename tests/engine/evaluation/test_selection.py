import json
import random

import msgspec
import numpy as np
import pytest
from scipy.stats import ttest_rel

from sidecite.engine.evaluation.selection import evaluate_selection
from sidecite.engine.evaluation.selection_learners import contenders
from sidecite.engine.models.registry import SEARCHES
from sidecite.engine.recommender import Recommender
from sidecite.engine.records import Query, Task, Work
from sidecite.engine.selection import Trials

# Every fifth record of the small collection is on one topic.
LISTS = [
    Work(f"list{n}", references=tuple(f"w{k}" for k in random.Random(n).sample(range(n % 5, 200, 5), 6)))
    for n in range(8)
]


def _figures(collection, algorithm):
    for reading_list in LISTS:
        for member in reading_list.references:
            answer = Recommender(collection).suggest(
                Task.RELATED, Query(work=member), algorithm=algorithm, limit=8, gate=False, explain=False
            )
            hits = len({found.id for found in answer.suggestions} & set(reading_list.references))
            precision, recall = hits / 8, hits / 5
            yield precision, recall, 2 * precision * recall / (precision + recall) if hits else 0


def test_the_figures_are_those_of_asking_each_algorithm(small_collection):
    result = evaluate_selection(small_collection, LISTS, limit=8)
    scores = {score.system: score for score in result.scores}
    expected = np.array([list(_figures(small_collection, name)) for name in SEARCHES])
    f1 = expected[..., 2]
    assert (result.lists, result.requests) == (8, 48)
    for name, figures in zip(SEARCHES, expected, strict=True):
        assert scores[name][2:5] == pytest.approx(figures.mean(axis=0))
        assert scores[name].p_random == pytest.approx(ttest_rel(figures[:, 2], f1.mean(axis=0)).pvalue)
    assert scores["random choice"].f1 == pytest.approx(f1.mean())
    assert scores["oracle"].f1 == pytest.approx(f1.max(axis=0).mean())
    best = f1.mean(axis=1).argmax()
    assert scores[SEARCHES[best]].p_best is None
    assert scores["oracle"].p_best == pytest.approx(ttest_rel(f1.max(axis=0), f1[best]).pvalue)


@pytest.mark.parametrize("contender", contenders(), ids=lambda c: f"{c.name}, {c.features}")
def test_a_learner_finds_a_rule_only_in_the_features_that_it_is_given(contender):
    rng = np.random.default_rng(0)
    rare = rng.integers(0, 2, 240)
    features = [{"mean_idf": idf, "title_words": rng.random()} for idf in rare]
    choices = contender.choices(Trials(["a", "b"], features, np.c_[1.0 - rare, rare]), np.arange(240) % 2, 0)
    right = np.mean(choices == rare)
    assert right > 0.95 if contender.features == "all" else right < 0.65


def test_the_command_with_the_blend(small_collection, sidecite, tmp_path):
    path = tmp_path / "lists.jsonl"
    path.write_bytes(msgspec.json.Encoder().encode_lines(LISTS))
    result = sidecite("evaluate", "selection", path, "--collection", "small", "--blend", "--format", "jsonl")
    rows = [json.loads(line) for line in result.out.splitlines()]
    assert [row["system"] for row in rows[:6]] == ["blend", *SEARCHES, "random choice"]
    assert len(rows) == 6 + 12 + 1
    assert rows[-1]["f1"] == max(row["f1"] for row in rows) > 0
    assert "48 requests from 8 lists" in result.err


def test_too_few_lists_are_refused(small_collection, sidecite):
    result = sidecite("evaluate", "selection", "--collection", "small")  # Its records cite three others each.
    assert (result.status, result.out) == (1, "")
    assert "needs 4 reading lists" in result.err


def test_the_blend_is_not_tested_on_lists_that_it_learned_from(small_collection, sidecite, tmp_path):
    path = tmp_path / "lists.jsonl"
    path.write_bytes(msgspec.json.encode(Work("w50", references=LISTS[0].references)))
    result = sidecite("evaluate", "selection", path, "--collection", "small", "--blend")
    assert result.status == 1
    assert "has learned from the references of 'w50'" in result.err
