"""Timing other programs, with every process that they start."""

import json
import os
import shlex
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile
from threading import Event
from typing import Any, NamedTuple

import psutil

from benchmarks.timing import Cost, combined

ROOT = Path(__file__).parents[1]
SIDECITE = Path(sys.executable).with_name("sidecite")
REPEATS = 5
SAMPLE_EVERY = 0.02  # seconds
SAMPLES_PER_CENSUS = 25  # Finding a process's children costs far more than reading their sizes.


class Run(NamedTuple):
    cost: Cost
    started: float  # by time.monotonic, which all processes share
    output: str
    errors: str

    @property
    def found(self) -> Any:
        """What a probe printed last. Annif's libraries log to the same stream."""
        return json.loads(self.output.splitlines()[-1])


def run(*command: object, **variables: object) -> Run:
    """Run a command to its end, with these environment variables added."""
    words = list(map(str, command))
    environment = os.environ | {name: str(value) for name, value in variables.items()}
    with TemporaryFile("w+") as output, TemporaryFile("w+") as errors, ThreadPoolExecutor(1) as sampler:
        started, ended = time.monotonic(), Event()
        child = subprocess.Popen(
            words, cwd=ROOT, env=environment, stdin=subprocess.DEVNULL, stdout=output, stderr=errors
        )
        peak = sampler.submit(_peak_megabytes, psutil.Process(child.pid), ended)
        try:
            _, status, usage = os.wait4(child.pid, 0)
            wall = time.monotonic() - started
        finally:
            ended.set()
        child.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        if child.returncode:
            raise RuntimeError(f"{shlex.join(words)} ended with {child.returncode}:\n{errors.read()[-3000:]}")
        cost = Cost(wall, usage.ru_utime + usage.ru_stime, peak.result())
        return Run(cost, started, output.read(), errors.read())


def sidecite(*words: object) -> Cost:
    return run(SIDECITE, *words).cost


def probe(name: str, *words: object, python: Path | str = sys.executable, **variables: object) -> Run:
    return run(python, "-m", f"benchmarks.probes.{name}", *words, **variables)


def cold(start: Callable[..., Cost], *words: object) -> Cost:
    """The median of several fresh processes."""
    return combined(start(*words) for _ in range(REPEATS))


def _peak_megabytes(root: psutil.Process, ended: Event) -> float:
    """Sampled, because the kernel keeps only the peak of one process, and starts that at its parent's."""
    peak, samples, tree = 0, 0, [root]
    while not ended.wait(SAMPLE_EVERY):
        samples += 1
        if samples % SAMPLES_PER_CENSUS == 0:
            with suppress(psutil.NoSuchProcess):
                tree = [root, *root.children(recursive=True)]
        peak = max(peak, _resident(tree))
    return peak / 1e6


def _resident(tree: Sequence[psutil.Process]) -> int:
    """Each process's own pages, and the largest of their sets of mapped files, which mostly overlap."""
    own = mapped = 0
    for process in tree:
        with suppress(psutil.NoSuchProcess):
            memory = process.memory_info()
            own, mapped = own + memory.rss - memory.shared, max(mapped, memory.shared)
    return own + mapped
