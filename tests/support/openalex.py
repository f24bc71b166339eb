"""A stand-in for OpenAlex on the loopback interface, which enforces the service's published rules."""

import base64
import json
import random
import re
import threading
from collections import defaultdict
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote, urlsplit

import pytest

SITE = "https://openalex.org/"
LONGEST_URL = 4094
SELECTABLE = {
    *("id", "doi", "ids", "title", "display_name", "publication_year", "publication_date", "type", "biblio"),
    *("primary_location", "open_access", "authorships", "cited_by_count", "is_retracted", "topics"),
    *("keywords", "mesh", "referenced_works", "abstract_inverted_index"),
}


class Reply(NamedTuple):
    status: int
    body: object = None  # bytes are sent as they are
    headers: tuple = ()


STALL = Reply(0)  # say nothing until the client gives up
HANG_UP = Reply(-1)


class Seen(NamedTuple):
    url: str  # with its escapes undone
    authorization: str | None
    status: int


class RefusalError(Exception):
    """A request that the real service answers with 400."""


def record(number, title, year=2020, references=(), doi=None, authors=("Ada Stone",), **fields):
    """A work as OpenAlex describes it. References are numbers too."""
    return {
        "id": f"{SITE}W{number}",
        "doi": doi and f"https://doi.org/{doi}",
        "title": title,
        "publication_year": year,
        "publication_date": year and f"{year}-06-01",
        "authorships": [{"author": {"display_name": name}} for name in authors],
        "referenced_works": [f"{SITE}W{cited}" for cited in references],
        **fields,
    }


def field(classics=60, papers=400, seed=0):
    """A small literature on three themes. Work n has the DOI 10.5555/n; the classics cite nothing."""
    generator = random.Random(seed)
    themes = [
        "glacier moraine till erosion meltwater drumlin fjord cirque",
        "volcano magma tephra caldera basalt eruption lava plume",
        "river delta sediment meander terrace floodplain gravel channel",
    ]
    records = []
    for number in range(1, classics + papers + 1):
        theme = number % len(themes)
        words = generator.sample(themes[theme].split(), 4)
        kin = [n for n in range(1, classics + 1) if n % len(themes) == theme]
        references = generator.sample(kin, 5) if number > classics else []
        year = 2005 + number % 15 if references else 1995
        topic = {"id": f"{SITE}T{theme}", "display_name": themes[theme].split()[0].title()}
        title = f"{' '.join(words).capitalize()} at site {number}"
        records.append(record(number, title, year, references, f"10.5555/{number}", topics=[topic]))
    return records


