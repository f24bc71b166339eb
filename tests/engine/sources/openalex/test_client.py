import json
from contextlib import closing

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from sidecite.engine.errors import CancelledError, InputError
from sidecite.engine.progress import SILENT, Progress
from sidecite.engine.records import Work
from sidecite.engine.sources.openalex import client as module
from sidecite.engine.sources.openalex.client import BudgetError, Client, RejectedError, ServiceError, batches
from sidecite.engine.sources.openalex.origin import title_words
from tests.support.openalex import HANG_UP, STALL, Reply

FIRST = {"filter": "openalex:W1"}
reusing_fixtures = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


@pytest.fixture
def client(openalex):
    with closing(Client("", SILENT)) as client:
        yield client


@pytest.mark.parametrize("fault", [Reply(429), Reply(403), Reply(500), Reply(503, b"<html>"), HANG_UP])
def test_a_passing_fault_is_retried(openalex, client, fault):
    openalex.script = {0: fault, 1: fault}
    assert [found.doi for found in client.page(FIRST).results] == ["https://doi.org/10.5555/1"]
    assert len(openalex.seen) == 3


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (Reply(500), "HTTP 500"),
        (Reply(429), "busy"),
        (HANG_UP, "Cannot reach"),
        (STALL, "in time"),
        (Reply(404), "HTTP 404"),
        (Reply(200, b"<html>Sign in to the hotel's network</html>"), "Cannot understand"),
        (Reply(200, {"meta": {"count": 0}}), "Cannot understand"),
    ],
)
def test_a_lasting_fault_is_an_error_and_never_an_empty_page(openalex, monkeypatch, fault, message):
    monkeypatch.setattr(module, "TIMEOUT", 0.1 if fault == STALL else 30)
    openalex.script = dict.fromkeys(range(9), fault)
    with closing(Client("", SILENT)) as client, pytest.raises(ServiceError, match=message) as caught:
        client.page(FIRST)
    assert not isinstance(caught.value, BudgetError)


@pytest.mark.parametrize(("credits", "query"), [(0, FIRST), (9, {"search": "lava"})])
def test_a_spent_budget_stops_at_once(openalex, client, credits, query):
    openalex.credits = credits
    with pytest.raises(BudgetError, match="about 2 hours"):
        client.page(query)
    assert len(openalex.seen) == 1
    assert client.look_up("W1") is not None


def test_the_wait_that_the_service_asks_for_can_be_cancelled(openalex):
    class Impatient(Progress):
        reports = 0

        def report(self, stage, fraction=None):
            self.reports += 1
            if self.reports == 2:
                raise CancelledError

    openalex.script = {0: Reply(429, headers=(("Retry-After", 50),))}
    with closing(Client("", Impatient())) as client, pytest.raises(CancelledError):
        client.page(FIRST)
    assert len(openalex.seen) == 1


def test_the_key_travels_only_in_a_header(openalex):
    with closing(Client(openalex.key, SILENT)) as client:
        client.page(FIRST)
    assert openalex.seen[0].authorization == f"Bearer {openalex.key}"
    assert openalex.key not in openalex.seen[0].url


@pytest.mark.parametrize("key", ["s3cret", "s3cret\nX-Other: 1", "s3cret é"])
def test_a_bad_key_is_not_repeated_in_the_message(key):
    with (
        pytest.raises((ServiceError, InputError), match="key") as caught,
        closing(Client(key, SILENT)) as client,
    ):
        client.page(FIRST)
    assert "s3cret" not in str(caught.value)


def test_look_up_follows_a_merge_and_tells_a_dead_id(openalex, client):
    openalex.merged = {"W9001": "W9002", "W9002": "W7", "W9003": "W9003"}
    assert client.look_up("W9001").id.endswith("/W7")
    assert client.look_up("W9003") is None
    assert client.look_up("W9004") is None


@reusing_fixtures
@given(st.integers(1, 260), st.text("ab<>é(/", min_size=1, max_size=200))
def test_batches_keep_within_the_limits(openalex, client, count, tail):
    dois = [f"10.1234/{number}{tail}" for number in range(count)]
    runs = list(batches(dois))
    assert [doi for run in runs for doi in run] == dois
    assert client.page({"filter": "doi:" + "|".join(runs[0])}).results == []


@reusing_fixtures
@given(st.text(), st.integers(1, 400))
def test_any_title_makes_a_search_that_is_accepted(openalex, client, text, repeats):
    openalex.credits = 1000
    client.page({"search": title_words(Work("", f'Why "lava*" OR (not)? {text * repeats}'))})
    assert openalex.seen[-1].status == 200
    assert " OR " not in openalex.seen[-1].url


def test_recorded_replies(shared, openalex, client):
    folder = shared / "samples" / "services"
    recordings = [
        r for r in json.loads((folder / "index.json").read_text()) if r["file"].startswith("openalex")
    ]
    assert len(recordings) > 10
    for recording in recordings:
        body = (folder / recording["file"]).read_bytes()
        expected = json.loads(body)
        openalex.script[len(openalex.seen)] = Reply(recording["status"], body)
        if recording["status"] == 400:
            with pytest.raises(RejectedError, match=r"\(DOESNTEXIST is not a valid( select)? field\)"):
                client.page(FIRST)
        elif "results" not in expected:
            assert client.look_up("W1").title == expected["title"]
        elif "select=" not in recording["request"]:
            page = client.page(FIRST)
            assert [found.id for found in page.results] == [found["id"] for found in expected["results"]]
            unread = 0 < len(page.results) < expected["meta"]["count"]
            assert page.onward(len(page.results)) == (expected["meta"].get("next_cursor") if unread else None)
