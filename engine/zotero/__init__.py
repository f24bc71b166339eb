"""Zotero as a library. Nothing here contacts it before a method of `Zotero` is called."""

from sidecite.engine.formats.zotero.items import Source
from sidecite.engine.zotero.client import Zotero
from sidecite.engine.zotero.local_api import TagsUnsupportedError
from sidecite.engine.zotero.server import ZoteroError

__all__ = ["Source", "TagsUnsupportedError", "Zotero", "ZoteroError"]
