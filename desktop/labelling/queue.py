"""The list of a batch's records, with its progress, filter and order."""

from itertools import chain

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QProgressBar, QVBoxLayout, QWidget

from sidecite.desktop.labelling.rows import Row, RowList
from sidecite.desktop.shared import Context, ElidedLabel, Lane, Tone, named
from sidecite.engine.labelling import Session, State
from sidecite.engine.progress import Progress

_FILTERS = {"All": None, "Open": State.OPEN, "Skipped": State.SKIPPED, "Finished": State.FINISHED}
_MARKS = {
    State.OPEN: ("document", Tone.MUTED),
    State.SKIPPED: ("skip", Tone.WARNING),
    State.FINISHED: ("check", Tone.GOOD),
}


class QueuePane(QWidget):
    chosen = Signal(int)  # a position in the session

    def __init__(self, context: Context, session: Session) -> None:
        super().__init__()
        self._context = context
        self._session = session
        self._order: list[int] = []
        self._certainties: list[float] = []
        self._place: tuple[int, State] | None = None
        self.filter = named(QComboBox(), "Which records to show")
        self.filter.addItems(list(_FILTERS))
        self.filter.currentIndexChanged.connect(lambda: self._restart())
        self.sorting = named(QComboBox(), "Order of the records")
        self.sorting.addItems(["File order", "Least certain"])
        self.sorting.currentIndexChanged.connect(self._sort)
        self.records = RowList("Records", always_marked=True)
        for widget in (self.filter, self.sorting, self.records):  # Each has keys that work from anywhere.
            widget.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.records.pressed.connect(lambda index: self.chosen.emit(self._order[index.row()]))
        self.progress = ElidedLabel(tone=Tone.MUTED)
        self._bar = named(QProgressBar(maximum=len(session.items), textVisible=False), "Progress")
        self._bar.setFixedHeight(6)
        self._lay_out()
        self._arrange()

    def _lay_out(self) -> None:
        choices = QHBoxLayout()
        choices.addWidget(self.filter)
        choices.addWidget(self.sorting, 1)
        column = QVBoxLayout(self)
        column.addLayout(choices)
        for widget in (self.records, self._bar, self.progress):
            column.addWidget(widget)

    def refresh(self) -> None:
        """Follow the session to its present record."""
        session = self._session
        place = (session.position, session.decision.state)
        if self._state is not None and place != self._place:
            self._arrange()
        self._place = place
        if session.position in self._order:
            self.records.set_current(self._order.index(session.position))
        self.records.viewport().update()
        finished, skipped = session.count(State.FINISHED), session.count(State.SKIPPED)
        self._bar.setValue(finished)
        self.progress.setText(
            f"{finished:,} of {len(session.items):,} finished" + f", {skipped:,} skipped" * bool(skipped)
        )

    def neighbour(self, step: int) -> int | None:
        at = self._order.index(self._session.position) + step
        return self._order[at] if 0 <= at < len(self._order) else None

    def next_to_do(self) -> int | None:
        """The next open record, wrapping round; once there is none, the next that was skipped."""
        at = self._order.index(self._session.position)
        for state in (State.OPEN, State.SKIPPED):
            for position in chain(self._order[at + 1 :], self._order[:at]):
                if self._session.decision_at(position).state is state:
                    return position
        return self.neighbour(1) if self._state is State.FINISHED else None

    def stop(self) -> None:
        self._context.runner.drop(self)

    @property
    def _state(self) -> State | None:
        return _FILTERS[self.filter.currentText()]

    def _passes(self, position: int) -> bool:
        return self._state in (None, self._session.decision_at(position).state)

    def _arrange(self) -> None:
        """The present record stays in the list even when the filter would hide it."""
        session, state = self._session, self._state
        order = [
            position
            for position in range(len(session.items))
            if state is None or position == session.position or session.decision_at(position).state is state
        ]
        if self._certainties:
            order.sort(key=self._certainties.__getitem__)
        if order != self._order:
            self._order = order
            self.records.show_lazily(len(order), self._row)

    def _restart(self, *, from_top: bool = False) -> None:
        self._arrange()
        session = self._session
        if from_top or not self._passes(session.position):
            passing = list(filter(self._passes, self._order))
            waiting = (at for at in passing if session.decision_at(at).state is not State.FINISHED)
            if not passing:
                self._context.status.emit(f"No record is {self._state}.")
            self.chosen.emit(next(chain(waiting, passing), session.position))
        self.refresh()

    def _sort(self) -> None:
        self.stop()
        if self.sorting.currentIndex() == 0:
            self._certainties = []
            self._restart()
            return
        self._context.runner.start(
            self._measure,
            self._sorted,
            progress=lambda stage, fraction: self.progress.setText(f"{stage}: {fraction:.0%}"),
            key=self,
            lane=Lane.LONG,
        )

    def _measure(self, progress: Progress) -> list[float]:
        certainties, count = [], len(self._session.items)
        for position in range(count):
            progress.report("Sorting", position / count)
            certainties.append(self._session.certainty(position))
        return certainties

    def _sorted(self, certainties: list[float]) -> None:
        self._certainties = certainties
        # A long sort must not pull the indexer away from a record that is half done.
        decision = self._session.decision
        self._restart(from_top=not (decision.added or decision.removed or decision.rejected or decision.text))

    def _row(self, number: int) -> Row:
        position = self._order[number]
        mark, tone = _MARKS[self._session.decision_at(position).state]
        note = f"{self._certainties[position]:.0%}" if self._certainties else ""
        return Row(self._session.text(position)[0] or "(no title)", note=note, tone=tone, icon=mark)
