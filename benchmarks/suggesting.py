"""The ways to ask for a suggestion, on the collection of the current data folder."""

from collections.abc import Sequence
from pathlib import Path

from benchmarks.papers import write_lines
from benchmarks.processes import SIDECITE, run, sidecite
from benchmarks.timing import Cost, per_call
from benchmarks.workspace import COLLECTION
from sidecite.engine.collection import AUTO, open_collection
from sidecite.engine.recommender import Recommender
from sidecite.engine.records import Query, Task


class Asker:
    def __init__(self, task: Task) -> None:
        self._task = task
        self._recommender = Recommender(open_collection(COLLECTION))
        self.command = ("suggest", task, "--collection", COLLECTION)

    def warm(self, queries: Sequence[Query], algorithm: str = AUTO) -> Cost:
        """Ten suggestions with their reasons."""
        suggest = self._recommender.suggest
        return per_call(lambda query: suggest(self._task, query, algorithm=algorithm).suggestions, queries)

    def covered_title(self, queries: Sequence[Query]) -> str:
        """One that gets a list. Saying that a title is outside the field is quicker."""
        titles = (query.title for query in queries)
        return next(
            title for title in titles if self._recommender.suggest(self._task, Query(title=title)).covered
        )

    def batch(self, folder: Path, queries: Sequence[Query]) -> Cost:
        return sidecite(
            *self.command, "--batch", write_lines(folder / "queries.jsonl", queries), "--format", "jsonl"
        )

    def imports(self, *words: object) -> set[str]:
        report = run(SIDECITE, *self.command, *words, PYTHONPROFILEIMPORTTIME=1).errors
        return {line.rpartition("|")[2].strip() for line in report.splitlines()}
