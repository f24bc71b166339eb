"""The JSON-RPC methods of the Better BibTeX plug-in."""

from http import HTTPStatus
from typing import Generic, TypeVar

from msgspec import Struct

from sidecite.engine.formats.zotero.items import MY_LIBRARY, Item, Source
from sidecite.engine.zotero.server import Server, ZoteroError, parsed

T = TypeVar("T")
_Keys = dict[str, str | None]  # citation keys by item key


class _Fault(Struct):
    message: str = ""


class _Reply(Struct, Generic[T]):
    result: T | None = None
    error: _Fault | None = None


class _Library(Struct):
    id: int
    name: str


def selected_keys(server: Server) -> _Keys:
    return _call(server, _Reply[_Keys], "item.citationkey", "selected")


def export(server: Server, citation_keys: list[str], library: int) -> str:
    return _call(server, _Reply[str], "item.export", citation_keys, "Better CSL JSON", library)


def fill_citation_keys(server: Server, library: Source, items: list[Item]) -> None:
    """Zotero 7 has no field for citation keys, so only the plug-in knows them."""
    prefix = ""
    if library.library != MY_LIBRARY.library:
        groups = _call(server, _Reply[list[_Library]], "user.groups")[1:]
        prefix = next((f"{group.id}:" for group in groups if group.name == library.path[0]), "0:")
    keys = _call(server, _Reply[_Keys], "item.citationkey", [prefix + item.key for item in items])
    for item in items:
        item.fields["citationKey"] = keys.get(prefix + item.key) or ""


def _call(server: Server, kind: type[_Reply[T]], method: str, *parameters: object) -> T:
    request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": parameters}
    response = server.send("POST", "/better-bibtex/json-rpc", wait=20, json=request)
    if response.status_code == HTTPStatus.NOT_FOUND:
        raise ZoteroError("Following the selection in Zotero needs its Better BibTeX plug-in; install that.")
    reply = parsed(response, kind)
    if reply.result is None:
        raise ZoteroError(
            f"Better BibTeX could not answer ({reply.error.message if reply.error else method})."
        )
    return reply.result
