"""Which algorithms a dataset supports, and for which tasks."""

from collections.abc import Sequence

from sidecite.engine.models.dataset import Dataset
from sidecite.engine.models.registry import BLEND, ON_REQUEST, SEARCHES
from sidecite.engine.records import Task


def plan(dataset: Dataset, extra: Sequence[str] = ()) -> dict[Task, tuple[str, ...]]:
    """For each task, the algorithms to build, in order of how well they usually do."""
    from_sets = (
        ("aae", "cooccurrence", *(name for name in ON_REQUEST if name in extra)) if dataset.sets.nnz else ()
    )
    if dataset.task == Task.SUBJECTS:
        return {Task.SUBJECTS: (BLEND, *from_sets)} if dataset.sets.shape[1] else {}
    return {Task.CITATIONS: (BLEND, *from_sets, *SEARCHES), Task.RELATED: (BLEND, *SEARCHES)}


def rivals(task: Task, names: Sequence[str]) -> tuple[str, ...]:
    """Those that the meta-learner chooses among. For citations, a search can only be pinned."""
    return tuple(name for name in names if task == Task.RELATED or name not in SEARCHES)
