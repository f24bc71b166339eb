"""Teaching the meta-learner from the click log."""

from collections import deque
from collections.abc import Iterable, Sequence

import numpy as np

from sidecite.engine.clicks import ClickLog, Outcome, erase_clicks, read_outcomes
from sidecite.engine.collection import Collection, list_collections, open_collection
from sidecite.engine.progress import SILENT, Progress
from sidecite.engine.records import Task
from sidecite.engine.selection import SelectionSettings, Trials
from sidecite.engine.selection.learned import forget_learned, learned_path, save_learned
from sidecite.engine.selection.policy import Policy
from sidecite.engine.selection.training import fit_policy

MOST_REQUESTS = 20_000  # the newest of each task, which bounds time and memory
DEPTH = 10  # the ranks that count, so that scrolling through a long list costs nothing


def learn_from_clicks(collection: Collection) -> list[Task]:
    """Learn afresh from the whole log, and return the tasks in which clicks now steer `auto`.

    It takes up to a few seconds, so call it off the UI thread. Open collections follow by themselves.
    """
    logged = {task: deque[Outcome](maxlen=MOST_REQUESTS) for task in collection.summary.algorithms}
    for outcome in read_outcomes(collection.name):
        if outcome.task in logged:
            logged[outcome.task].append(outcome)
    return [task for task, outcomes in logged.items() if _learn(collection, task, outcomes)]


def learn_from_imported(names: Iterable[str], progress: Progress = SILENT) -> list[str]:
    """Learn for each of the collections that a log names, and say where `auto` now follows clicks."""
    installed = {summary.name for summary in list_collections()}
    sentences = []
    for name in names:
        if name not in installed:
            progress.warn(f"No collection here is called {name!r}, so its clicks count only in reports.")
            continue
        progress.report(f"Learning from the clicks on {name}")
        if tasks := learn_from_clicks(open_collection(name, progress)):
            sentences.append(f"Clicks now steer auto for {' and '.join(tasks)} in {name}.")
    return sentences


def forget_clicks(log: ClickLog | None = None) -> str:
    """Erase the click log, with what `log` has yet to write and all that was learnt from it, and say so."""
    (log.erase if log else erase_clicks)()
    forget_learned()
    return "Erased the click log."


def _learn(collection: Collection, task: Task, outcomes: Sequence[Outcome]) -> bool:
    prior = Policy.from_arrays(collection.arrays(task, "selector")).order
    policy = fit_policy(_trials(prior, outcomes), SelectionSettings.load().learner)
    path = learned_path(collection.name, task)
    if policy.order == prior and not policy.challengers:
        forget_learned(path)
        return False
    save_learned(path, policy)
    return True


def _trials(algorithms: Sequence[str], outcomes: Sequence[Outcome]) -> Trials:
    """A request earns its algorithm the share of the suggestions seen that were clicked."""
    usable = [outcome for outcome in outcomes if outcome.algorithm in algorithms]
    rewards = np.full((len(usable), len(algorithms)), np.nan)
    for row, outcome in enumerate(usable):
        clicks = [seen.clicked for seen in outcome.impressions if seen.rank <= DEPTH]
        if clicks:
            rewards[row, algorithms.index(outcome.algorithm)] = sum(clicks) / len(clicks)
    probabilities = np.array([outcome.probability for outcome in usable])
    return Trials(algorithms, [outcome.features for outcome in usable], rewards, probabilities)
