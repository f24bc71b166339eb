"""Killing a process at random points, to see what a crash leaves behind."""

import os
import random
import subprocess
import sys
import time
from pathlib import Path

_READY = "def ready(): print('ready')\n"


def kill_delays(longest, *, quick=4, seed=0):
    """Seeded delays of up to `longest` seconds: `quick` of them, or as many as SIDECITE_KILLS says."""
    generator = random.Random(seed)
    return [generator.uniform(0, longest) for _ in range(int(os.environ.get("SIDECITE_KILLS", quick)))]


def kill_after(delay, script, *arguments):
    """Run a Python script and kill it `delay` seconds after it calls `ready()`, which is defined for it.

    Returns the whole lines that it printed after that, such as writes that it saw succeed.
    """
    command = [sys.executable, "-u", "-c", _READY + script, *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=Path(__file__).parents[2]) as child:
        try:
            assert child.stdout.readline() == "ready\n", "the script ended before it called ready()"
            time.sleep(delay)
            assert not child.poll(), "the script failed before it was killed"
        finally:
            child.kill()
        return child.stdout.read().split("\n")[:-1]
