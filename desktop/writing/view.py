"""The writing view: the library in the middle, and the panel docked beside it."""

from pathlib import Path

from PySide6.QtCore import QByteArray, QEvent, QMimeData, QObject, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication, QResizeEvent
from PySide6.QtWidgets import QDockWidget, QMainWindow, QVBoxLayout, QWidget

from sidecite.desktop.shared import Context, rule
from sidecite.desktop.writing.commands import Commands
from sidecite.desktop.writing.copying import CopyMenu
from sidecite.desktop.writing.footer import Footer
from sidecite.desktop.writing.header import Header
from sidecite.desktop.writing.item_actions import ItemActions
from sidecite.desktop.writing.library_pane import LibraryPane
from sidecite.desktop.writing.opening import Opening
from sidecite.desktop.writing.panel import Panel
from sidecite.desktop.writing.requester import Requester
from sidecite.desktop.writing.session import Focus, Session
from sidecite.desktop.writing.settings import Origin
from sidecite.desktop.writing.wording import quoted
from sidecite.desktop.writing.zotero import Follower
from sidecite.engine.records import Task
from sidecite.engine.writing import Found

PANEL_WIDTH = 520


class WritingView(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__(acceptDrops=True)
        self.session = session = Session(context, self)
        self.requester = Requester(session)
        self.follower = Follower(session)
        self.opening = Opening(self, session)
        self.copy_menu = CopyMenu(self, session)
        self.library = LibraryPane(session, *self.opening.buttons())
        self.panel = Panel(session, self.requester, self.copy_menu)
        self.footer = Footer(session)  # The shell puts it in the status bar.
        self.item_actions = ItemActions(self, session, self.panel, self.library.table)
        self.commands = Commands(self)
        self.menus = self.commands.menus
        self.header = Header(session, self.opening.paper_menu, [self.commands.follow, self.commands.widen])
        self._width_to_regain = 0
        self._lay_out()
        self._connect()
        self.requester.prepare()

    def begin(self, bibliography: Path | None, manuscript: Path | None) -> None:
        """Open these files, or else the last paper. Zotero is never contacted unasked."""
        recent = self.session.settings.recent
        if bibliography and manuscript:
            self.session.open(Origin(str(bibliography.absolute()), str(manuscript.absolute())))
        elif path := bibliography or manuscript:
            self.session.open_files([path])
        elif recent and not recent[0].zotero:
            self.session.open(recent[0])
        else:
            self.session.open(Origin())

    def set_companion(self, narrow: bool) -> None:
        if narrow:
            self._remember_layout()
            self._width_to_regain = self.width()
            self.library.hide()
            self.dock.setFloating(False)
        else:
            self.library.show()
        self.header.set_narrow(narrow)
        self.dock.setTitleBarWidget(self._no_title if narrow else None)  # type: ignore[arg-type]
        if self.session.origin.zotero:
            self.commands.follow.setChecked(narrow)

    def paste(self) -> None:
        self._take(QGuiApplication.clipboard().mimeData())

    def set_focus(self, focus: Focus) -> None:
        """Ask about works that were chosen elsewhere than in the table."""
        self.session.set_focus(focus)
        self.library.show_focus()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.mimeData().hasUrls() or event.mimeData().hasText():
            event.setDropAction(Qt.DropAction.CopyAction)  # A move would cut the text out of its editor.
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        self._take(event.mimeData())
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()

    def resizeEvent(self, event: QResizeEvent) -> None:
        """After the companion, the window widens in its own time, and only then has room for its layout."""
        if self._width_to_regain and not self.library.isHidden():
            self._restore_layout()
            if self.width() >= self._width_to_regain:
                self._width_to_regain = 0

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """A floating panel is a window of its own, whose drops would not reach this view."""
        return event.type() in (QEvent.Type.DragEnter, QEvent.Type.Drop) and self.event(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        self._remember_layout()
        self.session.save_settings()

    def _take(self, data: QMimeData | None) -> None:
        urls = data.urls() if data else []
        if paths := [Path(url.toLocalFile()) for url in urls if url.isLocalFile()]:
            self.session.open_files(paths)
        else:
            text = (data.text() if data else "") or " ".join(url.toString() for url in urls)
            self.requester.resolve(text, self._turn_to)

    def _turn_to(self, found: Found) -> None:
        self.set_focus(Focus((found.entry,)) if found.entry else Focus(outsider=found))
        if self.panel.page.task != Task.SUBJECTS:
            self.panel.show_task(Task.RELATED)

    def _show_scope(self) -> None:
        focus, scope = self.session.focus, self.panel.scope
        if focus.outsider:
            scope.tell(f"For {quoted(focus.outsider.work.name)}", ("Add", self.item_actions.add_outsider))
        elif focus.single:
            scope.tell(f"For {quoted(focus.single.work.name)}")
        elif focus.selected:
            scope.tell(f"For the {len(focus.selected):,} selected entries")
        else:
            scope.hide()

    def _lay_out(self) -> None:
        self.dock = QDockWidget("Suggestions")
        self.dock.setObjectName("suggestions")
        self.dock.setFeatures(self.dock.features() & ~QDockWidget.DockWidgetFeature.DockWidgetClosable)
        self.dock.setWidget(self.panel)
        self.dock.setAcceptDrops(True)
        self.dock.installEventFilter(self)
        self._no_title = QWidget(self.dock)
        self._frame = QMainWindow()
        self._frame.setWindowFlags(Qt.WindowType.Widget)
        self._frame.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self._frame.setCentralWidget(self.library)
        self._frame.addDockWidget(Qt.DockWidgetArea.RightDockWidgetArea, self.dock)
        self._restore_layout()
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(self.header)
        column.addWidget(rule())
        column.addWidget(self._frame, 1)

    def _connect(self) -> None:
        session, requester = self.session, self.requester
        session.changed.connect(self._show_scope)
        session.opened.connect(lambda: self.setWindowTitle(session.origin.name))
        session.context.collections_changed.connect(requester.prepare)
        session.context.collections_changed.connect(session.loaded)
        requester.listed.connect(self.header.list_collections)
        requester.replied.connect(self.header.show_best_fit)
        requester.replied.connect(self.footer.present)
        requester.flagged.connect(self.library.flag_retracted)
        self.follower.moved.connect(self.set_focus)
        self.panel.scope.close_button.clicked.connect(lambda: self.set_focus(Focus()))
        self.panel.scope.close_button.setToolTip("Back to the whole paper (Esc)")
        for page in self.panel.pages:
            self.copy_menu.restyled.connect(page.list.redress)

    def _remember_layout(self) -> None:
        if not self.library.isHidden():
            self.session.settings.layout = bytes(self._frame.saveState().data())

    def _restore_layout(self) -> None:
        if not self._frame.restoreState(QByteArray(self.session.settings.layout)):
            self._frame.resizeDocks([self.dock], [PANEL_WIDTH], Qt.Orientation.Horizontal)
