"""Several files of mixed kinds as sources of records."""

from collections.abc import Sequence
from pathlib import Path

from sidecite.engine.formats import format_of, read_records
from sidecite.engine.progress import Progress
from sidecite.engine.sources.merging import Source


def file_sources(paths: Sequence[Path], progress: Progress) -> list[Source]:
    """Every file is opened first, so that a mistyped name is reported before any long read."""
    return [Source(read_records(path, progress), _is_work_format(path)) for path in dict.fromkeys(paths)]


def _is_work_format(path: Path) -> bool:
    return not path.is_dir() and format_of(path) == "works"
