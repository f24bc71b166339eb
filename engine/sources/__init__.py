"""Where a collection's records come from: files, OpenAlex, and an indexer's finished work."""

from sidecite.engine.sources.building import build_from_files, grow_collection, rebuild_collection
from sidecite.engine.sources.keeping import (
    Holding,
    current_origin,
    list_holdings,
    remove_holding,
    rename_holding,
)
from sidecite.engine.sources.openalex.client import ServiceError, configured_key
from sidecite.engine.sources.openalex.origin import FEWEST_REQUESTS, MOST_REQUESTS, REQUESTS, Origin, disclose
from sidecite.engine.sources.process import run_apart

__all__ = [
    "FEWEST_REQUESTS",
    "MOST_REQUESTS",
    "REQUESTS",
    "Holding",
    "Origin",
    "ServiceError",
    "build_from_files",
    "configured_key",
    "current_origin",
    "disclose",
    "grow_collection",
    "list_holdings",
    "rebuild_collection",
    "remove_holding",
    "rename_holding",
    "run_apart",
]
