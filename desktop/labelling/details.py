"""What helps to decide: the highlighted concept's place in the vocabulary, and similar labelled records."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPlainTextEdit, QVBoxLayout, QWidget

from sidecite.desktop.labelling.rows import Row, RowList
from sidecite.desktop.shared import Label, Tone, named
from sidecite.engine.labelling import Terms
from sidecite.engine.records import Concept, Suggestion, Work


class DetailsPane(QWidget):
    def __init__(self, terms: Terms) -> None:
        super().__init__()
        self._terms = terms
        self.name = Label(wrap=True, bold=True)
        self.about = named(QPlainTextEdit(readOnly=True), "About this concept")
        self.about.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.relatives = RowList("Broader, narrower and related concepts")
        self.similar = RowList("Similar labelled records", 2)
        self.similar.empty_text = "No labelled record is like this one."
        self.similar.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        column = QVBoxLayout(self)
        column.addWidget(self.name)
        column.addWidget(self.about, 3)
        column.addWidget(self.relatives, 3)
        column.addWidget(Label("Similar labelled records", Tone.MUTED))
        column.addWidget(self.similar, 4)
        self.show_concept(None)

    def show_concept(self, concept: Concept | None, suggestion: Suggestion | None = None) -> None:
        self.name.setText(self._terms.label(concept) if concept else "No concept is highlighted")
        self.about.setPlainText("\n\n".join(self._paragraphs(concept, suggestion)) if concept else "")
        self.relatives.empty_text = "It has no broader, narrower or related concepts." if concept else ""
        self.relatives.show_rows(self._relatives(concept) if concept else [])

    def show_similar(self, works: Sequence[Work]) -> None:
        terms = self._terms
        labels = (filter(None, map(terms.vocabulary.find, work.subjects)) for work in works)
        self.similar.show_rows(
            [
                Row(work.name, "; ".join(map(terms.label, own)))
                for work, own in zip(works, labels, strict=True)
            ]
        )

    def _paragraphs(self, concept: Concept, suggestion: Suggestion | None) -> list[str]:
        language, label = self._terms.language, self._terms.label(concept)
        notes = concept.notes
        others = [text for text in concept.labels.values() if text != label]
        others += concept.alternatives.get(language) or concept.alternatives.get("", ())
        paragraphs = (
            notes.get(language) or next(iter(notes.values()), ""),
            f"Also: {'; '.join(others)}" if others else "",
            "\n".join(suggestion.reasons) if suggestion else "",
            "  ".join(part for part in (concept.notation, concept.id) if part and part != label),
        )
        return list(filter(None, paragraphs))

    def _relatives(self, concept: Concept) -> list[Row]:
        terms = self._terms
        groups = {
            "use instead": terms.current(concept.replaced_by),
            "broader": terms.current(concept.broader),
            "narrower": terms.vocabulary.narrower(concept),
            "related": terms.current(concept.related),
        }
        return [
            Row(terms.label(relative), note=relation, concept=relative)
            for relation, relatives in groups.items()
            for relative in sorted(relatives, key=terms.label)
        ]
