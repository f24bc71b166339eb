"""The largest builds, each beside itself at a tenth of the size."""

from collections.abc import Iterator

from benchmarks.report import COMMAND, Peer, Row, Target
from benchmarks.workspace import Workspace

TARGETS = {
    "archaeology": Target(ratio=12, seconds=5 * 60, megabytes=3000),
    "finna": Target(ratio=12, seconds=20 * 60, megabytes=6000),
}


def measure(workspace: Workspace) -> Iterator[Row]:
    for name, target in TARGETS.items():
        tenth = Peer("a tenth", workspace.built(name, tenth=True))
        yield Row(f"{name}: build", COMMAND, workspace.built(name), tenth, target)
