"""Saving items the way Zotero's browser connector does, which every version allows."""

import secrets
from collections.abc import Iterator

from msgspec import Struct, field

from sidecite.engine.formats.citations import completed
from sidecite.engine.formats.zotero.items import MY_LIBRARY, Source, to_connector_item
from sidecite.engine.records import Work
from sidecite.engine.zotero.server import Server, ZoteroError, parsed, succeeded


class _Target(Struct):
    id: str
    name: str
    level: int


class Selection(Struct):
    """The library or collection that is selected in Zotero, and all those that can be written to."""

    name: str
    library: int = field(name="libraryID")
    editable: bool = True
    targets: list[_Target] = []


def selection(server: Server) -> Selection:
    return parsed(server.send("POST", "/connector/getSelectedCollection", json={}), Selection)


def save(server: Server, work: Work, source: Source | None) -> str:
    """Save to `source`, or to what is selected in Zotero, and return the name of the place."""
    selected = selection(server)
    target = source and _target(selected.targets, source)
    session = {"sessionID": secrets.token_hex(8)}
    items = {"uri": work.link, "items": [to_connector_item(completed(work))]}
    succeeded(server.send("POST", "/connector/saveItems", json=session | items))
    place = selected.name if selected.editable else MY_LIBRARY.name
    if not target:
        return place
    try:
        succeeded(
            server.send("POST", "/connector/updateSession", json=session | {"target": target.id, "tags": ""})
        )
    except ZoteroError as error:
        raise ZoteroError(
            f"Zotero saved the work in {place} but did not move it to {target.name}."
        ) from error
    return target.name


def _target(targets: list[_Target], source: Source) -> _Target:
    """The connector knows collections by other ids than the API does, so they are matched by their path."""
    found = [target for path, target in _paths(targets) if path == _path(source)]
    if len(found) > 1:
        raise ZoteroError(
            f"Zotero has two collections called {source.name} in one place; rename one of them."
        )
    if not found:
        raise ZoteroError(f"Zotero cannot add to {source.name}, which is read-only or gone; choose another.")
    return found[0]


def _path(source: Source) -> list[str | None]:
    return [None if source.library == MY_LIBRARY.library else source.path[0], *source.path[1:]]


def _paths(targets: list[_Target]) -> Iterator[tuple[list[str | None], _Target]]:
    """The user's own library comes first, under a name that depends on Zotero's language."""
    path: list[str | None] = []
    for target in targets:
        path = [*path[: target.level], target.name if path else None]
        yield path, target
