"""The HTTP server that Zotero runs on this computer."""

import os
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

import msgspec

from sidecite.engine.errors import SideciteError

if TYPE_CHECKING:
    import httpx

DEFAULT_ADDRESS = "http://127.0.0.1:23119"
# Zotero drops requests that look as if a web page sent them.
HEADERS = {"User-Agent": "Sidecite", "Zotero-API-Version": "3", "X-Zotero-Connector-API-Version": "3"}

T = TypeVar("T")


class ZoteroError(SideciteError):
    """Zotero is not there, or did not do what it was asked."""


class Server:
    def __init__(self) -> None:
        self.address = os.environ.get("SIDECITE_ZOTERO_URL") or DEFAULT_ADDRESS

    def identify(self) -> None:
        """Make sure that it is Zotero who answers, before anything of the user's is sent."""
        reply = self.send("GET", "/connector/ping", wait=5)
        if not (reply.is_success and ("X-Zotero-Version" in reply.headers or "Zotero" in reply.text)):
            raise ZoteroError(
                f"Another program answers at {self.address}; if it is JabRef, "
                "switch off its HTTP server, then restart Zotero."
            )

    def send(self, method: str, path: str, *, wait: float = 60, **options: Any) -> "httpx.Response":
        import httpx

        try:
            return self._client.request(method, path, timeout=httpx.Timeout(wait, connect=2), **options)
        except (httpx.ConnectError, httpx.ConnectTimeout) as error:
            raise ZoteroError("Zotero is not running; start it and try again.") from error
        except (httpx.InvalidURL, httpx.UnsupportedProtocol) as error:
            raise ZoteroError(f"{self.address} is not an address; correct SIDECITE_ZOTERO_URL.") from error
        except httpx.HTTPError as error:
            raise ZoteroError("Zotero stopped answering; see whether it is busy, and try again.") from error

    @cached_property
    def _client(self) -> "httpx.Client":
        import httpx

        # No proxy may see the user's library, and no connection outlives its request.
        limits = httpx.Limits(max_keepalive_connections=0)
        return httpx.Client(base_url=self.address, headers=HEADERS, trust_env=False, limits=limits)


def succeeded(reply: "httpx.Response") -> "httpx.Response":
    if not reply.is_success:
        reason = " ".join(reply.text[:120].split()).rstrip(".") or reply.reason_phrase
        raise ZoteroError(f"Zotero refused the request (status {reply.status_code}: {reason}).")
    return reply


def parsed(reply: "httpx.Response", kind: type[T]) -> T:
    try:
        return msgspec.json.decode(succeeded(reply).content, type=kind)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise ZoteroError(f"Zotero gave an answer that Sidecite does not understand ({error}).") from error
