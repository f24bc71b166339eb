"""The collections on this computer, and what can be done with them."""

from collections.abc import Iterable, Sequence
from importlib.resources import files
from pathlib import Path

import msgspec

from sidecite.engine.collection import folders
from sidecite.engine.collection.collection import Collection
from sidecite.engine.collection.contents import CONCEPTS, WORKS
from sidecite.engine.collection.inventory import damaged_parts
from sidecite.engine.collection.summary import INDEX_FORMAT, SUMMARY, WEIGHTS_FORMAT, Summary, decode_summary
from sidecite.engine.database import overlooking_damage
from sidecite.engine.errors import InputError, StorageError
from sidecite.engine.models.algorithm import Training
from sidecite.engine.models.registry import check_algorithm
from sidecite.engine.progress import SILENT, Progress
from sidecite.engine.records import Concept, Work
from sidecite.engine.selection import SelectionSettings

STARTER = "starter"


def starter_bundle() -> Path:
    return Path(str(files("sidecite.resources"))) / "starter.sidecite"


def build_collection(
    name: str,
    records: Iterable[Work | Concept],
    *,
    algorithms: Sequence[str] = (),
    word_vectors: Path | None = None,
    progress: Progress = SILENT,
) -> Summary:
    """Build a collection, or a new version of one. Until it is finished, nothing changes."""
    from sidecite.engine.collection.building import build

    for algorithm in algorithms:
        check_algorithm(algorithm)
    SelectionSettings.load()  # The last step needs them, which is too late to find them damaged.
    with folders.locked(name):
        if folder := folders.current_version(name):
            with overlooking_damage():
                _summary(name, folder)
        return build(name, records, algorithms, Training(progress=progress, word_vectors=word_vectors))


def list_collections(progress: Progress = SILENT) -> list[Summary]:
    """Every collection by name, with the starter even before its first use. An unreadable one warns."""
    folders.sweep_removed()
    summaries = []
    for name in folders.installed_names():
        try:
            summaries.append(_summary(name, _version(name)))
        except StorageError as error:
            progress.warn(str(error))
    if not folders.current_version(STARTER) and starter_bundle().exists():
        from sidecite.engine.collection.bundle import bundle_summary

        summaries.append(msgspec.structs.replace(bundle_summary(starter_bundle()), name=STARTER))
    return summaries


def open_collection(name: str, progress: Progress = SILENT) -> Collection:
    """The starter is indexed on first use, and whatever is damaged or out of date is made again."""
    folder = folders.current_version(name)
    try:
        if folder and not _to_redo(name, folder):
            return Collection(folder, _summary(name, folder))
    except (OSError, StorageError):
        if folders.current_version(name) == folder:  # Otherwise a build has just replaced it.
            raise
    if not folder and not (name == STARTER and starter_bundle().exists()):
        raise _unknown(name)
    from sidecite.engine.collection.building import install, repair

    with folders.locked(name, wait=True):
        if name == STARTER and not folders.current_version(name):
            install(name, starter_bundle(), progress)
        elif redo := _to_redo(name, folder := _version(name)):
            progress.warn(
                f"The collection {name!r} is damaged or out of date, and is being rebuilt from its records."
            )
            repair(name, folder, _summary(name, folder), progress, retrain="weights" in redo)
        return Collection(_version(name), _summary(name, _version(name)))


def remove_collection(name: str) -> None:
    """Removing the starter only frees its space: it is indexed again when it is next used."""
    if name != STARTER or folders.current_version(name):
        _version(name)
        folders.remove(name)


def rename_collection(old: str, new: str) -> None:
    if old == STARTER:
        open_collection(old)
    _version(old)
    if new != old:
        folders.rename(old, new)


def export_collection(name: str, path: Path, progress: Progress = SILENT) -> None:
    from sidecite.engine.collection.bundle import write_bundle

    collection = open_collection(name, progress)
    with folders.locked(name):
        progress.report("Packing")
        write_bundle(collection.folder, msgspec.json.encode(collection.summary), path)


def import_collection(path: Path, name: str | None = None, progress: Progress = SILENT) -> Summary:
    """Add an exported collection, under the name that it had or another. It never replaces one."""
    from sidecite.engine.collection.building import install
    from sidecite.engine.collection.bundle import bundle_summary

    name = name or bundle_summary(path).name
    with folders.locked(name):
        folders.refuse_taken(name, folders.installed_names())
        return install(name, path, progress)


def _unknown(name: str) -> InputError:
    known = ", ".join(summary.name for summary in list_collections()) or "none yet"
    return InputError(f"There is no collection called {name!r}; there are: {known}.")


def _version(name: str) -> Path:
    folder = folders.current_version(name)
    if folder is None:
        raise _unknown(name)
    return folder


def _summary(name: str, folder: Path) -> Summary:
    try:
        content = (folder / SUMMARY).read_bytes()
    except OSError as error:
        raise StorageError(f"Cannot read {folder / SUMMARY}: {error.strerror}.") from error
    return msgspec.structs.replace(decode_summary(content, folder / SUMMARY), name=name)


def _to_redo(name: str, folder: Path) -> set[str]:
    summary, damaged = _summary(name, folder), damaged_parts(folder)
    if damaged & {WORKS, CONCEPTS}:
        raise StorageError(f"The records of the collection {name!r} are damaged; build or import it again.")
    outdated = {
        "index": summary.index_format != INDEX_FORMAT,
        "weights": summary.weights_format != WEIGHTS_FORMAT,
    }
    return damaged | {part for part, differs in outdated.items() if differs}
