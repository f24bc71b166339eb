"""The settings of the log, and of the meta-learner that it teaches."""

from collections.abc import Callable

from msgspec.structs import replace
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QGridLayout, QWidget

from sidecite.desktop.shared import Context, Label, Lane, Tone
from sidecite.engine import clicks
from sidecite.engine.errors import SideciteError
from sidecite.engine.progress import Progress
from sidecite.engine.selection import Learner, SelectionSettings, switch_experiment

LEARNERS = {
    Learner.FOREST: "Random forest",
    Learner.BOOSTING: "Gradient boosting",
    Learner.LINEAR: "Linear model",
}


class Switches(QWidget):
    changed = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self.logging = QCheckBox("&Keep a click log")
        self.experiment = QCheckBox("&Answer half of my requests with a random algorithm")
        self.experiment.setToolTip(
            "This makes the comparison fair, and shows the meta-learner what it misses."
        )
        self.learner = QComboBox()
        self.learner.setAccessibleName("Meta-learner")
        self.learner.addItems(list(LEARNERS.values()))
        self.notice = Label(clicks.NOTICE, Tone.MUTED, wrap=True)
        self.logging.clicked.connect(lambda on: self._save(lambda: clicks.switch_logging(on)))
        self.experiment.clicked.connect(lambda on: self._save(lambda: switch_experiment(on)))
        self.learner.activated.connect(lambda index: self._set_learner(list(LEARNERS)[index]))
        caption = Label("&Meta-learner")
        caption.setBuddy(self.learner)
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 4, 0, 0)
        grid.addWidget(self.logging, 0, 0)
        grid.addWidget(caption, 0, 1)
        grid.addWidget(self.learner, 0, 2)
        grid.addWidget(self.experiment, 1, 0, 1, 3)
        grid.addWidget(self.notice, 2, 0, 1, 3)
        grid.setColumnStretch(0, 1)

    def load(self) -> None:
        """Show the settings as they are stored: the command line or another copy may have changed them."""
        problem = self._context.clicks.problem
        try:
            self.logging.setChecked(clicks.ClickSettings.load().enabled)
            selection = SelectionSettings.load()
            self.experiment.setChecked(selection.experiment)
            self.learner.setCurrentText(LEARNERS[selection.learner])
            notice = f"New clicks are not being saved. {problem}" if problem else ""
        except SideciteError as error:
            notice = str(error)
        self.notice.setText(notice or clicks.NOTICE)
        self.notice.set_tone(Tone.WARNING if notice else Tone.MUTED)

    def _set_learner(self, learner: Learner) -> None:
        def save() -> str:
            replace(SelectionSettings.load(), learner=learner).save()
            return f"Learning from clicks with the {LEARNERS[learner].lower()}."

        if self._save(save):
            self._context.runner.start(_learn_again, key=self, lane=Lane.LONG)

    def _save(self, save: Callable[[], str]) -> bool:
        """At once, not in a job: nothing may be logged after the user has said no."""
        try:
            self._context.status.emit(save())
        except SideciteError as error:
            self._context.error.emit(str(error))
            return False
        finally:
            self.load()
            self.changed.emit()
        return True


def _learn_again(progress: Progress) -> None:
    from sidecite.engine.collection import list_collections
    from sidecite.engine.learning import learn_from_imported

    learn_from_imported([summary.name for summary in list_collections()], progress)
