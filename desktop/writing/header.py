"""The line above everything: which paper, under which title, and which collection."""

from collections.abc import Sequence

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QBoxLayout, QComboBox, QHBoxLayout, QMenu, QPushButton, QWidget

from sidecite.desktop.shared import Label, Tone, icon, literal, named, plain_tip, tool_button
from sidecite.desktop.writing.fields import TypedField
from sidecite.desktop.writing.requester import Reply
from sidecite.desktop.writing.session import Session
from sidecite.engine.collection import Summary
from sidecite.engine.text import brief


class Header(QWidget):
    def __init__(self, session: Session, paper_menu: QMenu, companion_actions: Sequence[QAction]) -> None:
        super().__init__()
        self._session = session
        self.paper = named(QPushButton(icon("document"), "No manuscript"), "My paper")
        self.paper.setMenu(paper_menu)
        self.title = TypedField("Type your paper's title")
        self.title.setTextMargins(4, 0, 4, 0)
        self.title.setAccessibleName("Title of my paper")
        self.collection = named(QComboBox(minimumContentsLength=17), "Collection")
        self.collection.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.collection.addItem("Best fit", "")
        self._caption = Label("My paper:", Tone.MUTED)
        self._companion_buttons = [tool_button(action, text=False) for action in companion_actions]
        self._shown_title = ""
        self._lay_out()
        self.set_narrow(False)
        self.title.typed.connect(self._take_title)
        self.collection.activated.connect(self._choose_collection)
        session.opened.connect(self._restore_title)
        session.loaded.connect(self._show_paper)

    def set_narrow(self, narrow: bool) -> None:
        self._box.setDirection(
            QBoxLayout.Direction.TopToBottom if narrow else QBoxLayout.Direction.LeftToRight
        )
        self._box.setSpacing(6 if narrow else 18)
        self._caption.setHidden(narrow)
        for button in self._companion_buttons:
            button.setVisible(narrow)

    def list_collections(self, summaries: Sequence[Summary]) -> None:
        while self.collection.count() > 1:
            self.collection.removeItem(1)
        for summary in summaries:
            self.collection.addItem(summary.name, summary.name)
        self.collection.setCurrentIndex(max(0, self.collection.findData(self._session.settings.collection)))

    def show_best_fit(self, reply: Reply) -> None:
        is_automatic = self.collection.currentIndex() == 0
        name = f": {reply.collection.name}" if reply.collection and is_automatic else ""
        self.collection.setItemText(0, f"Best fit{name}")

    def _show_paper(self) -> None:
        manuscript = self._session.paper.manuscript
        self.paper.setText(literal(brief(manuscript.path.name, 24)) if manuscript else "No manuscript")
        self.paper.setToolTip(
            plain_tip(str(manuscript.path) if manuscript else "Open the paper you are writing")
        )
        if self.title.text() == self._shown_title:  # Otherwise the user has typed a title, which stands.
            self.title.reset(self._session.paper.title)
        self._shown_title = self._session.paper.title

    def _restore_title(self) -> None:
        self._shown_title = ""
        self.title.reset(self._session.title)

    def _take_title(self) -> None:
        self._session.set_title("" if self.title.text() == self._shown_title else self.title.text().strip())

    def _choose_collection(self) -> None:
        self._session.settings.collection = self.collection.currentData()
        self._session.save_settings()
        self._session.loaded.emit()

    def _lay_out(self) -> None:
        paper, collection = QHBoxLayout(), QHBoxLayout()
        for row in (paper, collection):
            row.setSpacing(6)
        paper.addWidget(self._caption)
        paper.addWidget(self.paper)
        paper.addWidget(self.title, 1)
        collection.addWidget(Label("Collection:", Tone.MUTED))
        collection.addWidget(self.collection, 1)
        for button in self._companion_buttons:
            collection.addWidget(button)
        self._box = QBoxLayout(QBoxLayout.Direction.LeftToRight, self)
        self._box.setContentsMargins(12, 8, 8, 8)
        self._box.addLayout(paper, 1)
        self._box.addLayout(collection)
