import numpy as np
import pytest

from sidecite.engine.selection import Learner, Trials
from sidecite.engine.selection.policy import Policy
from sidecite.engine.selection.training import fit_policy

NAMES = ["first", "second", "third"]


def _trials(means, count=600, seed=0):
    """`means` gives the algorithms' chances of a reward from the feature "size", which lies in 0..1."""
    rng = np.random.default_rng(seed)
    features = [{"size": size, "noise": noise} for size, noise in rng.random((count, 2)).tolist()]
    chances = np.array([means(row["size"]) for row in features])
    return Trials(NAMES, features, np.where(np.isnan(chances), np.nan, rng.random(chances.shape) < chances))


def _logged(trials, chances, seed=0):
    """Only one algorithm's reward for each request, drawn with `chances(features)`."""
    rng = np.random.default_rng(seed)
    rewards, probabilities = np.full(trials.rewards.shape, np.nan), []
    for row, features in enumerate(trials.features):
        column = rng.choice(len(NAMES), p=chances(features))
        rewards[row, column] = trials.rewards[row, column]
        probabilities.append(chances(features)[column])
    return Trials(NAMES, trials.features, rewards, np.array(probabilities))


@pytest.mark.parametrize("learner", Learner)
def test_a_challenger_gets_the_requests_on_which_it_is_better(learner):
    fitted = fit_policy(_trials(lambda size: (0.55, 0.1, 0.95 if size > 0.7 else 0.1)), learner)
    policy = Policy.from_arrays(fitted.to_arrays())
    assert policy.choose({"size": 0.95, "noise": 0.5}, NAMES) == "third"
    assert policy.choose({"size": 0.3, "noise": 0.5}, NAMES) == "first"
    assert policy.choose({"size": 0.95, "noise": 0.5}, NAMES[:2]) == "first"
    assert policy.choose({"size": 0.3}, ["second", "third"]) == "third"


def test_an_algorithm_that_is_better_everywhere_leads():
    assert fit_policy(_trials(lambda _: (0.3, 0.6, 0.1)), Learner.LINEAR).order == [
        "second",
        "first",
        "third",
    ]


def test_an_algorithm_is_judged_only_where_it_can_answer():
    policy = fit_policy(_trials(lambda size: (0.4, 0.8 if size > 0.8 else np.nan, 0.1)), Learner.LINEAR)
    assert policy.choose({}, NAMES) == "second"
    assert policy.choose({}, ["first", "third"]) == "first"


@pytest.mark.parametrize("seed", range(3))
def test_noise_changes_nothing(seed):
    trials = _trials(lambda _: (0.3, 0.3, 0.3), seed=seed)
    assert fit_policy(trials, Learner.FOREST) == Policy(NAMES)
    assert fit_policy(_logged(trials, lambda _: (0.6, 0.2, 0.2)), Learner.FOREST) == Policy(NAMES)


@pytest.mark.parametrize("count", [0, 1, 15])
def test_too_few_trials_leave_the_prior_order(count):
    assert fit_policy(_trials(lambda _: (0, 1, 1), count), Learner.FOREST) == Policy(NAMES)


def test_a_short_run_without_a_click_does_not_unseat_the_leader():
    rewards = np.full((1000, 3), np.nan)
    rewards[:25, 0] = 0
    rewards[25:, 1] = np.arange(975) % 20 == 0
    assert fit_policy(Trials(NAMES, [{}] * 1000, rewards, np.ones(1000)), Learner.FOREST) == Policy(NAMES)


def test_an_algorithm_gains_nothing_from_being_given_the_easy_requests():
    trials = _trials(lambda size: [0.7 if size > 0.5 else 0.1] * 3, count=2000)
    logged = _logged(trials, lambda row: (0.1, 0.8, 0.1) if row["size"] > 0.5 else (0.8, 0.1, 0.1))
    assert np.nanmean(logged.rewards[:, 1]) > 2 * np.nanmean(logged.rewards[:, 0])
    assert fit_policy(logged, Learner.FOREST) == Policy(NAMES)


def test_nor_from_answering_only_requests_with_references():
    features = [{"recognised": n % 2} for n in range(600)]
    rewards = np.full((600, 3), np.nan)
    for n, row in enumerate(features):
        rewards[n, int(n % 4 == 1)] = row["recognised"] and n % 3 > 0
    assert fit_policy(Trials(NAMES, features, rewards, np.ones(600)), Learner.FOREST) == Policy(NAMES)
