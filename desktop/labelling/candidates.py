"""What could be added to the record: numbered suggestions or, while the indexer types, search results."""

from collections.abc import Sequence
from typing import cast

from msgspec.structs import replace
from PySide6.QtCore import QCoreApplication, QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QVBoxLayout, QWidget

from sidecite.desktop.labelling.rows import Row, RowList
from sidecite.desktop.shared import Context, Impressions, Tone, icon
from sidecite.engine.errors import SideciteError
from sidecite.engine.labelling import Advice, Session
from sidecite.engine.records import Suggestion
from sidecite.engine.vocabulary import Hit

KEYS = "1234567890"
_POOL = 30  # how far a suggestion may fall and still get a new confidence
_MOST_WORDS = 12
_TONES = {"strong": Tone.GOOD, "fair": Tone.NORMAL}
_ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
_ARROWS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


def assign_keys(ranked: Sequence[Suggestion], held: dict[str, Suggestion]) -> dict[str, Suggestion]:
    """Suggestions by key, best first. One that holds a key keeps it, and the best newcomers get the rest.

    An indexer can then read the list once and type "1 3 4", although each key re-ranks it.
    """
    keys = {suggestion.id: key for key, suggestion in held.items()}
    free = [key for key in KEYS if key not in held]
    floor = min((suggestion.score for suggestion in ranked), default=0.0)
    ids = {suggestion.id for suggestion in ranked}
    fallen = (replace(old, score=floor, strength="") for old in held.values() if old.id not in ids)
    return {
        keys.get(suggestion.id) or free.pop(0): suggestion
        for suggestion in (*ranked, *fallen)
        if suggestion.id in keys or free
    }


class _SearchField(QLineEdit):
    """Steers the list below it, so that the hands stay where they are."""

    def __init__(self, results: RowList) -> None:
        super().__init__(placeholderText="Search the vocabulary (/)", clearButtonEnabled=True)
        self.setAccessibleName("Search the vocabulary")
        self.addAction(icon("search", Tone.MUTED), QLineEdit.ActionPosition.LeadingPosition)
        self._results = results

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and cast(QKeyEvent, event).key() in _ENTER:
            event.accept()  # Enter adds the result here, and does not finish the record.
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _ARROWS:
            QCoreApplication.sendEvent(self._results, event)
        else:
            super().keyPressEvent(event)


class CandidatesPane(QWidget):
    advised = Signal(object)  # an Advice

    def __init__(self, context: Context, session: Session) -> None:
        super().__init__()
        self._context = context
        self._session = session
        self._note = ""
        self.offered: dict[str, Suggestion] = {}
        self.list = RowList("Suggestions and search results", 2, always_marked=True)
        self.search = _SearchField(self.list)
        self.search.textChanged.connect(lambda: self._show(0))
        self._impressions = Impressions(self.list.viewport(), self.list.area_of)
        self._impressions.seen.connect(self._seen)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(self.search)
        column.addWidget(self.list)

    def suggestion(self, concept_id: str) -> Suggestion | None:
        return next((offer for offer in self.offered.values() if offer.id == concept_id), None)

    def ask(self, *, keep_keys: bool) -> None:
        """Re-rank. What has been dealt with leaves the list at once, so no key can act on it twice."""
        session, position = self._session, self._session.position
        gone = {*session.decision.rejected, *session.terms.settings.blocked}
        gone |= {added.id for added in session.decision.added}
        self.offered = {k: s for k, s in self.offered.items() if keep_keys and s.id not in gone}
        self._note = ""
        self._show(self.list.current if keep_keys else 0)
        self._context.runner.start(
            lambda _: session.advise(position, _POOL), self._answered, failed=self._failed, key=self
        )

    def stop(self) -> None:
        self._context.runner.drop(self)

    def _answered(self, advice: Advice) -> None:
        self.offered = assign_keys(advice.answer.suggestions, self.offered)
        self._note = (
            f"{advice.answer.note or 'There is nothing to suggest.'} Press / to search the vocabulary."
        )
        shown = replace(advice.answer, suggestions=tuple(self.offered.values()))
        self._session.feedback.offered(self._session.item.key, shown)
        self._show(self.list.current)
        self.advised.emit(advice)

    def _failed(self, error: SideciteError) -> None:
        self.offered, self._note = {}, str(error)
        self._show(0)

    def _show(self, current: int) -> None:
        text = self.search.text().strip()
        if text:
            self.list.empty_text = "No label or notation has words that begin like this."
            rows = self._found_rows(text.split()[:_MOST_WORDS])
        else:
            self.list.empty_text = self._note
            rows = [self._offered_row(key, suggestion) for key, suggestion in self.offered.items()]
        self.list.show_rows(rows, current)
        self._impressions.watch(0 if text else len(rows))

    def _offered_row(self, key: str, suggestion: Suggestion) -> Row:
        chance = f"{suggestion.score:.0%}" if suggestion.score >= 0.01 else "<1%"
        note = chance if suggestion.strength else ""  # Without a strength, the score is no probability.
        tone = _TONES.get(suggestion.strength, Tone.MUTED)
        concept = self._session.terms.vocabulary.get(suggestion.id)
        return Row(suggestion.name, "  ·  ".join(suggestion.reasons), note, tone, key, concept=concept)

    def _found_rows(self, words: list[str]) -> list[Row]:
        """An unknown word is no dead end: words are left out, last first, until a label has them all."""
        terms = self._session.terms
        for count in range(len(words), 0, -1):
            text = " ".join(words[:count])
            if hits := terms.vocabulary.search(text, terms.language):
                rows = list(map(self._found_row, hits))
                partial = (row._replace(note=f"only “{text}”", tone=Tone.WARNING) for row in rows)
                return rows if count == len(words) else list(partial)
        return []

    def _found_row(self, hit: Hit) -> Row:
        terms, concept = self._session.terms, hit.concept
        label = terms.label(concept)
        details = [f"Found as “{hit.matched}”"] if hit.matched not in (label, concept.notation) else []
        if broader := terms.vocabulary.known(concept.broader):
            details.append("Under " + "; ".join(map(terms.label, broader)))
        note = "blocked" if concept.id in terms.settings.blocked else concept.notation
        return Row(label, "  ·  ".join(details) or concept.id, note, icon="tag", concept=concept)

    def _seen(self, row: int) -> None:
        self._session.feedback.seen(self._session.item.key, list(self.offered.values())[row].id)
