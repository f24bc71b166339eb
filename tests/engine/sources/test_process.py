import multiprocessing
import os
from functools import partial

import pytest

from sidecite.engine.errors import CancelledError, InputError, SideciteError
from sidecite.engine.progress import Progress
from sidecite.engine.sources import process, run_apart
from tests.support import jobs


class Listener(Progress):
    def __init__(self, cancel_at=None):
        self.stages, self.warnings, self._cancel_at = set(), [], cancel_at

    def report(self, stage, fraction=None):
        self.stages.add((stage, fraction))
        if stage == self._cancel_at:
            raise CancelledError

    def warn(self, message):
        self.warnings.append(message)


def test_a_job_runs_elsewhere_may_start_a_process_and_is_heard():
    listener = Listener()
    assert run_apart(jobs.parenting, listener) not in (os.getpid(), None)
    assert ("Working", 0.5) in listener.stages
    assert listener.warnings == ["Careful."]


def test_an_error_keeps_its_kind_and_a_death_is_reported():
    with pytest.raises(InputError, match="No good"):
        run_apart(jobs.refusing, Listener())
    with pytest.raises(SideciteError, match="stopped unexpectedly"):
        run_apart(jobs.dying, Listener())


def test_a_cancelled_job_tidies_up(tmp_path, monkeypatch):
    monkeypatch.setattr(process, "PATIENCE", 60)
    with pytest.raises(CancelledError):
        run_apart(partial(jobs.endless, tmp_path / "tidied"), Listener("Working"))
    assert (tmp_path / "tidied").exists()


def test_a_job_that_does_not_listen_is_killed(monkeypatch):
    monkeypatch.setattr(process, "PATIENCE", 0)
    with pytest.raises(CancelledError):
        run_apart(jobs.deaf, Listener("Working"))
    assert not multiprocessing.active_children()
