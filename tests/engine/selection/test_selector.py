import random
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest

from sidecite.engine.recommender import Recommender
from sidecite.engine.records import Choice, Query, Task
from sidecite.engine.selection import Learner, SelectionSettings, Selector, Trials, describe, fit_selector
from sidecite.engine.selection.learned import forget_learned, learned_path, save_learned
from sidecite.engine.selection.policy import Policy

NAMES = ["blend", "aae", "cooccurrence"]
PATH = ("field", Task.CITATIONS)


def _selector():
    return Selector(*PATH, fit_selector(Trials(NAMES, [], np.zeros(0))))


def _split_by(feature):
    """Trials in which "aae" is best just where a feature is high."""
    values = np.arange(300) * 7 % 24
    rewards = np.c_[np.full(300, 0.6), values > 15, np.zeros(300)]
    return Trials(NAMES, [{feature: value} for value in values.tolist()], rewards)


def test_without_evidence_the_first_that_can_answer_does():
    assert _selector().choose({}, NAMES[::-1]) == Choice("blend", "learner", 1.0)
    assert _selector().choose({}, ["cooccurrence", "aae"]).algorithm == "aae"


def test_the_hour_of_a_simulated_request_is_ignored():
    for feature, expected in (("title_words", "aae"), ("hour", "blend")):
        selector = Selector(*PATH, fit_selector(_split_by(feature)))
        assert selector.choose({feature: 22}, NAMES).algorithm == expected


def test_the_setting_picks_the_learner():
    assert "challenger0.roots" in fit_selector(_split_by("title_words"))
    SelectionSettings(learner=Learner.LINEAR).save()
    arrays = fit_selector(_split_by("title_words"))
    assert "challenger0.roots" not in arrays
    assert arrays["challenger0.slopes"][0] > 0


def test_the_experiment_halves_the_requests_and_states_true_probabilities():
    random.seed(0)
    selector = _selector()
    choices = [selector.choose({}, NAMES, experiment=True) for _ in range(4000)]
    assert Counter(choice.arm for choice in choices)["random"] == pytest.approx(2000, rel=0.05)
    assert {choice.algorithm for choice in choices if choice.arm == "learner"} == {"blend"}
    counts = Counter(choice.algorithm for choice in choices)
    for choice in set(choices):
        assert choice.probability == pytest.approx(counts[choice.algorithm] / 4000, abs=0.02)


def test_the_experiment_is_off_until_it_is_switched_on(small_collection):
    def arms():
        query = Query(title="Glacier melt and snow")
        return {Recommender(small_collection).suggest(Task.RELATED, query).choice.arm for _ in range(20)}

    random.seed(0)
    assert arms() == {"learner"}
    SelectionSettings(experiment=True).save()
    assert arms() == {"learner", "random"}


def test_an_open_selector_follows_what_is_learned_forgotten_or_damaged():
    selector, path = _selector(), learned_path(*PATH)
    for order in (["aae", "blend"], ["no longer built", "cooccurrence"]):
        save_learned(path, Policy(order))
        assert selector.choose({}, NAMES).algorithm == next(name for name in order if name in NAMES)
    whole = path.read_bytes()
    for damaged in (b"", whole[:200], whole.replace(b"cooccurrence", b"aae\0--------")):
        path.write_bytes(damaged)
        assert _selector().choose({}, NAMES).algorithm == "blend"
    forget_learned()
    assert selector.choose({}, NAMES).algorithm == "blend"


def test_choosing_imports_no_scikit_learn():
    save_learned(learned_path(*PATH), policy := Policy.from_arrays(fit_selector(_split_by("title_words"))))
    assert policy.challengers
    script = (
        "import sys; from sidecite.engine.selection import *\n"
        f"selector = Selector('field', 'citations', fit_selector(Trials({NAMES}, [], [])))\n"
        f"print(selector.choose({{'title_words': 22}}, {NAMES}).algorithm, 'sklearn' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["aae", "False"]


def test_features(small_collection):
    def features(**query):
        request = small_collection.request(Task.CITATIONS, Query(**query))
        return describe(small_collection.dataset(Task.CITATIONS), request, hour=9)

    full = features(
        title="The zebra glacier", abstract="Ice", venue=" Ice  NEWS", references=("w0", "w1", "?")
    )
    expected = {"title_characters": 17, "title_words": 3, "hour": 9, "venue:ice news": 1, "has_abstract": 1}
    assert full.items() >= (expected | {"unknown_terms": 1, "recognised": 2, "unrecognised": 1}).items()
    assert full["mean_idf"] > 1
    assert {name for name, value in features().items() if value} == {"hour"}
