"""What is asked before a build or a download. Nothing happens until the user accepts."""

from collections.abc import Collection, Sequence
from itertools import count
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QHBoxLayout,
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
    QRadioButton,
    QSpinBox,
    QVBoxLayout,
    QWidget,
)

from sidecite.desktop.shared import ElidedLabel, Label, Tone, choose_files, literal
from sidecite.engine import sources
from sidecite.engine.collection import check_name
from sidecite.engine.errors import InputError
from sidecite.engine.text import counted

RECORDS = "Records (*.txt *.csv *.tsv *.bib *.ris *.nbib *.xml *.mrc *.json *.jsonl *.gz)"


def free_name(wish: str, taken: Collection[str]) -> str:
    """A valid name like `wish` that no collection has."""
    stem = " ".join("".join(c if c.isalnum() else " " for c in wish[:60]).split()) or "My field"
    names = (f"{stem} {number}" if number > 1 else stem for number in count(1))
    return next(name for name in names if name.casefold() not in map(str.casefold, taken))


class NameDialog(QDialog):
    """Asks for a name that is valid and free. Subclasses ask for more, and may allow a name in use."""

    def __init__(self, parent: QWidget, title: str, verb: str, name: str, taken: Collection[str]) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self._taken = taken
        self.name_field = QLineEdit(name)
        self.name_field.textChanged.connect(self.review)
        self.remark = Label(wrap=True)
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.go = self.buttons.addButton(verb, QDialogButtonBox.ButtonRole.AcceptRole)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        self.form = QFormLayout()
        self.form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self.form.addRow("&Name", self.name_field)
        column = QVBoxLayout(self)
        column.addLayout(self.form, 1)
        column.addWidget(self.remark)
        column.addWidget(self.buttons)
        self.setMinimumWidth(self.fontMetrics().averageCharWidth() * 76)

    @property
    def name(self) -> str:
        return self.name_field.text().strip()

    def open(self) -> None:
        self.review()
        super().open()

    def review(self) -> None:
        try:
            remark, ready = self._check(), True
            if not self.name:
                raise InputError("Give the collection a name.")
            check_name(self.name)
        except InputError as error:
            remark, ready = str(error), False
        self.remark.setText(remark)
        self.remark.set_tone(Tone.WARNING if ready else Tone.MUTED)
        self.go.setEnabled(ready)

    def _check(self) -> str:
        """A warning or nothing, or an `InputError` for what is still wrong."""
        if self.name in self._taken:
            raise InputError("A collection has this name already.")
        return ""


class FilePicker(QWidget):
    def __init__(self, dialog: NameDialog, title: str, filters: str, absent: str, most: int | None) -> None:
        super().__init__()
        self.paths: list[Path] = []
        self._label = ElidedLabel(absent, Tone.MUTED)
        button = QPushButton("Choose…", autoDefault=False)
        button.setAccessibleName(title)
        button.clicked.connect(lambda: self.pick(choose_files(self, title, filters)[:most]))
        button.clicked.connect(dialog.review)
        self.setFocusProxy(button)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(self._label, 1)
        row.addWidget(button)

    def pick(self, paths: Sequence[Path]) -> None:
        if paths:
            self.paths = list(paths)
            self._label.setText(", ".join(path.name for path in paths))
            self._label.set_tone(Tone.NORMAL)

    @property
    def path(self) -> Path | None:
        return next(iter(self.paths), None)


