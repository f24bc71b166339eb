"""Create, grow, update, rename, remove, export and import collections."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QSplitter, QStackedWidget, QToolBar, QVBoxLayout, QWidget

from sidecite.desktop.collections.activity import Activity
from sidecite.desktop.collections.dialogs import BuildDialog, GrowDialog, NameDialog, free_name
from sidecite.desktop.collections.table import CollectionTable, Details, Fit
from sidecite.desktop.shared import (
    Banner,
    Context,
    EmptyState,
    Lane,
    Tone,
    ask,
    choose_file,
    choose_save_file,
    make_action,
)
from sidecite.engine import sources
from sidecite.engine.collection import STARTER, export_collection, import_collection
from sidecite.engine.errors import SideciteError
from sidecite.engine.formats.manuscripts import is_manuscript
from sidecite.engine.library import Library
from sidecite.engine.progress import Progress
from sidecite.engine.records import Task
from sidecite.engine.writing import best_collection, coverage

SUFFIX = ".sidecite"
EXPORTS = f"Sidecite collections (*{SUFFIX})"
BUSY = "One collection is being worked on already; wait for it, or cancel it."


class CollectionsView(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._key = sources.configured_key()
        self._wanted = ""  # the collection to select once the list has been read again
        self.dialog: NameDialog | None = None
        self.banner, self.table, self.details = Banner(), CollectionTable(), Details()
        self.empty = EmptyState("collection", "Looking for collections…")
        self._make_actions()
        self.activity = Activity(self, context, self.banner)
        self._lay_out()
        self.table.currentItemChanged.connect(self._follow_choice)
        self.activity.changed.connect(self._follow_choice)
        self.activity.ended.connect(self._select)
        context.collections_changed.connect(self.refresh)
        context.library_changed.connect(self._measure_fits)
        self._follow_choice()

    def refresh(self) -> None:
        def show(found: list[sources.Holding]) -> None:
            self.table.fill(found, self._wanted)
            self._wanted = ""
            self._pages.setCurrentIndex(bool(found))
            self._explain_emptiness()
            self._measure_fits()
            if job.warnings:
                self.banner.tell(" ".join(job.warnings), tone=Tone.WARNING)

        job = self._context.runner.start(
            sources.list_holdings, show, failed=self._complain, key=self, lane=Lane.LONG
        )

    def grow_from(self, library: Library | None) -> None:
        """Show what growing from this library would send, and ask."""

        def offer(origin: sources.Origin | None) -> None:
            wish = (library.path.stem if library.path else library.name) if library else ""
            self._offer_growth(free_name(wish, self._names), origin)

        self._prepare(lambda: sources.Origin.of_library(library) if library else None, offer)

    def open_dropped(self, paths: list[Path]) -> None:
        if paths[0].suffix.lower() == SUFFIX:
            self._import(paths[0])
        elif is_manuscript(paths[0]):
            self._prepare(
                partial(sources.Origin.of_file, paths[0]),
                lambda origin: self._offer_growth(free_name(paths[0].stem, self._names), origin),
            )
        else:
            self._offer_build(paths)

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    @property
    def _names(self) -> list[str]:
        return [holding.name for holding in self.table.holdings]

    def _make_actions(self) -> None:
        def on_chosen(act: Callable[[str], object]) -> Callable[[], object]:
            return lambda: self.table.chosen and act(self.table.chosen.name)

        action = partial(make_action, self)
        self.grow_action = action("&Grow…", lambda: self.grow_from(self._context.library), "Ctrl+G", "grow")
        self.build_action = action("&Build from files…", self._offer_build, "Ctrl+N", "add")
        self.import_action = action("&Import…", self._choose_import, "Ctrl+I", "import")
        self.update_action = action("&Update", on_chosen(self._update), "Ctrl+U", "refresh")
        self.rebuild_action = action("Rebuild &offline", on_chosen(self._rebuild), "Ctrl+Shift+U")
        self.export_action = action("&Export…", on_chosen(self._export), "Ctrl+E", "export")
        self.rename_action = action("Re&name…", on_chosen(self._rename), "F2", "writing")
        self.remove_action = action("&Remove…", on_chosen(self._remove), "Del", "remove")

    def _lay_out(self) -> None:
        tools = QToolBar(toolButtonStyle=Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        tools.setIconSize(QSize(16, 16))
        tools.addActions([self.grow_action, self.build_action, self.import_action])
        tools.addSeparator()
        on_chosen = [self.update_action, self.export_action, self.rename_action, self.remove_action]
        tools.addActions(on_chosen)
        self.table.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.table.addActions([*on_chosen, self.rebuild_action])
        splitter = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        splitter.addWidget(self.table)
        splitter.addWidget(self.details)
        splitter.setSizes([200, 450])
        self._pages = QStackedWidget()
        self._pages.addWidget(self.empty)
        self._pages.addWidget(splitter)
        column = QVBoxLayout(self)
        for widget in (tools, self.banner, self.activity):
            column.addWidget(widget)
        column.addWidget(self._pages, 1)

    def _explain_emptiness(self) -> None:
        self.empty.explain(
            "collection",
            "No collections yet",
            "Suggestions come from a collection: the works of your field, kept on this computer.",
            ("Grow one from OpenAlex…", self.grow_action.trigger),
            ("Build one from files…", self.build_action.trigger),
            ("Import one…", self.import_action.trigger),
        )

    def _follow_choice(self) -> None:
        chosen, free = self.table.chosen, not self.activity.busy
        self.details.describe(chosen)
        for action in (self.grow_action, self.build_action, self.import_action):
            action.setEnabled(free)
        for action in (self.update_action, self.rebuild_action):
            action.setEnabled(free and chosen is not None)
        for action in (self.rename_action, self.remove_action):
            action.setEnabled(free and chosen is not None and chosen.name != STARTER)
        self.export_action.setEnabled(free and chosen is not None and chosen.built)

    def _select(self, name: str) -> None:
        self._wanted = name
        self.refresh()

    def _complain(self, error: SideciteError) -> None:
        self.banner.tell(str(error), tone=Tone.DANGER)

    def _measure_fits(self) -> None:
        library, names = self._context.library, [h.name for h in self.table.holdings if h.built]
        if library is None or not self.isVisible():
            return

        def measure(progress: Progress) -> dict[str, Fit]:
            opener = partial(self._context.collection, progress=progress)
            works = [entry.work for entry in library.entries]
            best = {task: best_collection(works, task, opener) for task in (Task.CITATIONS, Task.SUBJECTS)}
            return {
                name: Fit(coverage(works, opener(name)), [t for t, c in best.items() if c and c.name == name])
                for name in names
            }

        self._context.runner.start(
            measure, self.table.show_fits, failed=self._complain, key=self.table, lane=Lane.LONG
        )

    def _prepare(
        self, find: Callable[[], sources.Origin | None], then: Callable[[sources.Origin | None], None]
    ) -> None:
        """Work out an origin off this thread, along with the names in use, which may not be listed yet."""

        def ready(found: tuple[list[sources.Holding], sources.Origin | None]) -> None:
            if found[0] != self.table.holdings:
                self.table.fill(found[0])
            then(found[1])

        self._context.runner.start(
            lambda _: (sources.list_holdings(), find()),
            ready,
            failed=self._complain,
            key=self.grow_action,
            lane=Lane.LONG,
        )

    def _ask(self, dialog: NameDialog, accepted: Callable[[], object]) -> None:
        if self.activity.busy:
            self.banner.tell(BUSY)
        else:
            self.dialog = dialog
            dialog.accepted.connect(accepted)
            dialog.finished.connect(dialog.deleteLater)
            dialog.open()

    def _offer_build(self, files: Sequence[Path] = ()) -> None:
        dialog = BuildDialog(self, files, self._names)

        def build() -> None:
            self.activity.build(
                dialog.name,
                partial(
                    sources.build_from_files,
                    dialog.name,
                    dialog.files.paths,
                    vocabulary=dialog.vocabulary.path,
                    word_vectors=dialog.word_vectors.path,
                ),
            )

        self._ask(dialog, build)

    def _offer_growth(self, name: str, origin: sources.Origin | None) -> None:
        dialog = GrowDialog(self, name, origin, self._names, self._key)

        def grow() -> None:
            name, origin, self._key = dialog.name, dialog.origin, dialog.key.text().strip()
            self.activity.build(
                name,
                partial(sources.grow_collection, name, origin, key=self._key),
                ("Resume…", partial(self._offer_growth, name, origin)),
                ("Build from what is here", partial(self._rebuild, name)),
            )

        self._ask(dialog, grow)

    def _update(self, name: str) -> None:
        def proceed(origin: sources.Origin | None) -> None:
            if origin:
                self._offer_growth(name, origin)
            else:
                self._rebuild(name)

        self._prepare(lambda: sources.current_origin(name), proceed)

    def _rebuild(self, name: str) -> None:
        self.activity.build(name, partial(sources.rebuild_collection, name))

    def _choose_import(self) -> None:
        if path := choose_file(self, "Import a collection", EXPORTS):
            self._import(path)

    def _import(self, path: Path) -> None:
        dialog = NameDialog(
            self, "Import a collection", "Import", free_name(path.stem, self._names), self._names
        )
        self._ask(
            dialog, lambda: self.activity.build(dialog.name, partial(import_collection, path, dialog.name))
        )

    def _export(self, name: str) -> None:
        if path := choose_save_file(self, "Export the collection", name + SUFFIX, EXPORTS):
            self.activity.run(name, partial(export_collection, name, path), f"Exported “{name}” to {path}.")

    def _rename(self, name: str) -> None:
        dialog = NameDialog(self, "Rename the collection", "Rename", name, set(self._names) - {name})
        self._ask(
            dialog, lambda: self._change(partial(sources.rename_holding, name, dialog.name), dialog.name)
        )

    def _remove(self, name: str) -> None:
        question = f"Remove “{name}” and all that was downloaded for it? Your own files stay as they are."
        if ask(self, question, "Remove"):
            self._change(partial(sources.remove_holding, name))

    def _change(self, act: Callable[[], None], select: str = "") -> None:
        def changed(_: None) -> None:
            self._wanted = select
            self._context.collections_changed.emit()

        self._context.runner.start(lambda _: act(), changed, failed=self._complain, lane=Lane.WRITE)
