"""Fills a version's folder: indexes from its records and, unless it brings them along, trained weights."""

import shutil
from collections.abc import Sequence
from concurrent.futures import Future
from itertools import chain
from pathlib import Path

import msgspec
import numpy as np

from sidecite.engine.arrays import Array, Arrays, load_arrays, save_arrays
from sidecite.engine.collection.contents import WORKS, Contents, has_record, read_lines
from sidecite.engine.collection.datasets import Datasets, family
from sidecite.engine.collection.inventory import write_inventory
from sidecite.engine.collection.summary import SUMMARY, Summary
from sidecite.engine.collection.works import Works
from sidecite.engine.matching import write_matcher
from sidecite.engine.matrices import row_sizes
from sidecite.engine.models.algorithm import Training
from sidecite.engine.models.coverage import index_coverage
from sidecite.engine.records import Task, Work
from sidecite.engine.search.analysis import detect_language
from sidecite.engine.search.index import write_index
from sidecite.engine.search.texts import Texts
from sidecite.engine.training.plan import plan, rivals
from sidecite.engine.training.quality import Quality
from sidecite.engine.training.study import write_indexes
from sidecite.engine.training.trainer import Trainer
from sidecite.engine.vocabulary import Vocabulary, write_vocabulary
from sidecite.engine.workers import Workers, start_workers

_PARALLEL_FROM = 1500  # works; below this, starting processes costs more than they save
_LEADING_TASKS = (Task.CITATIONS, Task.SUBJECTS)  # one of each family


def assemble(
    folder: Path,
    contents: Contents,
    training: Training,
    extra: Sequence[str] = (),
    trained: Summary | None = None,
) -> Summary:
    """The folder holds the records already; if `trained` describes them, it holds their weights too."""
    works, index = contents.works, folder / "index"
    language = trained.language if trained else _language(works)
    with start_workers(training.progress, parallel=len(works) >= _PARALLEL_FROM) as workers:
        training.progress.report("Indexing")
        jobs: list[Future[None]] = [workers.start(_index_works, folder, language)]
        datasets = _write_datasets(folder, contents, language)
        years = datasets[Task.CITATIONS].years
        jobs.append(workers.start(_index_coverage, index / "coverage", datasets.texts, years))
        plans = {lead: found for lead in _LEADING_TASKS if (found := plan(datasets[lead], extra))}
        for lead, tasks in plans.items():
            jobs.append(workers.start(write_indexes, index / family(lead), datasets[lead], tasks[lead]))
        quality = trained.quality if trained else _train(folder, works, datasets, plans, training, workers)
        workers.finish("Indexing", jobs)
    summary = Summary(
        records=len(years),
        cited_only=len(works) - len(years),
        with_references=int(np.count_nonzero(row_sizes(datasets[Task.CITATIONS].sets))),
        labelled=int(np.count_nonzero(row_sizes(datasets[Task.SUBJECTS].sets))),
        concepts=len(contents.concepts),
        years=(int(years[years > 0].min()), int(years.max())) if years.any() else None,
        language=language,
        algorithms={task: names for tasks in plans.values() for task, names in tasks.items()},
        quality=quality,
    )
    training.progress.report("Saving")
    (folder / SUMMARY).write_bytes(msgspec.json.format(msgspec.json.encode(summary)))
    write_inventory(folder)
    return summary


def _language(works: list[Work]) -> str:
    records = list(filter(has_record, works))
    return detect_language(
        f"{work.title} {work.abstract[:300]}" for work in records[:: 1 + len(records) // 3000]
    )


def _index_works(folder: Path, language: str) -> None:
    write_matcher(folder / "index" / "matcher", read_lines(folder / WORKS, Work))
    write_index(folder / "index" / "whoosh", read_lines(folder / WORKS, Work), language)


def _index_coverage(path: Path, texts: Texts, years: Array) -> None:
    save_arrays(path, index_coverage(texts, years))


def _write_datasets(folder: Path, contents: Contents, language: str) -> Datasets:
    index = folder / "index"
    save_arrays(index / "lines", Works.index(folder / WORKS, contents.works))
    write_vocabulary(index / "vocabulary.sqlite", contents.concepts)
    vocabulary = Vocabulary(index / "vocabulary.sqlite")
    try:
        save_arrays(index / "datasets", Datasets.index(contents, vocabulary, language))
    finally:
        vocabulary.close()
    return Datasets(load_arrays(index / "datasets"))


def _train(
    folder: Path,
    works: list[Work],
    datasets: Datasets,
    plans: dict[Task, dict[Task, tuple[str, ...]]],
    training: Training,
    workers: Workers,
) -> dict[Task, Quality]:
    import torch

    from sidecite.engine.training.grading import grade

    # The other cores are for the workers. On a busy computer, threads that wait for each other take minutes.
    torch.set_num_threads(1)
    trainers = {}
    for lead, tasks in plans.items():
        trainer = Trainer(
            datasets[lead], lambda record: datasets.describe(works[record]), tasks, training, workers
        )
        trainer.run(folder / "scratch" / lead)
        _save_weights(folder / "weights" / family(lead), trainer.weights)
        trainers[lead] = trainer
    quality = {}
    for lead, tasks in plans.items():
        for task, names in tasks.items():
            work = trainers[lead].coursework.pop(task)
            lessons = list(chain.from_iterable(workers.finish("Simulating requests", work.lessons)))
            exams = list(chain.from_iterable(workers.finish("Simulating requests", work.exams)))
            graded = grade(task, rivals(task, names), lessons, exams, training)
            _save_weights(folder / "weights" / task, graded.weights)
            if graded.quality:
                quality[task] = graded.quality
    shutil.rmtree(folder / "scratch", ignore_errors=True)
    return quality


def _save_weights(folder: Path, weights: dict[str, Arrays]) -> None:
    for name, arrays in weights.items():
        if arrays:
            save_arrays(folder / name, arrays)
