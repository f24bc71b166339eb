"""The three ways to a new version: from records, from an exported file, and from a damaged version."""

import shutil
from collections.abc import Iterable, Sequence
from pathlib import Path

import msgspec

from sidecite.engine.collection import folders
from sidecite.engine.collection.assembly import assemble
from sidecite.engine.collection.bundle import bundle_summary, unpack_bundle
from sidecite.engine.collection.collection import Collection
from sidecite.engine.collection.contents import Contents
from sidecite.engine.collection.summary import WEIGHTS_FORMAT, Summary
from sidecite.engine.errors import InputError
from sidecite.engine.models.algorithm import Training
from sidecite.engine.progress import Progress
from sidecite.engine.records import Concept, Query, Work


def build(name: str, records: Iterable[Work | Concept], extra: Sequence[str], training: Training) -> Summary:
    contents = Contents.gather(records, training.progress)
    with folders.new_version(name) as folder:
        contents.write(folder)
        return msgspec.structs.replace(assemble(folder, contents, training, extra), name=name)


def install(name: str, path: Path, progress: Progress) -> Summary:
    summary = bundle_summary(path)
    with folders.new_version(name) as folder:
        progress.report("Unpacking")
        unpack_bundle(path, folder)
        contents = Contents.read(folder)
        if not contents.in_order():
            raise InputError(f"The records in {path} are incomplete or out of order; export it again.")
        summary = _complete(folder, contents, summary, progress, retrain=False)
        try:
            _try_out(Collection(folder, summary))
        except (KeyError, IndexError, ValueError, TypeError) as error:
            raise InputError(f"A model in {path} does not fit its records; export it again.") from error
        return msgspec.structs.replace(summary, name=name)


def repair(name: str, damaged: Path, summary: Summary, progress: Progress, retrain: bool) -> None:
    contents = Contents.read(damaged)
    with folders.new_version(name) as folder:
        contents.write(folder)
        if not retrain:
            shutil.copytree(damaged / "weights", folder / "weights")
        _complete(folder, contents, summary, progress, retrain)


def _complete(
    folder: Path, contents: Contents, summary: Summary, progress: Progress, retrain: bool
) -> Summary:
    if retrain := retrain or summary.weights_format != WEIGHTS_FORMAT:
        shutil.rmtree(folder / "weights", ignore_errors=True)
    extra = [name for names in summary.algorithms.values() for name in names]
    return assemble(folder, contents, Training(progress=progress), extra, None if retrain else summary)


def _try_out(collection: Collection) -> None:
    """Ask every model once, since weights from elsewhere may not fit the records that came with them."""
    work = collection.works[0]
    query = Query(title=work.title, references=work.references, subjects=work.subjects)
    for task, names in collection.summary.algorithms.items():
        for name in names:
            collection.algorithm(task, name).rank(collection.request(task, query), 1)
