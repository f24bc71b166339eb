"""The only code that talks to a remote service. It follows OpenAlex's limits and retries what may pass."""

import os
import re
import time
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, TypeVar
from urllib.parse import quote

import msgspec

from sidecite.engine.errors import InputError, SideciteError
from sidecite.engine.formats.openalex import Record
from sidecite.engine.progress import Progress
from sidecite.engine.text import counted

if TYPE_CHECKING:
    import httpx

T = TypeVar("T")

PAGE = 100  # works in one reply, and values in one filter
FILTER_BYTES = 3400  # leaves room for the other parameters and a cursor in a URL of 4,094 bytes
LIST_CREDITS = 1
SEARCH_CREDITS = 10
TIMEOUT = 30.0
PAUSES = (1.0, 2.0, 4.0, 8.0, 16.0)  # seconds before each further attempt
LONGEST_PAUSE = 60.0
FIELDS = ",".join(Record.__struct_fields__)


class ServiceError(SideciteError):
    """OpenAlex did not give an answer. That is never the same as an answer without results."""


class BudgetError(ServiceError):
    """The daily budget is spent."""


class RejectedError(ServiceError):
    """OpenAlex will not accept this request, however often it is sent."""


class _Meta(msgspec.Struct):
    count: int | None = None
    next_cursor: str | None = None


class Page(msgspec.Struct):
    meta: _Meta
    results: list[Record]

    def onward(self, read: int) -> str | None:
        """The next cursor after `read` results. The service gives one even when nothing is left."""
        more = self.results and (self.meta.count is None or read < self.meta.count)
        return self.meta.next_cursor if more else None


def address() -> str:
    return os.environ.get("SIDECITE_OPENALEX_URL") or "https://api.openalex.org"


def configured_key() -> str:
    return os.environ.get("OPENALEX_API_KEY", "").strip()


def batches(values: Iterable[str]) -> Iterator[list[str]]:
    """Runs of values that fit one filter, by count and by their length in a URL."""
    batch: list[str] = []
    length = 0
    for value in values:
        size = len(quote(f"{value}|", safe=""))
        if batch and (len(batch) == PAGE or length + size > FILTER_BYTES):
            yield batch
            batch, length = [], 0
        batch.append(value)
        length += size
    if batch:
        yield batch


class Client:
    def __init__(self, key: str, progress: Progress) -> None:
        import httpx

        if not re.fullmatch(r"[!-~]*", key):
            raise InputError("The OpenAlex key holds a space or an unusual character; copy it again.")
        # The key is also a sign-in credential, so it travels in a header and redirects are never followed.
        headers = {"User-Agent": "Sidecite"} | ({"Authorization": f"Bearer {key}"} if key else {})
        try:
            self._http = httpx.Client(base_url=address(), headers=headers, timeout=TIMEOUT)
        except httpx.InvalidURL as error:
            raise InputError("SIDECITE_OPENALEX_URL is not a web address.") from error
        self._progress = progress

    def close(self) -> None:
        self._http.close()

    def page(self, query: dict[str, str], cursor: str = "*") -> Page:
        credits = SEARCH_CREDITS if "search" in query else LIST_CREDITS
        return _decode(self._get("/works", {"per_page": str(PAGE), **query, "cursor": cursor}, credits), Page)

    def look_up(self, identifier: str) -> Record | None:
        """One work by "W123" or "doi:10.1/x", or the work that it was merged into. None if it is gone."""
        for _ in range(5):
            response = self._get(f"/works/{quote(identifier, safe=':/')}", {}, credits=0)
            if response.status_code == 404:
                return None
            survivor = re.search(r"/(W\d+)", response.headers.get("Location", ""))
            if not (response.is_redirect and survivor):
                return _decode(response, Record)
            identifier = survivor[1]
        return None

    def _get(self, path: str, query: dict[str, str], credits: int) -> "httpx.Response":
        import httpx

        for pause in (*PAUSES, None):
            asked = 0.0
            try:
                response = self._http.get(path, params={**query, "select": FIELDS})
            except httpx.TimeoutException:
                trouble = "OpenAlex did not answer in time"
            except httpx.RequestError:
                trouble = "Cannot reach OpenAlex"
            else:
                # The service also uses 403 to say "slow down".
                if response.status_code not in (403, 429) and not response.is_server_error:
                    return response
                _check_budget(response, credits)
                trouble = f"OpenAlex is busy or out of order (HTTP {response.status_code})"
                asked = _number(response, "Retry-After") or 0.0
            if pause is not None:
                self._wait(min(max(pause, asked), LONGEST_PAUSE), f"{trouble}; trying again")
        raise ServiceError(f"{trouble}; try again later, and the download will resume.")

    def _wait(self, seconds: float, stage: str) -> None:
        end = time.monotonic() + seconds
        while (left := end - time.monotonic()) > 0:
            self._progress.report(stage)  # which is also the chance to cancel
            time.sleep(min(left, 0.1))


def _number(response: "httpx.Response", header: str) -> float | None:
    value = response.headers.get(header, "")
    return float(value) if re.fullmatch(r"-?\d+(\.\d+)?", value) else None


def _check_budget(response: "httpx.Response", credits: int) -> None:
    """A burst and a spent budget both get 429. Only the credits that remain tell them apart."""
    remaining = _number(response, "X-RateLimit-Remaining")
    if response.status_code == 429 and remaining is not None and remaining < credits:
        hours = max(1, round((_number(response, "X-RateLimit-Reset") or 86400) / 3600))
        raise BudgetError(
            f"Today's OpenAlex budget is spent; resume in about {counted(hours, 'hour')}, "
            "or raise it with a free key."
        )


def _decode(response: "httpx.Response", kind: type[T]) -> T:
    if response.status_code == 401:
        raise ServiceError("OpenAlex wants a valid key; check yours at openalex.org.")
    if response.status_code == 400:
        raise RejectedError(f"OpenAlex rejected a request ({_complaint(response)}).")
    if not response.is_success:
        raise ServiceError(f"OpenAlex answered with HTTP {response.status_code}; try again later.")
    try:
        return msgspec.json.decode(response.content, type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise ServiceError(f"Cannot understand OpenAlex's reply ({error}); try again later.") from error


def _complaint(response: "httpx.Response") -> str:
    """The first sentence of the service's message, which may go on to list hundreds of fields."""
    try:
        return str(response.json()["message"]).partition(". ")[0].rstrip(".")[:200]
    except (ValueError, LookupError, TypeError):
        return "it gave no reason"
