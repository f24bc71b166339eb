"""The main window: a rail of views, menus, messages, and the narrow companion form."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from PySide6.QtCore import QByteArray, Qt, QTimer, Signal
from PySide6.QtGui import QAction, QActionGroup, QCloseEvent, QDragEnterEvent, QDropEvent, QPaintEvent
from PySide6.QtWidgets import QGridLayout, QMainWindow, QMenu, QWidget

from sidecite.desktop.shared import Banner, Context, Lane, Tone, View, ask, make_action, rule
from sidecite.desktop.shell.help import show_about, show_shortcuts
from sidecite.desktop.shell.pages import PAGES, Pages
from sidecite.desktop.shell.rail import Rail
from sidecite.engine.settings import Section

if TYPE_CHECKING:
    from sidecite.desktop.labelling import LabellingView
    from sidecite.desktop.writing import WritingView

COMPANION_WIDTH = 420
STATUS_MS = 5000
STILL_BUSY = "Sidecite is still working on a collection. Only a download can be resumed later."


class WindowSettings(Section):
    name: ClassVar[str] = "window"
    geometry: bytes = b""
    companion_geometry: bytes = b""
    companion: bool = False


class MainWindow(QMainWindow):
    painted = Signal()  # once, when the window is on screen and slower work may start

    def __init__(self, context: Context) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.context = context
        self.pages = Pages(context)
        self.notice = Banner()
        self.problem = Banner()
        self._has_painted = False
        self._extras: dict[QWidget, list[QAction | QWidget]] = {}  # what shows only with each view
        self._make_actions()
        self._lay_out()
        self._connect()
        self._settings = context.load(WindowSettings)
        self._restore_geometry()
        self._follow_view()

    def open_paper(self, bibliography: Path | None = None, manuscript: Path | None = None) -> None:
        """Start in the writing view, on these files or else on the last paper."""
        self.pages.open(View.WRITING, lambda view: view.begin(bibliography, manuscript))
        self.set_companion(self._settings.companion)

    def open_batch(self, path: Path | None, collection: str | None) -> None:
        def begin(view: "LabellingView") -> None:
            view.first_collection = collection
            if path:
                view.open_batch(path)

        self.pages.open(View.LABELLING, begin)

    def show_view(self, view: str) -> None:
        self.statusBar().clearMessage()
        if view != View.WRITING:
            self.set_companion(False)
        if view == View.WRITING and view not in self.pages.views:
            self.open_paper()
        else:
            self.pages.open(View(view))

    def set_companion(self, narrow: bool) -> None:
        """Show the panel alone, on top of other programs, or go back to the whole window."""
        if narrow == self.rail.isHidden():
            return
        self._remember_geometry()
        self.companion_action.setChecked(narrow)
        self.rail.setHidden(narrow)
        self.menuBar().setHidden(narrow)

        def reshape(view: "WritingView") -> None:
            view.set_companion(narrow)
            self.pages.updateGeometry()
            # The widget's own setter would close the window and open another.
            self.windowHandle().setFlag(Qt.WindowType.WindowStaysOnTopHint, narrow)
            self.setMinimumSize(1, 1)  # The layout has yet to notice what was hidden.
            self._restore_geometry()
            self.setMinimumSize(0, 0)

        self.pages.open(View.WRITING, reshape)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self._has_painted:
            self._has_painted = True
            QTimer.singleShot(0, self, self.painted.emit)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        has_files = any(url.isLocalFile() for url in event.mimeData().urls())
        if has_files and hasattr(self.pages.front, "open_dropped"):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        self.pages.open(self.pages.current, lambda view: view.open_dropped(paths))

    def closeEvent(self, event: QCloseEvent) -> None:
        collections = self.pages.views.get(View.COLLECTIONS)
        if collections and collections.activity.busy and not ask(self, STILL_BUSY, "Stop It and Quit"):
            event.ignore()
            return
        self._remember_geometry()
        self._settings.companion = self.rail.isHidden()
        self.context.save(self._settings)
        for view in self.pages.views.values():
            view.close()

    def _make_actions(self) -> None:
        self.view_actions: dict[View, QAction] = {}
        group = QActionGroup(self)
        for number, (view, page) in enumerate(PAGES.items(), 1):
            action = make_action(self, page.title, partial(self.show_view, view), f"Ctrl+{number}", page.icon)
            action.setCheckable(True)
            self.view_actions[view] = group.addAction(action)
        self.companion_action = make_action(
            self, "&Companion", self._toggle_companion, "Ctrl+Shift+M", "companion"
        )
        self.companion_action.setCheckable(True)
        self._quit = make_action(self, "&Quit", self.close, "Ctrl+Q")
        self._view_menu = QMenu("&View", self)
        self._view_menu.addActions(group.actions())
        self._view_menu.addSeparator()
        self._view_menu.addAction(self.companion_action)
        self._help_menu = QMenu("&Help", self)
        self._help_menu.addAction(make_action(self, "&Keyboard Shortcuts", self._show_shortcuts, "F1"))
        self._help_menu.addAction(make_action(self, "&About Sidecite", partial(show_about, self), "Shift+F1"))
        self.menuBar().addMenu(self._view_menu)
        self.menuBar().addMenu(self._help_menu)

    def _lay_out(self) -> None:
        self.rail = Rail(self.view_actions.values(), self.companion_action)
        self.setCentralWidget(QWidget())
        grid = QGridLayout(self.centralWidget())
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(0)
        grid.addWidget(self.rail, 0, 0, 3, 1)
        for row, widget in enumerate((self.notice, self.problem, self.pages)):
            grid.addWidget(widget, row, 1)
        grid.addWidget(rule(), 3, 0, 1, 2)
        grid.setRowStretch(2, 1)
        grid.setColumnStretch(1, 1)
        self.statusBar().setSizeGripEnabled(False)
        self.statusBar().setMinimumHeight(self.fontMetrics().height() + 12)
        self.pages.setFocus()

    def _connect(self) -> None:
        context = self.context
        context.status.connect(lambda text: self.statusBar().showMessage(text, STATUS_MS))
        context.error.connect(self._show_problem)
        context.show_view.connect(self.show_view)
        context.companion_toggled.connect(self._toggle_companion)
        context.grow_requested.connect(self._grow)
        self.pages.changed.connect(self._follow_view)
        self.painted.connect(self._mention_click_log)

    def _adopt(self, view: QWidget) -> None:
        """Take in a new view's `menus`, of which File is the first, or else its actions; and its `footer`."""
        menus: list[QMenu] = getattr(view, "menus", [])
        if not menus:
            menus = [QMenu("&File", view), QMenu(f"&{view.accessibleName()}", view)]
            menus[1].addActions(view.actions())
        menus[0].addAction(self._quit)
        self._extras[view] = [
            self.menuBar().insertMenu(self._view_menu.menuAction(), menu)
            for menu in menus
            if not menu.isEmpty()
        ]
        if footer := getattr(view, "footer", None):
            self.statusBar().addWidget(footer, 1)
            self._extras[view].append(footer)
        view.windowTitleChanged.connect(self._show_title)

    def _follow_view(self) -> None:
        front = self.pages.front
        if front not in self._extras:
            self._adopt(front)
        self.view_actions[self.pages.current].setChecked(True)
        for view, extras in self._extras.items():
            for extra in extras:
                extra.setVisible(view is front)
        self._show_title()

    def _show_problem(self, text: str) -> None:
        self.statusBar().clearMessage()
        self.problem.tell(text, tone=Tone.DANGER)
        self.problem.setVisible(bool(text))

    def _show_title(self) -> None:
        title = self.pages.front.windowTitle()
        self.setWindowTitle(f"{title} – Sidecite" if title else "Sidecite")

    def _show_shortcuts(self) -> None:
        show_shortcuts(self, [*self.pages.front.actions(), *self.actions()])

    def _toggle_companion(self) -> None:
        self.set_companion(not self.rail.isHidden())

    def _grow(self) -> None:
        self.set_companion(False)
        self.pages.open(View.COLLECTIONS, lambda view: view.grow_from(self.context.library))

    def _mention_click_log(self) -> None:
        def read(_: object) -> str:
            from sidecite.engine.clicks import unseen_notice

            return unseen_notice()

        def tell(notice: str) -> None:
            if notice:
                self.notice.tell(notice, ("Open Insights", partial(self.show_view, View.INSIGHTS)))

        self.context.runner.start(read, tell, lane=Lane.WRITE)

    def _remember_geometry(self) -> None:
        geometry = bytes(self.saveGeometry().data())
        if self.rail.isHidden():
            self._settings.companion_geometry = geometry
        else:
            self._settings.geometry = geometry

    def _restore_geometry(self) -> None:
        narrow = self.rail.isHidden()
        if self.restoreGeometry(
            QByteArray(self._settings.companion_geometry if narrow else self._settings.geometry)
        ):
            return
        screen = self.screen().availableGeometry()
        if narrow:
            self.setWindowState(Qt.WindowState.WindowNoState)
            self.resize(COMPANION_WIDTH, int(screen.height() * 0.85))
            self.move(screen.right() - COMPANION_WIDTH - 16, screen.top() + 32)
        else:
            self.resize(min(1280, int(screen.width() * 0.92)), min(800, int(screen.height() * 0.88)))
