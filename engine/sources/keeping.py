"""Listing, renaming and removing collections together with what they were made from."""

import shutil
from pathlib import Path
from typing import NamedTuple

from sidecite.engine.collection import Summary, list_collections, remove_collection, rename_collection
from sidecite.engine.collection.folders import both_locked, move_folder, refuse_taken
from sidecite.engine.errors import StorageError
from sidecite.engine.progress import SILENT, Progress
from sidecite.engine.sources.openalex.origin import Origin
from sidecite.engine.sources.recipe import Recipe, claimed, folder_of, read_recipe, recipe_names


class Holding(NamedTuple):
    """A collection, or a download that has not become one yet."""

    summary: Summary
    recipe: Recipe

    @property
    def name(self) -> str:
        return self.summary.name

    @property
    def built(self) -> bool:
        return self.summary.records > 0


def list_holdings(progress: Progress = SILENT) -> list[Holding]:
    summaries = {summary.name: summary for summary in list_collections(progress)}
    holdings = []
    for name in dict.fromkeys([*summaries, *recipe_names()]):
        try:
            recipe = read_recipe(name)
        except StorageError as error:
            progress.warn(str(error))
            recipe = Recipe()
        if name in summaries or recipe.unfinished:
            holdings.append(Holding(summaries.get(name, Summary(name)), recipe))
    return holdings


def current_origin(name: str) -> Origin | None:
    """What an update would grow from: the topic, or its file as that is now. None if never grown."""
    origin = read_recipe(name).origin
    if origin and origin.bibliography and Path(origin.bibliography).is_file():
        return Origin.of_file(Path(origin.bibliography), origin.requests)
    return origin


def rename_holding(old: str, new: str) -> None:
    from sidecite.engine.labelling import move_decisions

    if old == new:
        rename_collection(old, new)  # which only checks that there is one
        return
    with both_locked(old, new, root=folder_of(new).parent):
        refuse_taken(new, (holding.name for holding in list_holdings() if holding.name != old))
        if not _is_only_download(old):
            rename_collection(old, new)
        if folder_of(old).exists():
            move_folder(folder_of(old), folder_of(new))
    move_decisions(old, new)


def remove_holding(name: str) -> None:
    """The user's files and labelling decisions stay."""
    with claimed(name):
        if not _is_only_download(name):
            remove_collection(name)
        if folder_of(name).exists():
            shutil.rmtree(folder_of(name))


def refuse_other_case(name: str) -> None:
    """Building "Ice" would replace "ice" without a word on some systems, and not on others."""
    refuse_taken(name, (holding.name for holding in list_holdings() if holding.name != name))


def _is_only_download(name: str) -> bool:
    return any(holding.name == name and not holding.built for holding in list_holdings())
