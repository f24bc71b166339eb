"""The first paper's experiment: prune rare items, hide one item of each later record, and rank it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

from sidecite.engine.arrays import Array
from sidecite.engine.errors import InputError
from sidecite.engine.evaluation.completion_split import Case, Pruned, default_thresholds, prune, split
from sidecite.engine.models.algorithm import Algorithm, Training
from sidecite.engine.models.autoencoder import (
    PAPER,
    Aae,
    Ae,
    Mlp,
    Network,
    Prior,
    Recipe,
    WordVectors,
    default_recipe,
    word_vectors,
)
from sidecite.engine.models.cooccurrence import Cooccurrence
from sidecite.engine.models.dataset import Dataset
from sidecite.engine.models.svd import DEFAULT_RANK, PAPER_RANK, Svd
from sidecite.engine.progress import SILENT, Progress

MODELS = ("cooccurrence", "svd", "mlp", "ae", "aae")
_NETWORKS: dict[str, type[Network]] = {"mlp": Mlp, "ae": Ae, "aae": Aae}


@dataclass(frozen=True)
class Experiment:
    thresholds: tuple[int, ...] = ()  # with none, three that suit the collection
    models: tuple[str, ...] = MODELS
    runs: int = 3
    test_from: int | None = None  # a year; with none, the one that leaves about a tenth for testing
    paper: bool = True  # the paper's settings, or those of a build
    prior: Prior = Prior.GAUSSIAN
    epochs: int | None = None
    word_vectors: Path | None = None
    seed: int = 1


class Result(NamedTuple):
    threshold: int
    model: str
    titles: bool
    ranks: Array  # of the hidden items: runs by test records

    def mrr(self, cut: float = np.inf) -> Array:
        """Each run's mean reciprocal rank. A rank beyond `cut` counts for nothing."""
        means: Array = ((self.ranks <= cut) / self.ranks).mean(axis=1)
        return means


class Findings(NamedTuple):
    split: str  # in words
    datasets: list[Pruned]
    results: list[Result]


def evaluate_completion(dataset: Dataset, experiment: Experiment, progress: Progress = SILENT) -> Findings:
    tested, description = split(dataset, experiment.test_from, experiment.seed)
    seen = dataset.without(tested)
    datasets = []
    for threshold in sorted(set(experiment.thresholds or default_thresholds(seen.counts))):
        if pruned := prune(dataset, seen, tested, threshold):
            datasets.append(pruned)
        else:
            progress.warn(
                f"Threshold {threshold} leaves no records to learn from or to test; it is left out."
            )
    if not datasets:
        raise InputError("Too few records share their items for this experiment; try a lower threshold.")
    runner = _Runner(seen, experiment, progress)
    return Findings(description, datasets, [result for pruned in datasets for result in runner.run(pruned)])


def rank_of(hidden: int, scores: Array, candidates: Array) -> int:
    """An item's place among the candidates, counting from 1. Ties go to the lower item number."""
    rivals = scores[candidates]
    return 1 + int(
        np.count_nonzero((rivals > scores[hidden]) | ((rivals == scores[hidden]) & (candidates < hidden)))
    )


class _Runner:
    def __init__(self, seen: Dataset, experiment: Experiment, progress: Progress) -> None:
        self._experiment = experiment
        self._progress = progress
        recipe = PAPER if experiment.paper else default_recipe(seen.task)
        self._recipe: Recipe = msgspec.structs.replace(
            recipe, prior=experiment.prior, epochs=experiment.epochs or recipe.epochs
        )
        self._words: WordVectors | None = None
        if _NETWORKS.keys() & experiment.models:
            # One set for every model, as in the paper, and made without the test records.
            progress.report("Preparing word vectors")
            training = Training(experiment.seed, word_vectors=experiment.word_vectors)
            self._words = word_vectors(seen.texts, self._recipe, training)

    def run(self, pruned: Pruned) -> Iterator[Result]:
        seeds = range(self._experiment.seed, self._experiment.seed + self._experiment.runs)
        cases = {seed: pruned.cases(seed) for seed in seeds}  # Every model gets the same hidden items.
        for name, titles in self._variants():
            ranks: list[list[int]] = []
            for seed in seeds:
                inputs = "with titles" if titles else "without titles"
                stage = f"Threshold {pruned.threshold}: {name} {inputs}, run {len(ranks) + 1}"
                if not ranks or name in _NETWORKS:  # The baselines do not depend on the seed.
                    model = self._fit(
                        name, titles, pruned.training, Training(seed, _Within(self._progress, stage))
                    )
                ranks.append([_rank(model, case, pruned.items, titles) for case in cases[seed]])
            yield Result(pruned.threshold, name, titles, np.array(ranks))

    def _variants(self) -> list[tuple[str, bool]]:
        impossible = (("cooccurrence", True), ("mlp", False))
        names = dict.fromkeys(self._experiment.models)
        return [
            (name, titles) for titles in (False, True) for name in names if (name, titles) not in impossible
        ]

    def _fit(self, name: str, titles: bool, dataset: Dataset, training: Training) -> Algorithm:
        if name == "cooccurrence":
            return Cooccurrence(dataset, Cooccurrence.index(dataset))
        if name == "svd":
            rank = PAPER_RANK if self._experiment.paper else DEFAULT_RANK
            return Svd(dataset, Svd.fit(dataset, training, rank, titles))
        recipe = msgspec.structs.replace(self._recipe, titles=titles)
        network = _NETWORKS[name]
        return network(dataset, network.fit(dataset, training, recipe, self._words))


def _rank(model: Algorithm, case: Case, items: Array, titles: bool) -> int:
    request = case.request if titles else replace(case.request, title=case.request.title[:0])
    return rank_of(case.hidden, model.scores(request), np.setdiff1d(items, request.known, assume_unique=True))


class _Within(Progress):
    """Reports a fit's progress under the name of its place in the experiment."""

    def __init__(self, progress: Progress, stage: str) -> None:
        self._progress = progress
        self._stage = stage

    def report(self, stage: str, fraction: float | None = None) -> None:
        self._progress.report(self._stage, fraction)
