from contextlib import closing

import pytest

from sidecite.engine.errors import CancelledError, InputError
from sidecite.engine.library import Entry, make_library
from sidecite.engine.progress import SILENT, Progress
from sidecite.engine.records import Work
from sidecite.engine.sources.openalex.client import BudgetError, Client, ServiceError
from sidecite.engine.sources.openalex.fetching import fetch
from sidecite.engine.sources.openalex.harvest import Harvest
from sidecite.engine.sources.openalex.origin import Origin, disclose
from tests.support.kill import kill_after, kill_delays
from tests.support.openalex import Reply, record


def library(*numbers, others=(), requests=300):
    works = [*(Work("", doi=f"10.5555/{n}") for n in numbers), *others]
    return Origin.of_library(make_library("Mine", None, [Entry("", work) for work in works], ""), requests)


def grow(path, origin, progress=SILENT):
    """The works that a collection would be built from, by their number."""
    with closing(Harvest(path)) as harvest, closing(Client("", progress)) as client:
        fetch(harvest, origin, client, progress)
        return {int(w.id.removeprefix("openalex:W")): w for w in harvest.records() if isinstance(w, Work)}


def answered(service):
    return [seen.url for seen in service.seen if seen.status == 200]


class Warnings(Progress):
    def __init__(self):
        self.messages = []

    def warn(self, message):
        self.messages.append(message)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "harvest.sqlite"


def test_it_fetches_the_field_of_the_entries_and_no_other(openalex, path):
    works = grow(path, library(3, 6, 63))
    assert set(works) == set(range(3, 461, 3))
    assert len(works[66].references) == 5


def test_entries_are_found_by_any_identifier_or_by_title(openalex, path):
    openalex.add(
        [
            record(901, "Indexed in medicine", ids={"pmid": "https://pubmed.ncbi.nlm.nih.gov/77"}),
            record(902, "A preprint", doi="10.48550/arXiv.2101.00001"),
            record(903, "An awkward identifier", doi="10.1002/(sici)1,2+3<4>"),
            record(904, "Why do eskers wind? A survey", 1999, authors=["Ida Berg"]),
            record(905, "Notes on sand dunes and what they say of the wind", 2001, authors=["Ola Dahl"]),
        ]
    )
    entries = [
        Work("", pmid="77"),
        Work("", arxiv="2101.00001"),
        Work("", doi="10.1002/(sici)1,2+3<4>"),
        Work("", "WHY DO ESKERS WIND? A survey", authors=("Berg, I.",), year=1999, doi="10.9999/mistyped"),
        Work("", "Sand dunes", authors=("Other, A.",), year=1980),
    ]
    progress = Warnings()
    assert set(grow(path, library(others=entries), progress)) == {901, 902, 903, 904}
    assert progress.messages == ["1 of the library's 5 entries were not found."]


def test_nothing_of_an_entry_is_sent_but_what_was_disclosed(openalex, path):
    entry = Work(
        "mykey", "Hidden valleys", "my abstract", ("Private, P.",), 1987, "My venue", subjects=("todo",)
    )
    origin = library(3, others=[entry])
    grow(path, origin)
    sent = " ".join(seen.url for seen in openalex.seen)
    assert disclose(origin, keyed=False).items == ["doi:10.5555/3", "hidden valleys"]
    assert "search=hidden valleys&" in sent
    assert not [
        word for word in ("mykey", "my abstract", "Private", "1987", "My venue", "todo") if word in sent
    ]


def test_a_famous_entry_does_not_swamp_the_rest(openalex, path):
    openalex.add(record(n, f"Famous method {n}", doi=f"10.5555/{n}") for n in (901, 902))
    openalex.add(record(n, f"Elsewhere {n}", 2000 + n % 25, [901]) for n in range(1000, 5000))
    openalex.add(record(n, f"Elsewhere {n}", 2000 + n % 25, [902]) for n in range(5000, 6000))
    openalex.add(record(n, f"Uses both {n}", 1990, [901, 902]) for n in range(6000, 6020))
    works = grow(path, library(3, 901, 902))
    elsewhere = [work for number, work in works.items() if 1000 <= number < 5000]
    assert 0 < len(elsewhere) <= 600
    assert min(work.year for work in elsewhere) >= 2021
    assert set(works) >= {*range(3, 461, 3), *range(6000, 6020)}


@pytest.mark.parametrize("requests", [20, 300])
def test_a_large_library_keeps_to_the_requests_and_the_keyless_budget(openalex, path, requests):
    unknown = [Work("", f"An unpublished note, number {n}") for n in range(200)]
    origin, progress = library(*range(1, 2000), others=unknown, requests=requests), Warnings()
    assert len(grow(path, origin, progress)) == 460
    assert len(openalex.seen) == len(answered(openalex)) <= requests
    assert f"{(requests + 9 * origin.searches) / 1000:.0%}" in disclose(origin, keyed=False).cost
    assert 1000 - openalex.credits <= requests + 9 * origin.searches <= 1000
    assert "growing again will search for more" in progress.messages[0]


