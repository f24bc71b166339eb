"""Building a collection from all of its sources: files, a download, and an indexer's finished records."""

import shutil
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import chain
from pathlib import Path

from msgspec.structs import replace

from sidecite.engine.collection import Summary, build_collection, list_collections, open_collection
from sidecite.engine.database import overlooking_damage
from sidecite.engine.errors import InputError, SideciteError
from sidecite.engine.progress import SILENT, Progress
from sidecite.engine.records import Concept, Work
from sidecite.engine.sources.files import file_sources
from sidecite.engine.sources.keeping import refuse_other_case
from sidecite.engine.sources.merging import Source, merge
from sidecite.engine.sources.openalex.client import BudgetError, Client
from sidecite.engine.sources.openalex.fetching import fetch
from sidecite.engine.sources.openalex.harvest import Harvest
from sidecite.engine.sources.openalex.origin import Origin
from sidecite.engine.sources.recipe import HARVEST, Recipe, claimed, folder_of, read_recipe, write_recipe
from sidecite.engine.text import counted
from sidecite.engine.vocabulary import read_vocabulary, with_keywords
from sidecite.engine.vocabulary.names import name_of


def build_from_files(
    name: str,
    files: Sequence[Path],
    progress: Progress = SILENT,
    *,
    vocabulary: Path | None = None,
    algorithms: Sequence[str] = (),
    word_vectors: Path | None = None,
) -> Summary:
    """Make a collection of these files and the records finished for it, in place of any that has the name."""
    sources = file_sources(files, progress)
    if word_vectors and not word_vectors.is_file():
        raise InputError(f"There is no file of word vectors at {word_vectors}.")
    recipe = Recipe(tuple(map(_absolute, files)), _absolute(vocabulary), _absolute(word_vectors))
    with claimed(name):
        refuse_other_case(name)
        with overlooking_damage():
            read_recipe(name)
        summary = _build(name, recipe, sources, algorithms, progress)
        (folder_of(name) / HARVEST).unlink(missing_ok=True)  # Growing it later must not bring that back.
        return summary


def grow_collection(name: str, origin: Origin, progress: Progress = SILENT, *, key: str = "") -> Summary:
    """Fetch from OpenAlex, or resume doing so, and add the works to a new or an existing collection."""
    with claimed(name), closing(Client(key, progress)) as client:
        refuse_other_case(name)
        before = read_recipe(name)
        recipe = replace(before, origin=origin, unfinished=True)
        write_recipe(name, recipe)
        with closing(Harvest(folder_of(name) / HARVEST)) as harvest:
            try:
                fetch(harvest, origin, client, progress, resuming=before.unfinished)
            except SideciteError as error:
                if isinstance(error, InputError) or not harvest.held:
                    harvest.close()
                    _restore(name, before)
                    raise
                if not isinstance(error, BudgetError):
                    raise
                progress.warn(f"{error} Until then, the collection has what was fetched so far.")
        del harvest  # The build needs its memory.
        return _rebuild(name, recipe, progress)


def rebuild_collection(name: str, progress: Progress = SILENT) -> Summary:
    """Build again from what is on this computer, which includes an unfinished download."""
    with claimed(name):
        return _rebuild(name, read_recipe(name), progress)


def _absolute(path: Path | None) -> str:
    return str(path.absolute()) if path else ""


def _restore(name: str, recipe: Recipe) -> None:
    """Leave no trace of a download that led nowhere."""
    if recipe == Recipe():
        shutil.rmtree(folder_of(name))
    else:
        write_recipe(name, recipe)


def _rebuild(name: str, recipe: Recipe, progress: Progress) -> Summary:
    """A file that has gone costs nothing: the collection's own records stand in for it."""
    sources = []
    if recipe.origin:
        with closing(Harvest(folder_of(name) / HARVEST)) as harvest:
            sources.append(Source(iter(harvest.records())))
            recipe = replace(recipe, unfinished=not harvest.state.finished)
        del harvest
    built = next((summary for summary in list_collections() if summary.name == name), None)
    paths = filter(None, (*recipe.files, recipe.vocabulary, recipe.word_vectors))
    gone = [path for path in paths if not Path(path).exists()]
    for path in gone:
        progress.warn(f"{path} is no longer there, so the collection is rebuilt from its own records.")
    if recipe.files and not gone:
        sources += file_sources(list(map(Path, recipe.files)), progress)
    elif built or not sources:
        collection = open_collection(name, progress)
        sources.append(Source(chain(collection.vocabulary, collection.works), curated=True))
    algorithms = list(dict.fromkeys(chain.from_iterable(built.algorithms.values()))) if built else []
    return _build(name, recipe, sources, algorithms, progress, gone)


def _build(
    name: str,
    recipe: Recipe,
    sources: list[Source],
    algorithms: Sequence[str],
    progress: Progress,
    gone: Sequence[str] = (),
) -> Summary:
    from sidecite.engine.labelling import finished_records

    finished = finished_records(name)
    if count := sum(isinstance(record, Work) for record in finished):
        progress.report(f"Including {counted(count, 'record')} that you labelled")
    records = merge(_with_finished(sources, finished), progress)
    if recipe.vocabulary and recipe.vocabulary not in gone:
        records = _within_vocabulary(records, Path(recipe.vocabulary), progress)
    vectors = Path(recipe.word_vectors) if recipe.word_vectors and recipe.word_vectors not in gone else None
    summary = build_collection(name, records, algorithms=algorithms, word_vectors=vectors, progress=progress)
    write_recipe(name, recipe)
    return summary


def _with_finished(sources: list[Source], finished: list[Work | Concept]) -> list[Source]:
    """An indexer's labels replace those that the same record had, since some may have been removed."""
    ids = {work.id for work in finished if isinstance(work, Work)}

    def unlabelled(record: Work | Concept) -> Work | Concept:
        superseded = isinstance(record, Work) and record.id in ids
        return replace(record, subjects=(), machine_subjects=()) if superseded else record

    if not finished:
        return sources
    return [*(Source(map(unlabelled, s.records), s.curated) for s in sources), Source(finished, curated=True)]


def _within_vocabulary(
    records: Iterable[Work | Concept], path: Path, progress: Progress
) -> Iterator[Work | Concept]:
    """Catalogue records carry headings of other schemes too, which this indexer must not be offered."""
    concepts = list(read_vocabulary(path, progress))
    works = [record for record in records if isinstance(record, Work)]
    ids = {concept.id for concept in concepts}
    others = Counter(subject for work in works for subject in work.subjects if subject not in ids)
    added = with_keywords(concepts, others) if others else ()
    unknown = {name_of(concept.id) for concept in added if concept.id not in ids}
    if strays := {subject for subject in others if name_of(subject) in unknown}:
        progress.warn(
            f"Left out {counted(len(strays), 'subject')} that {path.name} lacks, such as {min(strays)}."
        )
        works = [
            replace(
                work,
                subjects=tuple(id for id in work.subjects if id not in strays),
                machine_subjects=tuple(id for id in work.machine_subjects if id not in strays),
            )
            for work in works
        ]
    yield from concepts
    yield from works
