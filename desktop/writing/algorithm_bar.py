"""The panel's last line: which algorithm answered, and the means to pin one."""

from functools import partial

from PySide6.QtWidgets import QHBoxLayout, QMenu, QPushButton, QWidget

from sidecite.desktop.shared import ElidedLabel, Tone, named
from sidecite.desktop.writing.requester import Reply
from sidecite.desktop.writing.session import Session
from sidecite.engine.collection import AUTO
from sidecite.engine.records import Task
from sidecite.engine.selection import SelectionSettings
from sidecite.engine.text import counted

_ARMS = {"learner": ", chosen for this request", "random": ", drawn at random for the experiment"}
EXPERIMENT_TIP = (
    "Send half of the requests to a random algorithm, so that Insights can compare the two halves."
)


class AlgorithmBar(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setFixedHeight(self.fontMetrics().height() + 12)
        self._session = session
        self._task = Task.CITATIONS
        self._built: tuple[str, ...] = ()
        self.label = ElidedLabel(tone=Tone.MUTED, scale=0.92)
        self.menu = QMenu("A&lgorithm", self, toolTipsVisible=True)
        self.menu.aboutToShow.connect(self._fill_menu)
        self.button = named(QPushButton("Automatic", flat=True), "Algorithm")
        self.button.setFont(self.label.font())
        self.button.setMenu(self.menu)
        row = QHBoxLayout(self)
        row.setContentsMargins(12, 0, 4, 0)
        row.addWidget(self.label, 1)
        row.addWidget(self.button)

    def present(self, task: Task | None, reply: Reply) -> None:
        collection = reply.collection
        self.button.setEnabled(bool(task and collection))
        if task:
            self._task, self._built = task, collection.algorithms.get(task, ()) if collection else ()
            self.button.setText("Automatic" if self._pinned() == AUTO else f"Pinned: {self._pinned()}")
        if reply.advice is None:
            size = counted(collection.records + collection.cited_only, "work") if collection else ""
            self.label.setText(f"{size} in {collection.name}" if collection else "")
        elif reply.advice.covered and collection and reply.advice.answer.collection:
            choice = reply.advice.answer.choice
            self.label.setText(f"Ranked by {choice.algorithm}{_ARMS.get(choice.arm, '')}")
        else:
            self.label.setText("From your library alone" if reply.items else "")

    def _pinned(self) -> str:
        name = self._session.settings.algorithms.get(self._task, AUTO)
        return name if name in self._built else AUTO

    def _fill_menu(self) -> None:
        self.menu.clear()
        for name in (AUTO, *self._built):
            action = self.menu.addAction("Automatic" if name == AUTO else name, partial(self._pin, name))
            action.setCheckable(True)
            action.setChecked(name == self._pinned())
        self.menu.addSeparator()
        settings = self._session.context.load(SelectionSettings)
        experiment = self.menu.addAction(
            "Run the Online Experiment", partial(self._toggle_experiment, settings)
        )
        experiment.setToolTip(EXPERIMENT_TIP)
        experiment.setCheckable(True)
        experiment.setChecked(settings.experiment)

    def _pin(self, name: str) -> None:
        self._session.settings.algorithms[self._task] = name
        self._session.save_settings()
        self._session.changed.emit()

    def _toggle_experiment(self, settings: SelectionSettings) -> None:
        settings.experiment = not settings.experiment
        self._session.context.save(settings)
