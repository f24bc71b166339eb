"""Rows of measurements, their targets, and the Markdown table that shows them."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from benchmarks.timing import Cost

API, COMMAND, WINDOW = "Python", "command", "window"
HEADER = ("What", "Way in", "Wall", "CPU", "Memory", "Beside (wall, CPU, memory)", "Ratio", "Target", "Met")


class Peer(NamedTuple):
    name: str
    cost: Cost


class Target(NamedTuple):
    """Upper limits, all of which must hold. `clock` says which time the ratio and the seconds are of."""

    ratio: float | None = None
    seconds: float | None = None
    megabytes: float | None = None
    clock: Literal["wall", "cpu"] = "wall"
    condition: tuple[str, bool] | None = None  # anything else that is asked for, and whether it held


class Row(NamedTuple):
    what: str
    way: str
    cost: Cost
    peer: Peer | None = None
    target: Target = Target()

    @property
    def ratio(self) -> float | None:
        clock = self.target.clock
        return self.peer and getattr(self.cost, clock) / getattr(self.peer.cost, clock)

    def checks(self) -> dict[str, bool | None]:
        """Whether each part of the target is met, or None where the peer was not run."""
        target, checks = self.target, {}
        if target.ratio:
            checks[f"{target.ratio:g}×"] = None if self.peer is None else self.ratio <= target.ratio
        if target.seconds:
            checks[_time(target.seconds)] = getattr(self.cost, target.clock) <= target.seconds
        if target.megabytes:
            checks[_memory(target.megabytes)] = self.cost.megabytes <= target.megabytes
        return checks | dict([target.condition] if target.condition else [])


def table(title: str, rows: Iterable[Row]) -> Iterator[str]:
    yield f"\n### {title}\n"
    yield _line(HEADER)
    yield _line("---" for _ in HEADER)
    for row in rows:
        peer = ratio = ""
        if row.peer:
            peer = f"{row.peer.name}: {', '.join(filter(None, _figures(row.peer.cost)))}"
            ratio = f"{row.ratio:.2f}{' (CPU)' if row.target.clock == 'cpu' else ''}"
        checks = row.checks()
        verdicts = ({True: "yes", False: "**no**", None: "no peer"}[held] for held in checks.values())
        judged = peer, ratio, ", ".join(checks), ", ".join(verdicts)
        yield _line((row.what, row.way, *_figures(row.cost), *judged))


def _line(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _figures(cost: Cost) -> tuple[str, str, str]:
    return _time(cost.wall), _time(cost.cpu), _memory(cost.megabytes)


def _time(seconds: float | None) -> str:
    if seconds is None:
        return ""
    amount, unit = (seconds, "s") if seconds >= 1 else (1000 * seconds, "ms")
    return f"{amount:,.0f} {unit}" if amount >= 100 else f"{amount:.3g} {unit}"


def _memory(megabytes: float | None) -> str:
    return "" if megabytes is None else f"{megabytes:,.0f} MB"
