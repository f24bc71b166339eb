"""The one way to run engine work off the UI thread."""

import time
import traceback
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from enum import Enum, auto
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from sidecite.engine.errors import CancelledError, SideciteError
from sidecite.engine.progress import Progress

T = TypeVar("T")
Report = Callable[[str, float | None], object]

REPORT_INTERVAL = 0.05  # seconds; more reports than this would only flood the event loop


class Lane(Enum):
    QUICK = auto()  # what the user is waiting for: one at a time, in order
    WRITE = auto()  # changes to files and stores: one at a time, in order, and finished before exit
    LONG = auto()  # builds, downloads, reports: side by side, and cancelled on exit


class Job(Progress):
    """One piece of work. The work itself sees it as its `Progress`."""

    def __init__(self, runner: "Runner", lane: Lane, on_report: Report | None) -> None:
        self.lane = lane
        self.cancelled = False
        self.stale = False
        self.warnings: list[str] = []
        self._runner = runner
        self._on_report = on_report
        self._stage = ""
        self._reported = 0.0

    def cancel(self) -> None:
        """Stop at the next report of progress. `failed` then receives a `CancelledError`."""
        self.cancelled = True

    def drop(self) -> None:
        """Cancel, and never call back."""
        self.cancelled = self.stale = True

    def check(self) -> None:
        if self.cancelled:
            raise CancelledError

    def report(self, stage: str, fraction: float | None = None) -> None:
        self.check()
        now = time.monotonic()
        if self._on_report and (stage != self._stage or now - self._reported > REPORT_INTERVAL):
            self._stage, self._reported = stage, now
            self._runner.posted.emit(partial(self._deliver, self._on_report, stage, fraction))

    def warn(self, message: str) -> None:
        self.warnings.append(message)

    def _deliver(self, on_report: Report, stage: str, fraction: float | None) -> None:
        if not self.stale:
            on_report(stage, fraction)


class Runner(QObject):
    """Runs work on other threads and hands its result, error and progress back to the UI thread."""

    failed = Signal(str)  # an error that no caller asked to handle
    posted = Signal(object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._pools = {lane: ThreadPoolExecutor(4 if lane is Lane.LONG else 1, lane.name) for lane in Lane}
        self._jobs: dict[Job, Hashable] = {}
        self._closed = False
        self.posted.connect(self._call, Qt.ConnectionType.QueuedConnection)

    @property
    def idle(self) -> bool:
        return not self._jobs

    def start(
        self,
        work: Callable[[Progress], T],
        done: Callable[[T], object] | None = None,
        *,
        failed: Callable[[SideciteError], object] | None = None,
        progress: Report | None = None,
        key: Hashable = None,
        lane: Lane = Lane.QUICK,
    ) -> Job:
        """Run `work`. An earlier job with the same `key` is stale from now on, and its answer is dropped."""
        self.drop(key)
        job = Job(self, lane, progress)
        if not self._closed:
            self._jobs[job] = key
            self._pools[lane].submit(self._run, job, work, done, failed or self._announce)
        return job

    def drop(self, key: Hashable) -> None:
        for job, its_key in self._jobs.items():
            if key is not None and its_key == key:
                job.drop()

    def close(self) -> None:
        """Finish the writes, cancel the rest, and call nobody back."""
        self._closed = True
        for job in self._jobs:
            job.stale = True
            job.cancelled |= job.lane is not Lane.WRITE
        for pool in self._pools.values():
            pool.shutdown()

    def _run(
        self,
        job: Job,
        work: Callable[[Progress], T],
        done: Callable[[T], object] | None,
        failed: Callable[[SideciteError], object],
    ) -> None:
        try:
            job.check()
            result = work(job)
            outcome = partial(done, result) if done else None
        except SideciteError as error:
            outcome = partial(failed, error)
        except Exception as error:
            traceback.print_exc()
            outcome = partial(failed, SideciteError(f"Sidecite ran into a fault of its own: {error!r}."))
        self.posted.emit(partial(self._finish, job, outcome))

    def _finish(self, job: Job, outcome: Callable[[], object] | None) -> None:
        del self._jobs[job]
        if outcome and not job.stale:
            outcome()

    def _call(self, function: Callable[[], object]) -> None:
        function()

    def _announce(self, error: SideciteError) -> None:
        if not isinstance(error, CancelledError):
            self.failed.emit(str(error))