class OpenAlex:
    def __init__(self, records=()):
        self.url = ""
        self.works = {}
        self.merged = {}  # an old id's survivor, for ids that redirect
        self.credits = 1000
        self.key = "a-valid-key"
        self.script = {}  # replies to give instead, by the number of the request, counted from 0
        self.seen = []
        self._index = defaultdict(set)
        self.add(records)

    def add(self, records):
        for work in records:
            id = _short(work["id"])
            self.works[id] = work
            pmid = (work.get("ids") or {}).get("pmid")
            keys = [
                ("openalex", id.lower()),
                ("doi", (work.get("doi") or "").removeprefix("https://doi.org/").lower()),
                ("pmid", _short(pmid or "")),
                *(("cites", _short(cited).lower()) for cited in work.get("referenced_works") or ()),
                *(("word", word) for word in _words(work.get("title") or "")),
            ]
            for key in keys:
                self._index[key].add(id)

    def shrink(self, count):
        """Serve only the first works, for a test that goes on to build them."""
        self.works = dict(list(self.works.items())[:count])

    def answer(self, target, authorization):
        reply = self.script.get(len(self.seen)) or self._charged(target, authorization)
        self.seen.append(Seen(unquote(target.replace("+", " ")), authorization, reply.status))
        return reply

    def _charged(self, target, authorization):
        address = urlsplit(target)
        query = dict(parse_qsl(address.query))
        cost = 0 if address.path != "/works" else 10 if "search" in query else 1
        if authorization not in (None, f"Bearer {self.key}"):
            return Reply(401, {"error": "Invalid API key"})
        if cost > self.credits:
            return Reply(429, {"error": "Rate limit exceeded"})
        try:
            if len(self.url + target) > LONGEST_URL:
                raise RefusalError("Request URL too long")
            fields = query["select"].split(",") if "select" in query else SELECTABLE
            if unknown := set(fields) - SELECTABLE:
                raise RefusalError(f"{unknown} is not a valid select field. Valid fields are many.")
            reply = self._list(query, fields) if cost else self._single(unquote(address.path), fields)
        except RefusalError as refusal:
            return Reply(400, {"error": "Invalid query parameters error.", "message": str(refusal)})
        self.credits -= cost
        return reply

    def _single(self, path, fields):
        name = path.removeprefix("/works/")
        if name in self.merged:
            return Reply(301, {}, (("Location", f"{self.url}/works/{self.merged[name]}"),))
        scheme, _, value = (name if ":" in name else f"openalex:{name}").partition(":")
        found = self._having(scheme, [value])
        return Reply(200, self._shown(min(found), fields)) if found else Reply(404, {"error": "Not found"})

    def _list(self, query, fields):
        size = int(query.get("per_page", 25))
        if size > 100:
            raise RefusalError("per_page must be at most 100")
        found = self._found(query)
        asked = [query.get(name) for name in ("filter", "search", "sort")]
        start = 0
        if query.get("cursor", "*") != "*":
            start, *continued = json.loads(base64.b64decode(query["cursor"]))
            if continued != [hash(tuple(asked))]:
                raise RefusalError("Invalid cursor value")
        results = [self._shown(id, fields) for id in found[start : start + size]]
        # Like the real one, it gives a cursor with every page that is not empty.
        cursor = base64.b64encode(json.dumps([start + size, hash(tuple(asked))]).encode()).decode()
        meta = {"count": len(found), "next_cursor": cursor if results and "cursor" in query else None}
        return Reply(200, {"meta": meta, "results": results})

    def _found(self, query):
        text, since = query.get("search", ""), ""
        if re.search(r"[*?]", text):
            raise RefusalError("Wildcards need search.exact")
        conditions = [self._having("word", [word]) for word in _words(text)]
        for condition in filter(None, query.get("filter", "").split(",")):
            name, _, value = condition.partition(":")
            if name == "from_publication_date":
                since = value
            elif name in ("openalex", "doi", "pmid", "cites") and value.count("|") < 100:
                conditions.append(self._having(name, value.split("|")))
            else:
                raise RefusalError(f"{name} is not a valid field, or has more than 100 values")
        found = sorted(id for id in set.intersection(*conditions or [set()]) if self._date(id) >= since)
        newest = query.get("sort") == "publication_date:desc"
        return sorted(found, key=self._date if newest else self._citers, reverse=True)

    def _having(self, name, values):
        found = set().union(*(self._index.get((name, value.lower()), ()) for value in values))
        return {id for id in found if id in self.works}

    def _date(self, id):
        return self.works[id].get("publication_date") or ""

    def _citers(self, id):
        return len(self._index.get(("cites", id.lower()), ()))

    def _shown(self, id, fields):
        work = {"cited_by_count": self._citers(id), **self.works[id]}
        return {name: work[name] for name in fields if name in work}


def _short(address):
    return address.rpartition("/")[2]


def _words(text):
    return re.findall(r"\w+", text.lower())


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        service = self.server.service
        reply = service.answer(self.path, self.headers.get("Authorization"))
        if reply in (STALL, HANG_UP):
            self.close_connection = True
            if reply == STALL:
                self.rfile.read(1)
            return
        body = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
        limits = {
            "X-RateLimit-Limit": 1000,
            "X-RateLimit-Remaining": service.credits,
            "X-RateLimit-Reset": 7200,
        }
        self.send_response(reply.status)
        for name, value in {**limits, **dict(reply.headers), "Content-Length": len(body)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def handle(self):
        with suppress(ConnectionError):  # Tests kill clients in mid-request.
            super().handle()

    def log_message(self, *_):
        pass


@contextmanager
def serving(records=()):
    """Yield a running stand-in. Point SIDECITE_OPENALEX_URL at its `url`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.service = OpenAlex(records)
        server.service.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server.service
        finally:
            server.shutdown()


@pytest.fixture
def openalex(monkeypatch):
    """A stand-in that serves `field()`, with the client aimed at it and made to retry without waiting."""
    with serving(field()) as service:
        monkeypatch.setenv("SIDECITE_OPENALEX_URL", service.url)
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.delenv("OPENALEX_API_KEY", raising=False)
        monkeypatch.setattr("sidecite.engine.sources.openalex.client.PAUSES", (0.001, 0.001, 0.001))
        yield service
