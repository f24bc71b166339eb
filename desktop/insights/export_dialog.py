"""Asks what an export should hold."""

from dataclasses import replace
from datetime import date

from PySide6.QtCore import QDate
from PySide6.QtWidgets import QCheckBox, QDateEdit, QDialog, QDialogButtonBox, QFormLayout, QWidget

from sidecite.desktop.shared import Label, Tone
from sidecite.engine.clicks import Scope


class ExportDialog(QDialog):
    """Starts from the scope that is on screen."""

    def __init__(self, parent: QWidget, scope: Scope) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export the click log")
        self._scope = scope
        self.all_days = QCheckBox("&All days")
        self.since = _day_picker(scope.since or date.today().replace(day=1))
        self.until = _day_picker(date.today())
        self.until.setMinimumDate(self.since.date())
        self.since.dateChanged.connect(self.until.setMinimumDate)
        for picker in (self.since, self.until):
            self.all_days.toggled.connect(picker.setDisabled)
        self.all_days.setChecked(scope.since is None)
        self.with_items = QCheckBox("&Include what was suggested")
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        buttons.addButton("&Export…", QDialogButtonBox.ButtonRole.AcceptRole)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        form = QFormLayout(self)
        form.setSizeConstraint(QFormLayout.SizeConstraint.SetFixedSize)
        form.addRow(Label(_contents(scope), wrap=True))
        form.addRow(self.all_days)
        form.addRow("&From", self.since)
        form.addRow("&To", self.until)
        form.addRow(self.with_items)
        form.addRow(Label("Suggested titles and labels can give away a draft's topic.", Tone.MUTED))
        form.addRow(buttons)

    def scope(self) -> Scope:
        if self.all_days.isChecked():
            return replace(self._scope, since=None)
        since, until = (date(*picker.date().getDate()) for picker in (self.since, self.until))
        return replace(self._scope, since=since, until=until)


def _contents(scope: Scope) -> str:
    limits = [f"the {value} {name}" for name, value in (("task", scope.task), ("arm", scope.arm)) if value]
    only = f" It covers only {' and '.join(limits)}." if limits else ""
    return (
        f"The file holds times, collection names, algorithms, ranks and actions, and none of your text.{only}"
    )


def _day_picker(day: date) -> QDateEdit:
    picker = QDateEdit(QDate(day.year, day.month, day.day))
    picker.setCalendarPopup(True)
    picker.setDisplayFormat("yyyy-MM-dd")
    return picker
