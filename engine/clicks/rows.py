"""The log as flat rows, one for each impression: the schema of an export."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from itertools import groupby, islice
from operator import itemgetter
from typing import Annotated, Any

from msgspec import Meta, Struct

from sidecite.engine.clicks.outcomes import FEATURES
from sidecite.engine.clicks.scope import EVERYTHING, Scope
from sidecite.engine.clicks.store import BITS, CLICK_BITS, JOINED, Action, reading
from sidecite.engine.records import Task

FORMAT = 1
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
MILLISECOND = timedelta(milliseconds=1)

_Name = Annotated[str, Meta(min_length=1, max_length=300)]
_Position = Annotated[int, Meta(ge=1, le=10**9)]
_Time = Annotated[datetime, Meta(tz=True)]
_Flag = Annotated[int, Meta(ge=0, le=1)]
_FLAGS: list[Any] = [
    (int(bits & CLICK_BITS > 0), *(int(bits & bit > 0) for bit in BITS.values()))
    for bits in range(2 ** len(BITS))
]


class Row(Struct, gc=False):
    request: _Name
    impression: _Position
    time: _Time
    collection: str
    task: Task
    algorithm: _Name
    arm: _Name
    probability: Annotated[float, Meta(gt=0, le=1)]
    latency_ms: Annotated[float, Meta(ge=0, le=1e12)]
    rank: _Position
    clicked: _Flag
    opened: _Flag
    copied: _Flag
    added: _Flag
    accepted: _Flag
    rejected: _Flag
    dismissed: _Flag
    updated: _Time
    features: dict[str, float] = {}
    item: str = ""
    item_name: str = ""
    format: int = FORMAT

    @property
    def actions(self) -> list[Action]:
        return [action for action in BITS if getattr(self, action)]


def read_rows(scope: Scope, *, confidential: bool, newest_first: bool = False) -> Iterator[Row]:
    """Unless `confidential` rows are asked for, only a collection's name can hint at a draft's topic.

    That rules out what was suggested, public or not, and features that are named after a user's text,
    such as "venue:Nature".
    """
    condition, values = scope.condition()
    order = "time DESC, id DESC" if newest_first else "time, id"
    query = f"""
        SELECT uid, time, collection, task, algorithm, arm, probability, latency_ms, features,
            number, rank, actions, changed, {"item, name" if confidential else "'', ''"}
        FROM {JOINED} WHERE {condition} ORDER BY {order}, number
    """
    with reading() as log:
        for (uid, *request), rows in groupby(log.execute(query, values), itemgetter(slice(9))):
            time, collection, task, algorithm, arm, probability, latency, described = request
            features = FEATURES.decode(described)
            if not confidential:
                features = {name: value for name, value in features.items() if name.isidentifier()}
            shared = (_moment(time), collection, Task(task), algorithm, arm, probability, latency)
            for row in rows:
                number, rank, bits, changed, item, name = row[9:]
                done: tuple[Any, ...] = (*_FLAGS[bits], _moment(changed), features, item, name)
                yield Row(uid, number, *shared, rank, *done)


def latest_rows(limit: int, scope: Scope = EVERYTHING) -> list[Row]:
    """All that the log holds of its newest impressions."""
    return list(islice(read_rows(scope, confidential=True, newest_first=True), limit))


def count_rows(scope: Scope) -> int:
    condition, values = scope.condition()
    with reading() as log:
        return int(log.execute(f"SELECT count(*) FROM {JOINED} WHERE {condition}", values).fetchone()[0])


def _moment(stored: int) -> datetime:
    return EPOCH + stored * MILLISECOND


def milliseconds(moment: datetime) -> int:
    return (moment - EPOCH) // MILLISECOND
