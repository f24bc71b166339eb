"""A vocabulary's settings: label language, MARC fields and the blocklist."""

from PySide6.QtCore import QLocale, Qt
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QInputDialog,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QWidget,
)

from sidecite.desktop.shared import Label, Tone
from sidecite.engine.errors import InputError
from sidecite.engine.labelling import HEADING_TAGS, PRESETS, Scheme, Terms, check_scheme
from sidecite.engine.records import Concept

_INDICATORS = {"0": "0: LCSH", "2": "2: MeSH", "4": "4: source not specified", "7": "7: source named in $2"}
_PROVENANCE = {
    "1": "1: partly machine-generated",
    "2": "2: not machine-generated",
    "0": "0: fully machine-generated",
}


def _choice(options: dict[str, str], current: str) -> QComboBox:
    box = QComboBox()
    for value, text in (options | {current: options.get(current, current)}).items():
        box.addItem(text, value)
    box.setCurrentIndex(box.findData(current))
    return box


class VocabularyDialog(QDialog):
    """Changes `terms.settings` when it is accepted."""

    def __init__(self, parent: QWidget, terms: Terms) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"Vocabulary: {terms.name}")
        self._terms = terms
        settings, scheme = terms.settings, terms.settings.scheme(terms.name)
        codes = (*terms.vocabulary.languages, terms.language)
        languages = {
            code: QLocale.languageToString(QLocale.codeToLanguage(code)) if code else "Any" for code in codes
        }
        self.language = _choice(languages, terms.language)
        self.preset = QComboBox(placeholderText="Fill in the fields below")
        self.preset.addItems([preset.name for preset in PRESETS])
        self.preset.currentIndexChanged.connect(lambda number: self._show(PRESETS[number].scheme))
        self.tag = QLineEdit(maxLength=3)
        self.indicator = _choice(_INDICATORS, scheme.indicator)
        self.source = QLineEdit(placeholderText="Used with second indicator 7")
        self.agency = QLineEdit(settings.agency, placeholderText="Your MARC organisation code")
        self.provenance = _choice(_PROVENANCE, settings.accepted_indicator)
        self.blocked = QListWidget()
        for concept in terms.vocabulary.known(settings.blocked):
            item = QListWidgetItem(terms.label(concept), self.blocked)
            item.setData(Qt.ItemDataRole.UserRole, concept.id)
            item.setCheckState(Qt.CheckState.Checked)
        self.problem = Label(tone=Tone.DANGER, wrap=True)
        self._show(scheme)
        self._lay_out()

    def _lay_out(self) -> None:
        buttons = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel
        )
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        form = QFormLayout(self)
        form.addRow("Label &language", self.language)
        form.addRow(Label("New MARC headings", bold=True))
        form.addRow("&Preset", self.preset)
        form.addRow("&Tag", self.tag)
        form.addRow("Second &indicator", self.indicator)
        form.addRow("&Source code ($2)", self.source)
        form.addRow("&Agency (883 $q)", self.agency)
        form.addRow("A&ccepted suggestion (883)", self.provenance)
        form.addRow(Label("Never suggested", bold=True))
        form.addRow(
            Label("Press B on a suggestion to block it. Untick it here to lift the block.", Tone.MUTED)
        )
        form.addRow(self.blocked)
        form.addRow(self.problem)
        form.addRow(buttons)
        self.blocked.setAccessibleName("Blocked concepts")

    def _show(self, scheme: Scheme) -> None:
        self.tag.setText(scheme.tag)
        self.indicator.setCurrentIndex(self.indicator.findData(scheme.indicator))
        self.source.setText(scheme.source)

    def accept(self) -> None:
        try:
            scheme = check_scheme(
                Scheme(self.tag.text(), self.indicator.currentData(), self.source.text().strip())
            )
        except InputError as error:
            self.problem.setText(str(error))
            return
        settings, name = self._terms.settings, self._terms.name
        items = map(self.blocked.item, range(self.blocked.count()))
        lifted = {
            i.data(Qt.ItemDataRole.UserRole) for i in items if i.checkState() is not Qt.CheckState.Checked
        }
        settings.blocked = [concept_id for concept_id in settings.blocked if concept_id not in lifted]
        settings.schemes[name] = scheme
        settings.languages[name] = self.language.currentData()
        settings.agency = self.agency.text().strip()
        settings.accepted_indicator = self.provenance.currentData()
        super().accept()


def choose_tag(parent: QWidget, terms: Terms, concept: Concept) -> bool:
    """Ask which field a concept belongs in, such as 651 for a place. True if the settings have changed."""
    tags = list(HEADING_TAGS)
    now = terms.settings.scheme_of(concept.id).tag
    choice, chosen = QInputDialog.getItem(
        parent,
        terms.label(concept),
        "From now on, write this concept in MARC field:",
        [f"{tag} ({kind})" for tag, kind in HEADING_TAGS.items()],
        tags.index(now) if now in tags else 0,
        False,
    )
    if chosen:
        terms.settings.tags[concept.id] = choice[:3]
    return chosen
