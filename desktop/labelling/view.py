"""The labelling view: opening a batch, choosing its collection, and exporting it."""

from collections.abc import Sequence
from functools import partial
from importlib.resources import files
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QHideEvent, QKeySequence
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QMenu, QStackedWidget, QToolButton, QVBoxLayout, QWidget

from sidecite.desktop.labelling.commands import COMMANDS, FINISH, SKIP, UNDO, Command
from sidecite.desktop.labelling.dialogs import VocabularyDialog
from sidecite.desktop.labelling.workbench import Workbench
from sidecite.desktop.shared import (
    Banner,
    Context,
    ElidedLabel,
    EmptyState,
    Job,
    Label,
    Lane,
    Tone,
    choose_file,
    choose_save_file,
    make_action,
    named,
    show_text,
    tool_button,
)
from sidecite.engine import labelling
from sidecite.engine.collection import STARTER
from sidecite.engine.errors import CancelledError, SideciteError
from sidecite.engine.labelling import LabellingSettings, Layout, Report, Session
from sidecite.engine.progress import Progress
from sidecite.engine.text import counted

PRACTICE = Path(str(files("sidecite.resources") / "practice" / "batch.csv"))
_BATCHES = "Batches (*.mrc *.marc *.dat *.xml *.csv *.tsv *.txt *.bib *.ris *.nbib *.json *.jsonl *.gz)"
_WELCOME = (
    "Open records in MARC 21, CSV, TSV or any bibliography format. Sidecite suggests subject labels, "
    "you decide, and the file itself is never changed."
)


