"""Running a long job in another process, so that neither its memory nor its use of Python's lock is ours."""

import multiprocessing
import signal
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any, TypeVar

from sidecite.engine.errors import CancelledError, SideciteError
from sidecite.engine.progress import Progress

if TYPE_CHECKING:
    from multiprocessing.connection import _ConnectionBase

    Pipe = _ConnectionBase[object, tuple[str, Any]]

T = TypeVar("T")

INTERVAL = 0.1  # seconds between reports, and between chances to cancel
PATIENCE = 3.0  # seconds that a cancelled job has to tidy up


def run_apart(job: Callable[[Progress], T], progress: Progress) -> T:
    """Wait for a picklable job as if it ran here: its reports, warnings and errors come back."""
    spawning = multiprocessing.get_context("spawn")
    ours, theirs = spawning.Pipe()
    # Not a daemon, since those may not start processes of their own, as a build does.
    process = spawning.Process(target=_serve, args=(job, theirs), daemon=False)
    with theirs:
        process.start()
    try:
        with ours:
            result: T = _relay(ours, progress)
            return result
    finally:
        process.join(PATIENCE)
        process.kill()
        process.join()


def _relay(pipe: "Pipe", progress: Progress) -> Any:
    latest: tuple[str, float | None] = ("Starting", None)
    while True:
        progress.report(*latest)
        try:
            if not pipe.poll(INTERVAL):
                continue
            kind, value = pipe.recv()
        except (EOFError, OSError) as error:
            raise SideciteError("The work stopped unexpectedly; memory may have run out.") from error
        match kind:
            case "report":
                latest = value
            case "warning":
                progress.warn(value)
            case "error":
                raise value
            case _:
                return value


def _serve(job: Callable[[Progress], object], pipe: "Pipe") -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the parent's to handle.
    reporter = _Reporter(pipe)
    with suppress(CancelledError):
        try:
            reporter.send("result", job(reporter))
        except SideciteError as error:
            reporter.send("error", error)
        except Exception as error:
            traceback.print_exc()
            reporter.send("error", SideciteError(f"Sidecite ran into a fault of its own: {error!r}."))


class _Reporter(Progress):
    """A closed pipe is the signal to stop, so a job also ends when its parent dies."""

    def __init__(self, pipe: "Pipe") -> None:
        self._pipe = pipe
        self._stage = ""
        self._sent = 0.0

    def report(self, stage: str, fraction: float | None = None) -> None:
        if stage != self._stage or time.monotonic() - self._sent > INTERVAL:
            self._stage, self._sent = stage, time.monotonic()
            self.send("report", (stage, fraction))

    def warn(self, message: str) -> None:
        self.send("warning", message)

    def send(self, kind: str, value: object) -> None:
        try:
            self._pipe.send((kind, value))
        except OSError as error:
            raise CancelledError from error
