"""The works of a field, with the indexes and models built from them."""

from sidecite.engine.collection.catalogue import (
    STARTER,
    build_collection,
    export_collection,
    import_collection,
    list_collections,
    open_collection,
    remove_collection,
    rename_collection,
)
from sidecite.engine.collection.collection import Collection
from sidecite.engine.collection.contents import combine
from sidecite.engine.collection.folders import check_name
from sidecite.engine.collection.summary import Summary
from sidecite.engine.models.registry import ALGORITHMS, AUTO
from sidecite.engine.training.quality import Quality, Threshold

__all__ = [
    "ALGORITHMS",
    "AUTO",
    "STARTER",
    "Collection",
    "Quality",
    "Summary",
    "Threshold",
    "build_collection",
    "check_name",
    "combine",
    "export_collection",
    "import_collection",
    "list_collections",
    "open_collection",
    "remove_collection",
    "rename_collection",
]