class LabellingView(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._settings = context.load(LabellingSettings)
        self._opening: Job | None = None
        self._waiting: tuple[Path, str | None] | None = None
        self._path: Path | None = None
        self.first_collection: str | None = None  # for whichever batch is opened next
        self.bench: Workbench | None = None
        self.banner = Banner()
        self.empty = EmptyState()
        self.name = ElidedLabel(bold=True)
        self.collections = named(QComboBox(), "Collection")
        self.collections.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.collections.textActivated.connect(lambda name: self._path and self.open_batch(self._path, name))
        self._stack = QStackedWidget()
        self._stack.addWidget(self.empty)
        self._bar = self._make_bar()
        column = QVBoxLayout(self)
        column.setSpacing(0)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(self._bar)
        column.addWidget(self.banner)
        column.addWidget(self._stack, 1)
        self._invite("tag", "Label a batch of records", _WELCOME)
        context.collections_changed.connect(self._reopen)
        context.runner.start(lambda _: labelling.recent_batches(), self._resume)

    def _make_bar(self) -> QWidget:
        self._open = make_action(self, "Open…", self._choose_batch, "Ctrl+O", "folder")
        exports = [
            make_action(self, text, partial(self._choose_output, layout), keys)
            for text, layout, keys in (
                ("Export in the batch's format…", Layout.SAME, "Ctrl+E"),
                ("Export as CSV…", Layout.CSV, "Ctrl+Shift+E"),
                ("Export as an Annif corpus…", Layout.ANNIF, "Ctrl+Alt+E"),
            )
        ]
        vocabulary = make_action(self, "Vocabulary…", self._edit_vocabulary, "Ctrl+,", "tag")
        commands = {command: self._make_command(command) for command in COMMANDS}
        make_action(self, "Keys", self._show_keys, "?")
        menu = QMenu(self)
        menu.addActions(exports)
        export = QToolButton(autoRaise=True, popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
        export.setText("Export ")
        export.setMenu(menu)
        bar = QWidget()
        row = QHBoxLayout(bar)
        row.setContentsMargins(9, 6, 9, 0)
        row.addWidget(tool_button(self._open))
        row.addWidget(self.name, 1)
        for command in (UNDO, SKIP, FINISH):
            row.addWidget(tool_button(commands[command]))
        row.addSpacing(12)
        for widget in (Label("Collection", Tone.MUTED), self.collections, tool_button(vocabulary), export):
            row.addWidget(widget)
        return bar

    def _make_command(self, command: Command) -> QAction:
        action = make_action(
            self, command.text, lambda: self.bench and command.act(self.bench), command.keys[0], command.icon
        )
        action.setShortcuts([QKeySequence(keys) for keys in command.keys])
        action.setAutoRepeat(command.repeats)
        return action

    def open_batch(self, path: Path, collection: str | None = None) -> None:
        """Open a batch where it was left. Without a name, the likeliest collection is taken."""
        collection, self.first_collection = collection or self.first_collection, None
        if self._opening:  # It holds the batch's lock until it has ended.
            self._waiting = (path, collection)
            self._opening.cancel()
            return
        self._close()
        self._path = path
        self._opening = job = self._context.runner.start(
            partial(self._load, path, collection),
            lambda loaded: self._opened(*loaded),
            failed=self._not_opened,
            progress=lambda stage, _: self.empty.text.setText(f"{stage}…"),
            lane=Lane.LONG,
        )
        self.empty.explain("tag", f"Opening {path.name}", "", ("Cancel", job.cancel))

    def open_dropped(self, paths: Sequence[Path]) -> None:
        self.open_batch(paths[0])

    def hideEvent(self, event: QHideEvent) -> None:
        if self.bench:
            self.bench.save_text()
        super().hideEvent(event)

    def export(self, output: Path, layout: Layout) -> None:
        if self.bench:
            self.bench.save_text()
            work = partial(labelling.export, self.bench.session, output, layout)
            self._context.runner.start(work, partial(self._exported, output), lane=Lane.WRITE)

    def _load(self, path: Path, name: str | None, progress: Progress) -> tuple[Session, list[str]]:
        collection = self._context.collection(name or labelling.choose_collection(path), progress)
        names = labelling.labelled_collections()
        assistant = labelling.Assistant(collection, self._settings)
        return Session(path, assistant, self._context.clicks, progress), names

    def _opened(self, session: Session, collections: list[str]) -> None:
        self.bench = Workbench(self._context, session)
        self.bench.completed.connect(self._completed)
        self._stack.setCurrentIndex(self._stack.addWidget(self.bench))
        self.name.setText(session.path.name)
        self.collections.clear()
        self.collections.addItems(collections)
        self.collections.setCurrentText(session.assistant.collection.name)
        self._enable()
        self.bench.setFocus()
        if session.problems:
            text = f"{counted(len(session.problems), 'record')} cannot be labelled, and will be left alone."
            self._report(text, session.problems)
        self._open_next()

    def _not_opened(self, error: SideciteError) -> None:
        if isinstance(error, CancelledError):
            self._invite("tag", "Label a batch of records", _WELCOME)
        else:
            self._invite("warning", "The batch could not be opened", str(error))
        self._open_next()

    def _open_next(self) -> None:
        waiting, self._waiting, self._opening = self._waiting, None, None
        if waiting:
            self.open_batch(*waiting)

    def _close(self) -> None:
        self.banner.hide()
        if self.bench:
            self.bench.stop()
            self._stack.removeWidget(self.bench)
            self.bench.deleteLater()
            self.bench = None
        self._enable()

    def _enable(self) -> None:
        self._bar.setVisible(self.bench is not None)
        for action in self.actions():
            action.setEnabled(self.bench is not None or action is self._open)

    def _invite(self, icon_name: str, title: str, text: str) -> None:
        practice = ("Try the practice batch", partial(self.open_batch, PRACTICE, STARTER))
        self.empty.explain(icon_name, title, text, ("Open a batch…", self._choose_batch), practice)
        self._enable()

    def _resume(self, recent: list[tuple[Path, str]]) -> None:
        if recent and self._path is None and recent[0][0].is_file():
            self.open_batch(recent[0][0])

    def _reopen(self) -> None:
        if self.bench:
            self.open_batch(self.bench.session.path)

    def _choose_batch(self) -> None:
        if path := choose_file(self, "Open a batch", _BATCHES, self._path.parent if self._path else None):
            self.open_batch(path)

    def _choose_output(self, layout: Layout) -> None:
        if path := self._path:
            suffix = {Layout.ANNIF: ".tsv", Layout.CSV: ".csv"}.get(layout, path.suffix)
            folder = Path.home() if path == PRACTICE else path.parent
            suggested = str(folder / f"{path.stem}-labelled{suffix}")
            if output := choose_save_file(self, "Export the batch", suggested, f"Labelled batch (*{suffix})"):
                self.export(output, layout)

    def _exported(self, output: Path, report: Report) -> None:
        self._report(f"Wrote {output.name}: {report}.", report.problems)

    def _report(self, text: str, problems: list[str]) -> None:
        if problems:
            details = ("Show which", lambda: show_text(self, "Problems", "\n".join(problems)))
            self.banner.tell(text, details, tone=Tone.WARNING)
        else:
            self.banner.tell(text, tone=Tone.GOOD)

    def _completed(self) -> None:
        export = ("Export…", partial(self._choose_output, Layout.SAME))
        self.banner.tell("Every record is finished. Ctrl+E exports the batch.", export, tone=Tone.GOOD)

    def _edit_vocabulary(self) -> None:
        if bench := self.bench:
            bench.save_text()
            dialog = VocabularyDialog(bench, bench.session.terms)
            dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            dialog.accepted.connect(lambda: self._context.save(self._settings))
            dialog.accepted.connect(lambda: bench.refresh())
            dialog.open()

    def _show_keys(self) -> None:
        lines = ["1 to 9, 0\tAccept that suggestion", "Alt+digit\tReject it"]
        for action in self.actions():
            keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
            lines.append(f"{keys}\t{action.text().rstrip('…')}")
        show_text(self, "Keys for labelling", "\n".join(lines))
