"""What a collection holds, small enough to read for every collection in a list."""

from pathlib import Path

import msgspec

from sidecite.engine.database import refuse_newer
from sidecite.engine.errors import StorageError
from sidecite.engine.records import Task
from sidecite.engine.training.quality import Quality

SUMMARY = "summary.json"
RECORDS_FORMAT = 1  # A change needs a migration: the records cannot be made again.
WEIGHTS_FORMAT = 2  # A change retrains every collection, and needs a new starter.
INDEX_FORMAT = 2  # A change only indexes them again.


class Summary(msgspec.Struct, frozen=True):
    name: str = ""
    records: int = 0
    cited_only: int = 0
    with_references: int = 0
    labelled: int = 0
    concepts: int = 0
    years: tuple[int, int] | None = None
    language: str = ""
    algorithms: dict[Task, tuple[str, ...]] = {}
    quality: dict[Task, Quality] = {}
    format: int = RECORDS_FORMAT
    weights_format: int = WEIGHTS_FORMAT
    index_format: int = INDEX_FORMAT


class _Version(msgspec.Struct):
    format: int


def decode_summary(content: bytes, source: Path) -> Summary:
    try:
        refuse_newer(source, msgspec.json.decode(content, type=_Version).format, RECORDS_FORMAT)
        return msgspec.json.decode(content, type=Summary)
    except (msgspec.DecodeError, ValueError) as error:
        raise StorageError(f"{source} is damaged; build or import the collection again.") from error
