"""Click-through rate by algorithm, arm, task, rank and time."""

from collections import Counter
from collections.abc import Callable
from datetime import date, timedelta
from operator import itemgetter
from typing import Any, NamedTuple

from sidecite.engine.clicks.scope import EVERYTHING, Scope
from sidecite.engine.clicks.statistics import ChiSquared, Rate, chi_squared, percent, pooled
from sidecite.engine.clicks.store import CLICK_BITS, JOINED, reading
from sidecite.engine.text import counted

DEEPEST_RANK = 10  # Those below it are reported together.
MOST_PERIODS = 26
SIGNIFICANCE = 0.05
TOO_LITTLE = "too little data"


class Breakdown(NamedTuple):
    by: str  # "algorithm", "arm", "task", "rank", or a period: "day", "week", "month" or "year"
    rates: list[Rate]
    test: ChiSquared | None

    @property
    def verdict(self) -> str:
        compared = _compared(self.by, self.rates)
        if len(compared) < 2 and self.by == "arm":
            return (
                "Comparing the meta-learner with chance needs requests from the learner and the random arm."
            )
        if len(compared) < 2:
            return f"Only one {self.by} so far, so there is nothing to compare."
        if self.test is None:
            return f"{TOO_LITTLE.capitalize()} to tell whether the rates differ."
        statistic, freedom, p = self.test
        subject = "Learner and random" if self.by == "arm" else "The rates"
        finding = f"{subject} differ" if p < SIGNIFICANCE else f"{subject} show no clear difference"
        chance = "p < 0.001" if p < 0.001 else f"p = {p:.3f}"
        left_out = len(compared) - freedom - 1
        remark = f"; {counted(left_out, self.by)} left out for {TOO_LITTLE}" if left_out else ""
        return f"{finding} (chi-squared {statistic:,.2f}, df {freedom}, {chance}{remark})."


class Report(NamedTuple):
    requests: int
    overall: Rate
    breakdowns: list[Breakdown]  # none while the log is empty

    def is_enough(self, rate: Rate) -> bool:
        return rate.is_enough(self.overall.rate)

    def describe(self, rate: Rate) -> str:
        """A rate with its interval and the counts behind it."""
        low, high = map(percent, rate.interval)
        counts = f"{counted(rate.clicks, 'click')} on {counted(rate.impressions, 'impression')}"
        remark = "" if self.is_enough(rate) else f", which is {TOO_LITTLE}"
        return f"{percent(rate.rate)} (95% interval {low} to {high}): {counts}{remark}"


def report_clicks(scope: Scope = EVERYTHING) -> Report:
    condition, values = scope.condition()
    source = f"FROM {JOINED} WHERE {condition}"
    clicked = f"actions & {CLICK_BITS} > 0"
    day = "date(time / 1000, 'unixepoch', 'localtime')"
    rank = f"min(rank, {DEEPEST_RANK + 1})"
    seen = "EXISTS (SELECT 1 FROM impressions WHERE request = id)"
    # Counting the rows as they pass takes linear time and next to no memory, where GROUP BY would sort them.
    with reading() as log:
        cells = Counter(log.execute(f"SELECT algorithm, arm, task, {rank}, {clicked} {source}", values))
        days = Counter(log.execute(f"SELECT {day}, {clicked} {source}", values))
        (requests,) = log.execute(
            f"SELECT count(*) FROM requests WHERE {condition} AND {seen}", values
        ).fetchone()
    if not cells:
        return Report(0, pooled([]), [])
    groups = {by: _rates(cells, column) for column, by in enumerate(["algorithm", "arm", "task"])}
    groups["rank"] = _rates(cells, 3, lambda rank: f"{rank}+" if rank > DEEPEST_RANK else str(rank))
    period, name = _period([day for day, _ in days])
    groups[period] = _rates(days, 0, name)
    breakdowns = [Breakdown(by, rates, chi_squared(_compared(by, rates))) for by, rates in groups.items()]
    return Report(requests, pooled(groups["task"]), breakdowns)


def _compared(by: str, rates: list[Rate]) -> list[Rate]:
    """An algorithm that the user pinned is no part of the experiment."""
    return [rate for rate in rates if (by, rate.name) != ("arm", "pinned")]


def _rates(cells: Counter[tuple[Any, ...]], column: int, name: Callable[[Any], str] = str) -> list[Rate]:
    """Add up cells, whose last part says whether they were clicked, by the name of one other part."""
    shown, clicks = Counter[str](), Counter[str]()
    for cell in sorted(cells, key=itemgetter(column)):
        shown[name(cell[column])] += cells[cell]
        clicks[name(cell[column])] += cells[cell] * cell[-1]
    return [Rate(group, count, clicks[group]) for group, count in shown.items()]


def _period(days: list[str]) -> tuple[str, Callable[[str], str]]:
    """The finest period that gives a chart no more points than it can show, and what names a day's."""
    span = (date.fromisoformat(max(days)) - date.fromisoformat(min(days))).days
    if span < MOST_PERIODS:
        return "day", str
    if span < 7 * MOST_PERIODS:
        return "week", _monday
    if span < 31 * MOST_PERIODS:
        return "month", lambda day: day[:7]
    return "year", lambda day: day[:4]


def _monday(day: str) -> str:
    parsed = date.fromisoformat(day)
    return str(parsed - timedelta(parsed.weekday()))
