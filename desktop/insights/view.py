"""Charts and rows of the click log, with the means to switch it off, export it, pool it and erase it."""

from collections.abc import Callable, Mapping
from datetime import date, timedelta
from functools import partial
from pathlib import Path

from PySide6.QtCore import SignalInstance
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import (
    QComboBox,
    QHBoxLayout,
    QStackedWidget,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from sidecite.desktop.insights.board import Board
from sidecite.desktop.insights.export_dialog import ExportDialog
from sidecite.desktop.insights.switches import Switches
from sidecite.desktop.insights.table import LogTable
from sidecite.desktop.shared import (
    Context,
    EmptyState,
    Lane,
    View,
    ask,
    choose_files,
    choose_save_file,
    make_action,
    tool_button,
)
from sidecite.engine import clicks
from sidecite.engine.errors import SideciteError
from sidecite.engine.progress import Progress
from sidecite.engine.records import Task
from sidecite.engine.text import counted

ROWS_SHOWN = 5000
FILE_TYPES = "CSV (*.csv);;JSON Lines (*.jsonl)"
PERIODS = {"All time": 0, "Last 7 days": 7, "Last 30 days": 30, "Last 365 days": 365}


class InsightsView(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self.switches = Switches(context)
        self.switches.changed.connect(self.refresh)
        self.period = self._filter("Period", PERIODS)
        self.task = self._filter("Task", {"All tasks": ""} | {task.capitalize(): task.value for task in Task})
        self.arm = self._filter(
            "Arm", {"All arms": ""} | {f"{arm.capitalize()} arm": arm for arm in clicks.ARMS}
        )
        self.export_action = make_action(self, "&Export…", self._export, "Ctrl+E", "export")
        self.import_action = make_action(self, "&Import…", self._import, "Ctrl+I", "import")
        self.erase_action = make_action(self, "E&rase…", self._erase, "Ctrl+Shift+Del", "remove")
        make_action(self, "Re&fresh", self.refresh, "F5", "refresh")
        self.board = Board()
        self.table = LogTable()
        self.tabs = QTabWidget(documentMode=True)
        self.tabs.addTab(self.board, "&Charts")
        self.tabs.addTab(self.table, "&Log")
        self.empty = EmptyState("chart", "Reading the click log…")
        self._pages = QStackedWidget()
        self._pages.addWidget(self.empty)
        self._pages.addWidget(self.tabs)
        self._lay_out()

    def refresh(self) -> None:
        log, scope = self._context.clicks, self._scope()

        def read(_: Progress) -> tuple[clicks.Report, list[clicks.Row]]:
            log.flush(1.0)
            return clicks.report_clicks(scope), clicks.latest_rows(ROWS_SHOWN, scope)

        self._context.runner.start(
            read, lambda found: self._show(*found), failed=self._show_failure, key=self, lane=Lane.LONG
        )

    def open_dropped(self, paths: list[Path]) -> None:
        """Import colleagues' exports, and learn from them."""

        def pool(progress: Progress) -> str:
            from sidecite.engine.learning import learn_from_imported

            imported = clicks.import_clicks(paths, progress)
            return " ".join([imported.summary, *learn_from_imported(imported.collections, progress)])

        self._change(pool, Lane.LONG)

    def showEvent(self, event: QShowEvent) -> None:
        self.switches.load()
        self.refresh()

    def _filter(self, name: str, choices: Mapping[str, object]) -> QComboBox:
        box = QComboBox()
        box.setAccessibleName(name)
        for text, value in choices.items():
            box.addItem(text, value)
        box.currentIndexChanged.connect(lambda: self.refresh())
        return box

    def _lay_out(self) -> None:
        controls = QHBoxLayout()
        for box in (self.period, self.task, self.arm):
            controls.addWidget(box)
        controls.addStretch()
        for action in (self.export_action, self.import_action, self.erase_action):
            controls.addWidget(tool_button(action))
        column = QVBoxLayout(self)
        column.addLayout(controls)
        column.addWidget(self._pages, 1)
        column.addWidget(self.switches)

    def _scope(self) -> clicks.Scope:
        days, task = self.period.currentData(), self.task.currentData()
        since = date.today() - timedelta(days - 1) if days else None
        return clicks.Scope(since, None, Task(task) if task else None, self.arm.currentData() or None)

    def _show(self, report: clicks.Report, rows: list[clicks.Row]) -> None:
        self.switches.load()
        self.table.show_rows(rows)
        self.tabs.setTabText(
            1, f"&Log (newest {len(rows):,})" if len(rows) < report.overall.impressions else "&Log"
        )
        self.export_action.setEnabled(bool(rows))
        self._pages.setCurrentWidget(self.tabs if rows else self.empty)
        if rows:
            self.board.show_report(report)
        else:
            self._explain_emptiness()

    def _explain_emptiness(self) -> None:
        pool = ("Import colleagues' exports…", self._import)
        if self._scope() != clicks.Scope():
            self.empty.explain(
                "filter", "Nothing matches these filters", "", ("Show everything", self._clear_filters)
            )
        elif self.switches.logging.isChecked():
            text = "Look at some suggestions, and this page will show which algorithms serve you best."
            write = ("See suggestions", lambda: self._context.show_view.emit(View.WRITING))
            self.empty.explain("chart", "Nothing is logged yet", text, write, pool)
        else:
            text = "Suggestions work as before, but the choice of algorithm does not learn from you."
            self.empty.explain(
                "chart", "The click log is off", text, ("Switch it on", self.switches.logging.click), pool
            )

    def _show_failure(self, error: SideciteError) -> None:
        self.export_action.setEnabled(False)
        self.empty.explain("warning", "The click log cannot be read", str(error), ("Try again", self.refresh))
        self._pages.setCurrentWidget(self.empty)

    def _clear_filters(self) -> None:
        for box in (self.period, self.task, self.arm):
            box.setCurrentIndex(0)

    def _export(self) -> None:
        dialog = ExportDialog(self, self._scope())
        is_accepted, scope, with_items = dialog.exec(), dialog.scope(), dialog.with_items.isChecked()
        dialog.deleteLater()
        path = is_accepted and choose_save_file(
            self, "Export the click log", f"clicks-{date.today()}", FILE_TYPES
        )
        if not path:
            return

        def export(progress: Progress) -> str:
            count = clicks.export_clicks(path, scope=scope, with_items=with_items, progress=progress)
            return f"Exported {counted(count, 'impression')} to {path.name}."

        self._context.runner.start(export, self._context.status.emit, progress=self._report, lane=Lane.LONG)

    def _import(self) -> None:
        if paths := choose_files(self, "Import click logs", "Exported click logs (*.csv *.jsonl)"):
            self.open_dropped(paths)

    def _erase(self) -> None:
        log = self._context.clicks

        def erase(_: Progress) -> str:
            from sidecite.engine.learning import forget_clicks

            return forget_clicks(log)

        question = "Erase the whole click log, imported clicks included, and all that was learnt from it?"
        if ask(self, f"{question} This cannot be undone.", "Erase"):
            self._change(erase, Lane.WRITE)

    def _change(self, work: Callable[[Progress], str], lane: Lane) -> None:
        """Run something that changes the log, say how it went, and show the log as it then is."""

        def finish(signal: SignalInstance, outcome: object) -> None:
            signal.emit(" ".join([str(outcome), *job.warnings]))
            self.refresh()

        done, failed = partial(finish, self._context.status), partial(finish, self._context.error)
        job = self._context.runner.start(work, done, failed=failed, progress=self._report, lane=lane)

    def _report(self, stage: str, fraction: float | None) -> None:
        self._context.status.emit(f"{stage}…" if fraction is None else f"{stage}… {fraction:.0%}")
