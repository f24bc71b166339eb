"""One open batch: the panes, and what each command does to the session behind them."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QGuiApplication, QKeySequence, QShortcut
from PySide6.QtWidgets import QSplitter, QVBoxLayout, QWidget

from sidecite.desktop.labelling.candidates import KEYS, CandidatesPane
from sidecite.desktop.labelling.details import DetailsPane
from sidecite.desktop.labelling.dialogs import choose_tag
from sidecite.desktop.labelling.queue import QueuePane
from sidecite.desktop.labelling.record import RecordPane
from sidecite.desktop.labelling.rows import RowList
from sidecite.desktop.shared import Context, ElidedLabel, Tone
from sidecite.engine.errors import SideciteError
from sidecite.engine.labelling import Session, State, clipboard_text
from sidecite.engine.records import Concept, Suggestion

_LEGEND = "1–0 accept   Alt+1–0 reject   / search   Enter finish   S skip   U undo   ? all keys"


class Workbench(QSplitter):
    completed = Signal()  # every record is finished

    def __init__(self, context: Context, session: Session) -> None:
        super().__init__(childrenCollapsible=False)
        self._context = context
        self.session = session
        self.queue = QueuePane(context, session)
        self.record = RecordPane(session)
        self.candidates = CandidatesPane(context, session)
        self.details = DetailsPane(session.terms)
        self._lay_out()
        self._connect()
        self.refresh()

    def _lay_out(self) -> None:
        middle = QWidget()
        column = QVBoxLayout(middle)
        column.addWidget(self.record)
        column.addWidget(self.candidates, 1)
        column.addWidget(ElidedLabel(_LEGEND, Tone.MUTED))
        for number, (pane, share) in enumerate(((self.queue, 22), (middle, 51), (self.details, 27))):
            self.addWidget(pane)
            self.setStretchFactor(number, share)
        self.setCollapsible(0, True)
        self.setCollapsible(2, True)
        self.setSizes([220, 510, 270])
        self.setFocusProxy(self.candidates.list)

    def _connect(self) -> None:
        self.queue.chosen.connect(self.go_to)
        self.record.edited.connect(self.save_text)
        self.record.title.left.connect(self.back)
        self.record.summary.left.connect(self.back)
        self.candidates.advised.connect(lambda advice: self.details.show_similar(advice.similar))
        self.candidates.search.returnPressed.connect(self.add_highlighted)
        for rows in (self.candidates.list, self.record.labels):
            rows.highlighted.connect(partial(self._describe, rows))
        self.candidates.list.doubleClicked.connect(self.add_highlighted)
        self.details.relatives.doubleClicked.connect(self.browse)
        for key in KEYS:
            # A key that is held must not go on to the newcomer that gets its number.
            QShortcut(QKeySequence(key), self, partial(self.accept, key)).setAutoRepeat(False)
            QShortcut(QKeySequence(f"Alt+{key}"), self, partial(self.reject, key)).setAutoRepeat(False)

    def stop(self) -> None:
        self.save_text()
        self.queue.stop()
        self.candidates.stop()
        self.session.close()

    def save_text(self) -> None:
        self._do(lambda: None)

    def refresh(self, *, keep_keys: bool = False) -> None:
        self.queue.refresh()
        self.record.refresh()
        if not keep_keys:
            self.details.show_concept(None)
            self.details.show_similar([])
        self.candidates.ask(keep_keys=keep_keys)

    def accept(self, key: str) -> None:
        if (offer := self.candidates.offered.get(key)) and not self.candidates.search.text():
            self._take(offer)

    def reject(self, key: str) -> None:
        if (offer := self.candidates.offered.get(key)) and not self.candidates.search.text():
            self._do(partial(self.session.reject, offer.id), keep_keys=True)

    def add_highlighted(self) -> None:
        if concept := self._highlighted():
            if not self.candidates.search.text() and (offer := self.candidates.suggestion(concept.id)):
                self._take(offer)
            else:
                self._do(partial(self.session.add, concept.id))
            self.back()

    def drop_highlighted(self) -> None:
        """Remove a label or reject a suggestion, according to which list has the focus."""
        labels = self.record.labels
        if labels.hasFocus() and labels.current >= 0:
            self._do(partial(self.session.remove, self.record.assigned[labels.current]))
        elif (concept := self._highlighted()) and self.candidates.suggestion(concept.id):
            self._do(partial(self.session.reject, concept.id), keep_keys=True)

    def block(self) -> None:
        terms = self.session.terms
        if (concept := self._highlighted()) and concept.id not in terms.settings.blocked:
            terms.settings.blocked.append(concept.id)
            self._context.save(terms.settings)
            self._context.status.emit(
                f"Blocked “{terms.label(concept)}”. The vocabulary's settings can lift that."
            )
            self.refresh(keep_keys=True)

    def set_tag(self) -> None:
        if (concept := self._highlighted()) and choose_tag(self, self.session.terms, concept):
            self._context.save(self.session.terms.settings)

    def follow_hint(self) -> None:
        if self.record.remedy:
            self._do(partial(self.session.follow, self.record.remedy))

    def mark(self, state: State) -> None:
        session, then = self.session, self.queue.next_to_do()
        self._do(partial(session.mark, state, session.position if then is None else then))
        self.back()
        if session.count(State.FINISHED) == len(session.items):
            self.completed.emit()
        elif then is None:
            self._context.status.emit("No other record in this list is waiting.")

    def step(self, by: int) -> None:
        if (position := self.queue.neighbour(by)) is not None:
            self.go_to(position)

    def go_to(self, position: int) -> None:
        self._do(partial(self.session.go_to, position))
        self.back()

    def undo(self) -> None:
        def take_back() -> None:
            if not self.session.undo():
                self._context.status.emit("There is nothing to undo.")

        self._do(take_back)

    def copy(self, *, as_marc: bool) -> None:
        text = clipboard_text(self.session, as_marc=as_marc)
        if text:
            QGuiApplication.clipboard().setText(text)
        self._context.status.emit("Copied the labels." if text else "This record has no labels to copy.")

    def paste_summary(self) -> None:
        if text := QGuiApplication.clipboard().text().strip():
            summary = self.record.summary
            summary.appendPlainText(text)
            summary.document().setModified(True)
            self.save_text()

    def browse(self) -> None:
        """Go to the highlighted concept's relatives, and from there on to theirs."""
        concept = self._highlighted()
        if concept:
            self.details.show_concept(concept, self.candidates.suggestion(concept.id))
            self.details.relatives.setFocus()

    def back(self) -> None:
        """Leave any text field for the suggestions."""
        self.candidates.search.clear()
        self.candidates.list.setFocus(Qt.FocusReason.ShortcutFocusReason)

    def _take(self, offer: Suggestion) -> None:
        add = partial(self.session.add, offer.id, offer.score, calibrated=bool(offer.strength))
        self._do(add, keep_keys=True)

    def _highlighted(self) -> Concept | None:
        lists = (self.record.labels, self.details.relatives)
        return next((rows for rows in lists if rows.hasFocus()), self.candidates.list).concept

    def _describe(self, rows: RowList) -> None:
        is_followed = rows.hasFocus() or (rows is self.candidates.list and not self.record.labels.hasFocus())
        if is_followed and not self.details.relatives.hasFocus():
            concept = rows.concept
            self.details.show_concept(concept, self.candidates.suggestion(concept.id) if concept else None)

    def _do(self, decide: Callable[[], object], *, keep_keys: bool = False) -> None:
        """Store pending text and one decision. If the store refuses, the screen shows what it does hold."""
        before = self.session.position, self.session.decision
        try:
            keep_keys &= not self.record.save_text()
            decide()
        except SideciteError as error:
            self._context.error.emit(f"That was not saved. {error}")
        if before != (self.session.position, self.session.decision):
            self.refresh(keep_keys=keep_keys)
