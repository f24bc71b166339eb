import pytest

from benchmarks.report import API, Peer, Row, Target, table
from benchmarks.timing import Cost

OURS, PEER = Cost(2.0, 3.0, 600), Peer("peer", Cost(5.0, 2.0))


def cells(row):
    *_, line = table("Title", [row])
    return [cell.strip() for cell in line.split("|")[1:-1]]


def test_a_row_shows_both_sides():
    assert cells(Row("job", API, OURS, PEER))[2:7] == ["2 s", "3 s", "600 MB", "peer: 5 s, 2 s", "0.40"]


@pytest.mark.parametrize(
    ("peer", "target", "verdict"),
    [
        (PEER, Target(ratio=0.5), "yes"),
        (PEER, Target(ratio=0.5, clock="cpu"), "**no**"),
        (None, Target(ratio=0.5), "no peer"),
        (None, Target(seconds=2.5, megabytes=500), "yes, **no**"),
        (None, Target(condition=("no torch", False)), "**no**"),
    ],
)
def test_each_part_of_a_target_is_judged(peer, target, verdict):
    assert cells(Row("job", API, OURS, peer, target))[-1] == verdict
