"""Which collection to label a batch with when none is named."""

from pathlib import Path

from sidecite.engine.collection import STARTER, list_collections
from sidecite.engine.labelling.store import recent_batches


def labelled_collections() -> list[str]:
    """The collections that can suggest labels: the user's own, largest first, then the starter."""
    own = [summary for summary in list_collections() if summary.labelled and summary.name != STARTER]
    return [*(summary.name for summary in sorted(own, key=lambda summary: -summary.labelled)), STARTER]


def choose_collection(batch: Path) -> str:
    """The one last used for this batch, else the user's own that was last used for any, else the largest."""
    usable, recent = labelled_collections(), recent_batches()
    earlier = [name for path, name in recent if path == batch.resolve()]
    earlier += [name for _, name in recent if name != STARTER]
    return next((name for name in earlier if name in usable), usable[0])