class BuildDialog(NameDialog):
    def __init__(self, parent: QWidget, files: Sequence[Path], taken: Collection[str]) -> None:
        name = free_name(files[0].name.partition(".")[0] if files else "", taken)
        super().__init__(parent, "Build a collection from files", "Build", name, taken)
        self.files = FilePicker(self, "Choose the records", RECORDS, "None chosen", None)
        self.files.pick(files)
        skos = "Vocabularies (*.ttl *.rdf *.nt *.xml *.tsv *.csv *.gz)"
        self.vocabulary = FilePicker(self, "Choose a vocabulary", skos, "The records’ own subjects", 1)
        vectors = "Word vectors (*.vec *.bin *.txt *.gz)"
        self.word_vectors = FilePicker(self, "Choose word vectors", vectors, "Trained on the records", 1)
        hint = (
            "Exports from Web of Science, Scopus, PubMed or OpenAlex, catalogue records or bibliographies, "
            "in any mix. Missing citations can be suggested only if they include cited references."
        )
        self.form.addRow("&Records", self.files)
        self.form.addRow("", Label(hint, Tone.MUTED, wrap=True))
        self.form.addRow("&Vocabulary", self.vocabulary)
        self.form.addRow("&Word vectors", self.word_vectors)

    def _check(self) -> str:
        self.go.setText("Replace" if self.name in self._taken else "Build")
        if not self.files.paths:
            raise InputError("Choose one or more files of records.")
        return "This replaces the collection of that name." if self.name in self._taken else ""


class GrowDialog(NameDialog):
    """Shows what will be sent and what it may cost. `start` is the library or topic to begin with, if any."""

    def __init__(
        self, parent: QWidget, name: str, start: sources.Origin | None, taken: Collection[str], key: str
    ) -> None:
        super().__init__(parent, "Grow a collection from OpenAlex", "Send and build", name, taken)
        self._library = start if start and start.entries else None
        self.from_library = QRadioButton(literal(self._describe_library()))
        self.from_library.setEnabled(bool(self._library))
        self.from_topic = QRadioButton("A &topic")
        (self.from_library if self._library else self.from_topic).setChecked(True)
        self.topic = QLineEdit(start.topic if start else "", placeholderText="glacial erosion")
        self.topic.setAccessibleName("Topic")
        self.topic.textEdited.connect(lambda: self.from_topic.setChecked(True))
        self.requests = QSpinBox(minimum=sources.FEWEST_REQUESTS, maximum=sources.MOST_REQUESTS)
        self.requests.setSingleStep(20)
        self.requests.setSuffix(" requests")
        self.requests.setValue(start.requests if start else sources.REQUESTS)
        self.key = QLineEdit(key, echoMode=QLineEdit.EchoMode.Password)
        self.key.setPlaceholderText("Optional; kept only until Sidecite closes")
        self.what, self.cost = Label(wrap=True), Label(wrap=True)
        self.items = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.items.setAccessibleName("What may be sent")
        self.items.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self._lay_out()
        for changed in (
            self.from_topic.toggled,
            self.topic.textChanged,
            self.requests.valueChanged,
            self.key.textChanged,
        ):
            changed.connect(self.review)

    @property
    def origin(self) -> sources.Origin:
        if self._library and self.from_library.isChecked():
            return replace(self._library, requests=self.requests.value())
        return sources.Origin.of_topic(self.topic.text(), self.requests.value())

    def _describe_library(self) -> str:
        if not self._library:
            return "Your library (open one in the Writing view first)"
        name = Path(self._library.bibliography).name or "Your library"
        return f"{name} ({counted(len(self._library.entries), 'reference')})"

    def _lay_out(self) -> None:
        topic = QHBoxLayout()
        topic.addWidget(self.from_topic)
        topic.addWidget(self.topic, 1)
        self.form.addRow("Start from", self.from_library)
        self.form.addRow("", topic)
        self.form.addRow("At &most", self.requests)
        self.form.addRow("OpenAlex &key", self.key)
        for widget in (Label("What will be sent", bold=True), self.what, self.items, self.cost):
            self.form.addRow(widget)

    def _check(self) -> str:
        for widget in (self.what, self.cost, self.items):
            widget.clear()
        what, cost, items = sources.disclose(self.origin, keyed=bool(self.key.text().strip()))
        self.what.setText(what)
        self.cost.setText(cost)
        self.items.setPlainText("\n".join(items))
        return "The works will be added to the collection of that name." if self.name in self._taken else ""
