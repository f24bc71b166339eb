"""The one long job that the view runs at a time: its progress, its Cancel button and its outcome."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QProgressBar, QWidget

from sidecite.desktop import holdings
from sidecite.desktop.shared import (
    Banner,
    Context,
    ElidedLabel,
    Job,
    Lane,
    Tone,
    make_action,
    show_text,
    tool_button,
)
from sidecite.desktop.shared.widgets import Button
from sidecite.engine.collection import Summary
from sidecite.engine.errors import CancelledError, InputError, SideciteError
from sidecite.engine.progress import Progress
from sidecite.engine.sources import run_apart
from sidecite.engine.text import counted

T = TypeVar("T")

STEPS = 1000


class Activity(QWidget):
    changed = Signal()
    ended = Signal(str)  # the name of the collection that it worked on

    def __init__(self, view: QWidget, context: Context, banner: Banner) -> None:
        super().__init__()
        self._context = context
        self._banner = banner
        self._job: Job | None = None
        self._name = ""
        self.stage = ElidedLabel()
        self.bar = QProgressBar(textVisible=False)
        self.bar.setAccessibleName("Progress")
        self.cancel_action = make_action(view, "&Cancel", self._cancel, "Esc", "close")
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(self.stage, 2)
        row.addWidget(self.bar, 1)
        row.addWidget(tool_button(self.cancel_action))
        self._set_job(None)

    @property
    def busy(self) -> bool:
        return self._job is not None

    def build(self, name: str, work: Callable[[Progress], Summary], *remedies: Button) -> None:
        """Make a collection in another process. `remedies` are offered if it stops, but not for bad input."""

        def built(summary: Summary) -> None:
            self._name = summary.name
            self._end(holdings.announcement(summary), Tone.GOOD)
            self._context.collections_changed.emit()

        self._start(name, partial(run_apart, work), built, *remedies)

    def run(self, name: str, work: Callable[[Progress], object], done: str) -> None:
        self._start(name, work, lambda _: self._end(done, Tone.GOOD))

    def _start(
        self, name: str, work: Callable[[Progress], T], done: Callable[[T], None], *remedies: Button
    ) -> None:
        def failed(error: SideciteError) -> None:
            tone = Tone.ACCENT if isinstance(error, CancelledError) else Tone.DANGER
            self._end(str(error), tone, *(() if isinstance(error, InputError) else remedies))

        self._name = name
        self._banner.hide()
        self._report("Starting", None)
        runner = self._context.runner
        self._set_job(runner.start(work, done, failed=failed, progress=self._report, lane=Lane.LONG))

    def _report(self, stage: str, fraction: float | None) -> None:
        self.stage.setText(f"{self._name}: {stage}…")
        self.bar.setMaximum(0 if fraction is None else STEPS)
        self.bar.setValue(round(STEPS * (fraction or 0)))

    def _cancel(self) -> None:
        if self._job:
            self._job.cancel()
            self._report("Cancelling", None)

    def _end(self, message: str, tone: Tone, *buttons: Button) -> None:
        if warnings := self._job.warnings if self._job else []:
            message, tone = f"{message} {warnings[0]}", Tone.WARNING if tone is Tone.GOOD else tone
        if len(warnings) > 1:
            show_all = partial(show_text, self.window(), "Warnings", "\n".join(warnings))
            buttons += ((f"Show {counted(len(warnings), 'warning')}", show_all),)
        self._banner.tell(message, *buttons, tone=tone)
        if not self._banner.isVisible():  # The user has moved on to another view.
            (self._context.error if tone is Tone.DANGER else self._context.status).emit(message)
        self._set_job(None)
        self.ended.emit(self._name)

    def _set_job(self, job: Job | None) -> None:
        self._job = job
        self.cancel_action.setEnabled(self.busy)
        self.setVisible(self.busy)
        self.changed.emit()
