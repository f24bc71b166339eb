"""Which part of the log an export or a report covers."""

from dataclasses import dataclass
from datetime import date

from sidecite.engine.errors import InputError
from sidecite.engine.records import Task

ARMS = ("learner", "random", "pinned")


@dataclass(frozen=True)
class Scope:
    """Days are those of this computer's time zone, and both ends are included."""

    since: date | None = None
    until: date | None = None
    task: Task | None = None
    arm: str | None = None

    def __post_init__(self) -> None:
        if self.since and self.until and self.since > self.until:
            raise InputError(f"The first day, {self.since}, is later than the last, {self.until}.")

    def condition(self) -> tuple[str, list[str]]:
        """An SQL condition on requests, and its parameters."""
        clauses = {
            "time >= 1000 * strftime('%s', ?, 'utc')": self.since,
            "time < 1000 * strftime('%s', ?, '+1 day', 'utc')": self.until != date.max and self.until,
            "task = ?": self.task,
            "arm = ?": self.arm,
        }
        used = {sql: str(value) for sql, value in clauses.items() if value}
        return " AND ".join(used) or "1", list(used.values())


EVERYTHING = Scope()
