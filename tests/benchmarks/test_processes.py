import sys

import pytest

from benchmarks.processes import run

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="The benchmark needs Linux.")


def test_a_probe_is_heard_past_other_output():
    script = "import os; print('a log line'); print([int(os.environ['SIZE'])])"
    assert run(sys.executable, "-c", script, SIZE=3).found == [3]


def test_a_command_that_fails_is_not_timed():
    with pytest.raises(RuntimeError, match="ended with 1:\nno such collection"):
        run(sys.executable, "-c", "raise SystemExit('no such collection')")
