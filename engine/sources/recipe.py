"""What each collection was made from, so that it can be updated. None of it goes into an export."""

import json
from contextlib import AbstractContextManager
from pathlib import Path

import msgspec

from sidecite.engine.collection import check_name
from sidecite.engine.collection.folders import locked
from sidecite.engine.database import refuse_newer
from sidecite.engine.errors import StorageError
from sidecite.engine.files import make_folder, write_bytes
from sidecite.engine.home import home
from sidecite.engine.sources.openalex.origin import Origin

FORMAT = 1
RECIPE = "recipe.json"
HARVEST = "openalex.sqlite"


class Recipe(msgspec.Struct, frozen=True):
    """Paths are absolute, and empty where there is none."""

    files: tuple[str, ...] = ()
    vocabulary: str = ""
    word_vectors: str = ""
    origin: Origin | None = None
    unfinished: bool = False  # a download, or the build after it, was interrupted
    format: int = FORMAT


def _root() -> Path:
    return home() / "sources"


def folder_of(name: str) -> Path:
    check_name(name)
    return _root() / name


def read_recipe(name: str) -> Recipe:
    """An empty recipe for a collection that was imported."""
    path = folder_of(name) / RECIPE
    try:
        # Unlike msgspec, json carries file names that are not valid Unicode.
        stored = json.loads(path.read_bytes())
        refuse_newer(path, stored["format"], FORMAT)
        return msgspec.convert(stored, Recipe)
    except (FileNotFoundError, NotADirectoryError):
        return Recipe()
    except (OSError, ValueError, LookupError, TypeError, msgspec.ValidationError) as error:
        raise StorageError(
            f"Cannot read {path}; delete it, and build or grow the collection again."
        ) from error


def write_recipe(name: str, recipe: Recipe) -> None:
    write_bytes(make_folder(folder_of(name)) / RECIPE, json.dumps(msgspec.to_builtins(recipe)).encode())


def recipe_names() -> list[str]:
    return sorted(path.parent.name for path in _root().glob(f"*/{RECIPE}"))


def claimed(name: str) -> AbstractContextManager[None]:
    """Be the only one to download, build, rename or remove under this name."""
    return locked(name, root=_root())