def test_a_topic_is_a_starting_point_too(openalex, path):
    assert set(grow(path, Origin.of_topic("caldera  magma?"))) == set(range(1, 461, 3))


@pytest.mark.parametrize(
    ("origin", "message"), [(Origin.of_topic("zebra"), "no works on"), (library(9999), "none of the entries")]
)
def test_finding_nothing_is_said_plainly(path, origin, message):
    with pytest.raises(InputError, match=message):
        grow(path, origin)


@pytest.mark.parametrize("cause", ["cancel", "budget", "outage"])
def test_it_resumes_from_any_point_without_asking_twice(openalex, tmp_path, cause):
    openalex.add(record(n, f"Follower {n}", 2020, [3]) for n in range(1000, 1250))
    origin = library(3, 6, 9)
    expected, requests = grow(tmp_path / "whole", origin), answered(openalex)
    assert any("cursor=*" not in url for url in requests)

    class Stopper(Progress):
        def report(self, stage, fraction=None):
            if cause == "cancel" and len(openalex.seen) == stop:
                raise CancelledError

    for stop in (1, 3, 4, len(requests) - 1):
        openalex.seen, openalex.credits = [], stop if cause == "budget" else 1000
        openalex.script = dict.fromkeys(range(stop, 99), Reply(502)) if cause == "outage" else {}
        with pytest.raises({"cancel": CancelledError, "budget": BudgetError, "outage": ServiceError}[cause]):
            grow(tmp_path / str(stop), origin, Stopper())
        openalex.credits, openalex.script = 1000, {}
        assert grow(tmp_path / str(stop), origin) == expected
        assert answered(openalex) == requests


@pytest.mark.parametrize("delay", kill_delays(0.25, quick=2))
def test_a_crash_costs_at_most_the_request_in_flight(openalex, tmp_path, path, delay):
    expected, requests = grow(tmp_path / "whole", library(3, 6)), answered(openalex)
    openalex.seen = []
    script = """
import pathlib, sys, time
from sidecite.engine.progress import Progress
from sidecite.engine.records import Work
from sidecite.engine.sources.openalex.fetching import Client, Harvest, Origin, fetch

class Slow(Progress):
    def report(self, stage, fraction=None):
        time.sleep(0.1 if fraction > 0.02 else 0.01)

client = Client("", Slow())
ready()
origin = Origin((Work("", doi="10.5555/3"), Work("", doi="10.5555/6")))
fetch(Harvest(pathlib.Path(sys.argv[1])), origin, client, Slow())
"""
    kill_after(delay, script, path)
    assert grow(path, library(3, 6)) == expected
    assert len(answered(openalex)) - len(requests) in (0, 1)


def test_an_update_fetches_what_is_new_and_learns_of_retractions(openalex, path):
    before = grow(path, library(3, 6))
    first, openalex.seen = len(openalex.seen), []
    openalex.add([record(901, "Just out", 2999, [3, 902]), record(902, "Cited once", 1990)])
    openalex.works["W6"]["is_retracted"] = True
    after = grow(path, library(3, 6))
    assert after.keys() - before.keys() == {901}
    assert after[901].references == ("openalex:W3",)
    assert after[6].retracted
    assert len(openalex.seen) < first
    assert all("from_publication_date" in url for url in answered(openalex) if "cites:" in url)


def test_references_to_merged_ids_are_redirected_and_dead_ones_dropped(openalex, path):
    openalex.add([record(901, "Old links", references=[9001, 9002, 3], doi="10.5555/901")])
    openalex.merged = {"W9001": "W1"}
    assert grow(path, library(901))[901].references == ("openalex:W1", "openalex:W3")
    openalex.seen = []
    grow(path, library(901))
    assert not [seen for seen in openalex.seen if "W900" in seen.url]


def test_an_entry_whose_id_vanished_is_found_again_by_its_doi(openalex, path):
    citer = next(work for work in grow(path, library(3)).values() if "openalex:W3" in work.references)
    openalex.add([{**openalex.works.pop("W3"), "id": "https://openalex.org/W903"}])
    works = grow(path, library(3))
    assert 3 not in works
    assert "openalex:W903" in works[int(citer.id.removeprefix("openalex:W"))].references


def test_absent_counts_are_survived_but_absent_references_are_an_error(openalex, tmp_path):
    for work in openalex.works.values():
        work["cited_by_count"] = None
    assert len(grow(tmp_path / "a", library(3))) > 100
    for work in openalex.works.values():
        del work["referenced_works"]
    with pytest.raises(ServiceError, match="references"):
        grow(tmp_path / "b", library(3))


def test_one_rejected_title_does_not_block_the_rest(openalex, path):
    openalex.script, progress = {1: Reply(400, {"message": "Bad search."})}, Warnings()
    assert len(grow(path, library(3, others=[Work("", "An odd title")]), progress)) > 100
    assert "An odd title" in progress.messages[0]
