"""Questions and file choosers."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QMessageBox,
    QPlainTextEdit,
    QVBoxLayout,
    QWidget,
)

from sidecite.desktop.shared.widgets import literal, named


class Dialog(QDialog):
    """A column of widgets above a Close button and, if it is named, a button that accepts."""

    def __init__(self, parent: QWidget, title: str, *widgets: QWidget, accept: str = "") -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        if accept:
            buttons.addButton(accept, QDialogButtonBox.ButtonRole.AcceptRole).setDefault(True)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        layout = QVBoxLayout(self)
        for widget in (*widgets, buttons):
            layout.addWidget(widget)


def ask(parent: QWidget, question: str, *answers: str) -> str | None:
    """The answer that the user picked, or None for Cancel."""
    box = QMessageBox(QMessageBox.Icon.Question, "Sidecite", question, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    buttons = [box.addButton(literal(answer), QMessageBox.ButtonRole.AcceptRole) for answer in answers]
    box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Cancel))
    box.exec()
    box.deleteLater()
    return next((a for a, b in zip(answers, buttons, strict=True) if b is box.clickedButton()), None)


def show_text(parent: QWidget, title: str, text: str) -> None:
    """A text of any length that the user can scroll through and copy."""
    dialog = Dialog(parent, title, named(QPlainTextEdit(text, readOnly=True), title))
    dialog.resize(640, 380)
    dialog.show()


def choose_file(parent: QWidget, title: str, filters: str, folder: Path | None = None) -> Path | None:
    name, _ = QFileDialog.getOpenFileName(parent, title, str(folder or ""), f"{filters};;All files (*)")
    return Path(name) if name else None


def choose_files(parent: QWidget, title: str, filters: str) -> list[Path]:
    names, _ = QFileDialog.getOpenFileNames(parent, title, "", f"{filters};;All files (*)")
    return [Path(name) for name in names]


def choose_save_file(
    parent: QWidget, title: str, suggested: str, filters: str, *, adding: bool = False
) -> Path | None:
    """Where to save. Filters look like "CSV (*.csv)"; a name typed without a suffix gets the chosen one."""
    dialog = QFileDialog(parent, title, suggested, filters, acceptMode=QFileDialog.AcceptMode.AcceptSave)
    dialog.setOption(QFileDialog.Option.DontConfirmOverwrite, adding)

    def follow(chosen: str) -> None:
        dialog.setDefaultSuffix(chosen.rpartition("*.")[2].rstrip(")"))

    follow(dialog.selectedNameFilter())
    dialog.filterSelected.connect(follow)
    accepted = dialog.exec()
    dialog.deleteLater()
    return Path(dialog.selectedFiles()[0]) if accepted else None
