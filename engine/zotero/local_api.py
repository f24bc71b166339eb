"""Zotero's local API: reading from version 7, and writing, with the user's approval, from version 10."""

from collections.abc import Callable, Iterator, Sequence
from http import HTTPStatus
from typing import Any

import msgspec
from msgspec import Struct

from sidecite.engine.formats.zotero.items import MY_LIBRARY, NOT_WORKS, Item, Source, Tag, source_tree
from sidecite.engine.progress import Progress
from sidecite.engine.zotero.server import Server, ZoteroError, parsed, succeeded

PAGE = 1000
ATTEMPTS = 3
SWITCH_ON = "allow other applications on this computer to communicate with it, in its advanced settings"
_SERVER_ID = "Zotero-Server-ID"


class TagsUnsupportedError(ZoteroError):
    """This Zotero lets no other program change an item."""


class _Data(Struct, rename="camel"):
    """The parts that we use of a group, a collection, or an item that is to be tagged."""

    id: int = 0
    key: str = ""
    name: str = ""
    version: int = 0
    parent_collection: str | bool | None = None
    deleted: bool | int = False
    tags: list[Tag] = []


class _Object(Struct):
    data: _Data


class _RawItem(Struct):
    data: dict[str, Any]


class _Approval(Struct):
    key: str
    remember: bool = False


class LocalApi:
    def __init__(self, server: Server) -> None:
        self._server = server
        self._key = ""  # It allows writing to the library, so it is kept in memory only.

    def is_on(self) -> bool:
        return self._server.send("GET", "/api/").is_success

    def sources(self) -> list[Source]:
        groups = sorted(self._list("users/0/groups"), key=lambda group: group.name)
        libraries = [MY_LIBRARY, *(Source(f"groups/{group.id}", "", (group.name,)) for group in groups)]
        return [
            source for library in libraries for source in source_tree(library, self._collections(library))
        ]

    def items(self, library: str, collections: Sequence[str], progress: Progress) -> list[Item]:
        """The works in a library, or only those in any of the collections with these keys."""
        places = [f"{library}/collections/{key}" for key in collections] or [library]
        found = {item.key: item for place in places for item in self._top_items(place, progress)}
        return [item for item in found.values() if item.item_type not in NOT_WORKS]

    def change_tags(self, library: str, key: str, change: Callable[[list[Tag]], list[Tag]]) -> list[Tag]:
        """Give an item the tags that `change` makes of its present ones, and return those it had."""
        path = f"/api/{library}/items/{key}"
        for _ in range(ATTEMPTS):
            item, server_id = self._item_to_change(path)
            if (tags := change(item.tags)) == item.tags:
                return item.tags
            headers = {
                _SERVER_ID: server_id,
                "Zotero-API-Key": self._key or self._ask_approval(server_id),
                "If-Unmodified-Since-Version": str(item.version),
            }
            reply = self._server.send(
                "PATCH", path, headers=headers, json=msgspec.to_builtins({"tags": tags})
            )
            if reply.status_code == HTTPStatus.UNAUTHORIZED:  # The user has withdrawn their approval.
                self._key = ""
            elif reply.status_code != HTTPStatus.PRECONDITION_FAILED:  # Else it was edited meanwhile.
                succeeded(reply)
                return item.tags
        raise ZoteroError("The item keeps changing in Zotero, so it was left as it is; try again.")

    def _item_to_change(self, path: str) -> tuple[_Data, str]:
        reply = self._server.send("GET", path)
        if reply.status_code == HTTPStatus.FORBIDDEN:
            raise TagsUnsupportedError(f"Tagging needs Zotero 10 with its local API on; {SWITCH_ON}.")
        if reply.status_code == HTTPStatus.NOT_FOUND:
            raise ZoteroError("Zotero no longer has this item; open the library again.")
        item = parsed(reply, _Object).data
        if _SERVER_ID not in reply.headers:
            raise TagsUnsupportedError("Only Zotero 10 lets other programs add tags; paste them in Zotero.")
        return item, reply.headers[_SERVER_ID]

    def _ask_approval(self, server_id: str) -> str:
        """Zotero shows a dialog, and answers when the user has."""
        reply = self._server.send(
            "POST",
            "/api/local/authorize",
            wait=120,
            headers={_SERVER_ID: server_id},
            json={"appName": "Sidecite"},
        )
        if reply.status_code == HTTPStatus.FORBIDDEN:
            raise ZoteroError("The change was not allowed in Zotero's dialog, so nothing was changed.")
        if reply.status_code == HTTPStatus.TOO_MANY_REQUESTS:
            raise ZoteroError(
                "Zotero asks only five times a minute; wait, then let it remember your approval."
            )
        approval = parsed(reply, _Approval)
        self._key = approval.key if approval.remember else ""
        return approval.key

    def _list(self, path: str) -> list[_Data]:
        return [each.data for each in parsed(self._server.send("GET", f"/api/{path}"), list[_Object])]

    def _collections(self, library: Source) -> list[tuple[str, str, str]]:
        listed = self._list(f"{library.library}/collections")
        return [
            (each.key, each.name, str(each.parent_collection or "")) for each in listed if not each.deleted
        ]

    def _top_items(self, place: str, progress: Progress) -> Iterator[Item]:
        start, total = 0, 1
        while start < total:
            progress.report("Reading from Zotero", start / total)
            # Oldest first, so that an item saved meanwhile does not shift the pages.
            window = {"sort": "dateAdded", "direction": "asc", "start": start, "limit": PAGE}
            reply = self._server.send("GET", f"/api/{place}/items/top", params=window)
            page = parsed(reply, list[_RawItem])
            yield from (_item(each.data) for each in page if not each.data.get("deleted"))
            stated = reply.headers.get("Total-Results", "")
            start, total = start + len(page), int(stated) if page and stated.isdecimal() else 0


def _item(data: dict[str, Any]) -> Item:
    fields = {name: value for name, value in data.items() if isinstance(value, str)}
    try:
        return msgspec.convert({**data, "fields": fields}, Item)
    except msgspec.ValidationError as error:
        raise ZoteroError(f"Zotero sent an item that Sidecite does not understand ({error}).") from error
