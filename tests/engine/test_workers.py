import multiprocessing
import os
import subprocess
import sys
import time

import pytest

from sidecite.engine.errors import CancelledError, SideciteError
from sidecite.engine.progress import SILENT, Progress
from sidecite.engine.workers import start_workers

pytestmark = pytest.mark.skipif(os.cpu_count() == 1, reason="one core runs jobs in place")


class Cancelling(Progress):
    def report(self, stage, fraction=None):
        raise CancelledError


def test_a_script_without_a_main_guard_runs_once(tmp_path):
    (tmp_path / "script.py").write_text(
        "import os\n"
        "from sidecite.engine.progress import SILENT\n"
        "from sidecite.engine.workers import start_workers\n"
        "with start_workers(SILENT, parallel=True) as workers:\n"
        "    print(workers.finish('Asking', [workers.start(os.getpid)]) != [os.getpid()])\n"
    )
    assert (
        subprocess.check_output([sys.executable, tmp_path / "script.py"], text=True, timeout=120) == "True\n"
    )


def test_a_cancel_stops_the_running_jobs():
    before = set(multiprocessing.active_children())
    with pytest.raises(CancelledError), start_workers(Cancelling(), parallel=True) as workers:
        workers.finish("Sleeping", [workers.start(time.sleep, 3600)])
    assert set(multiprocessing.active_children()) <= before


def test_a_dead_worker_is_reported():
    with pytest.raises(SideciteError, match="stopped"), start_workers(SILENT, parallel=True) as workers:
        workers.finish("Dying", [workers.start(os._exit, 1)])
