"""Other processes for the parts of a build that can run side by side."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor, wait
from contextlib import contextmanager
from multiprocessing.connection import Connection
from multiprocessing.context import SpawnContext, SpawnProcess
from types import ModuleType
from typing import ParamSpec, TypeVar

from sidecite.engine.errors import SideciteError
from sidecite.engine.progress import Progress

_MOST_PROCESSES = 4
P = ParamSpec("P")
T = TypeVar("T")


class _Process(SpawnProcess):
    def start(self) -> None:
        """Hide the caller's script, which a new process would otherwise run again from the top."""
        script = sys.modules["__main__"]
        sys.modules["__main__"] = ModuleType("__main__")
        try:
            super().start()
        finally:
            sys.modules["__main__"] = script


class _Context(SpawnContext):
    Process = _Process


class Workers:
    """Runs jobs in other processes, or with no executor, here and at once."""

    def __init__(self, progress: Progress, executor: ProcessPoolExecutor | None = None) -> None:
        self._progress = progress
        self._executor = executor

    def start(self, job: Callable[P, T], *arguments: P.args, **options: P.kwargs) -> Future[T]:
        if self._executor:
            return self._executor.submit(job, *arguments, **options)
        done: Future[T] = Future()
        done.set_result(job(*arguments, **options))
        return done

    def finish(self, stage: str, jobs: Sequence[Future[T]]) -> list[T]:
        """Wait for the results, reporting all the while, so that a cancel is noticed."""
        while waiting := wait(jobs, timeout=0.2).not_done:
            self._progress.report(stage, 1 - len(waiting) / len(jobs))
        return [job.result() for job in jobs]


@contextmanager
def start_workers(progress: Progress, parallel: bool) -> Iterator[Workers]:
    """The processes stop when the block ends, or this process dies. Small jobs are quicker without them."""
    from threadpoolctl import threadpool_limits

    processes = min(os.cpu_count() or 1, _MOST_PROCESSES)
    with threadpool_limits(1):
        if not parallel or processes == 1:
            yield Workers(progress)
            return
        context = _Context()
        lifeline, held = context.Pipe(duplex=False)
        with ProcessPoolExecutor(processes, context, _prepare, (lifeline,)) as executor, held:
            try:
                yield Workers(progress, executor)
            except BrokenExecutor as error:
                raise SideciteError(
                    "A build process was stopped; the computer may be short of memory."
                ) from error


def _prepare(lifeline: Connection) -> None:
    def exit_when_dropped() -> None:
        multiprocessing.connection.wait([lifeline])
        os._exit(0)

    import numpy  # noqa: F401  (its BLAS must be loaded before it can be limited)
    from threadpoolctl import threadpool_limits

    threadpool_limits(1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent to handle.
    threading.Thread(target=exit_when_dropped, daemon=True).start()
