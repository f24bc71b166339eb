"""The writing view's menus and shortcuts."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from sidecite.desktop.shared import make_action
from sidecite.desktop.writing.card import Verb
from sidecite.desktop.writing.panel import TABS
from sidecite.desktop.writing.session import Focus

if TYPE_CHECKING:
    from sidecite.desktop.writing.view import WritingView

Keys = QKeySequence.StandardKey


class Commands(QObject):
    def __init__(self, view: "WritingView") -> None:
        super().__init__(view)
        self._view = view
        self._action = partial(make_action, view)
        self.verbs: dict[Verb, QAction] = {}
        self.widen = self._action(
            "Back to the Whole Window", view.session.context.companion_toggled.emit, "", "companion"
        )
        self.menus = [self._file_menu(), self._edit_menu(), self._suggestions_menu()]
        view.library.table.addActions(
            [self.verbs[Verb.COPY], *view.copy_menu.actions(), self.verbs[Verb.OPEN]]
        )
        view.library.table.doubleClicked.connect(self.verbs[Verb.OPEN].trigger)
        view.copy_menu.picked.connect(self.verbs[Verb.COPY].trigger)
        for cause in (
            view.panel.refreshed,
            view.item_actions.edits.made,
            view.item_actions.edits.undone,
            view.session.loaded,
        ):
            cause.connect(self._enable)

    def _file_menu(self) -> QMenu:
        view, menu = self._view, QMenu("&File", self._view)
        view.opening.fill(menu)
        menu.addSeparator()
        self.export = self._action("&Export List…", view.item_actions.export, "Ctrl+E", "export")
        self.is_export = self._action(
            "Library Is a &Better BibTeX Export", self._toggle_is_export, "Ctrl+Shift+B"
        )
        self.is_export.setCheckable(True)
        menu.addActions(
            [self.export, self._action("Re&load", view.session.reload, "F5", "refresh"), self.is_export]
        )
        menu.addSeparator()
        return menu

    def _edit_menu(self) -> QMenu:
        view, menu = self._view, QMenu("&Edit", self._view)
        self.undo = self._action("&Undo", view.item_actions.edits.undo, Keys.Undo, "undo")
        menu.addAction(self.undo)
        menu.addSeparator()
        menu.addAction(self._verb(Verb.COPY, "&Copy", "copy"))
        menu.addMenu(view.copy_menu)
        menu.addAction(self._action("&Paste a Work to Ask About", view.paste, Keys.Paste))
        menu.addSeparator()
        menu.addAction(self._action("Search the &Library", self._find, Keys.Find, "search"))
        menu.addAction(self._action("Edit the &Title", lambda: view.header.title.focus(), "Ctrl+T"))
        menu.addAction(self._action("&Back to the Whole Paper", partial(view.set_focus, Focus()), "Esc"))
        return menu

    def _suggestions_menu(self) -> QMenu:
        view, menu, panel = self._view, QMenu("&Suggestions", self._view), self._view.panel
        for number, (name, task) in enumerate(TABS.items(), 1):
            text = name.title() if task else "Search the Collection"
            menu.addAction(self._action(text, partial(panel.show_task, task), f"Alt+{number}"))
        menu.addSeparator()
        menu.addAction(self._verb(Verb.ADD, "&Add or Tag", "add"))
        menu.addAction(self._verb(Verb.OPEN, "&Open in the Browser", "link"))
        menu.addAction(self._verb(Verb.READ, "Open the &Free Copy"))
        menu.addAction(self._verb(Verb.DISMISS, "&Not Relevant", "dismiss"))
        menu.addSeparator()
        self.dismissed = self._action("Show &Dismissed…", view.item_actions.show_dismissed, "Ctrl+Shift+D")
        self.follow = self._action("Follow the Selection in &Zotero", lambda: None, "Ctrl+Shift+F", "follow")
        self.follow.setCheckable(True)
        self.follow.toggled.connect(view.follower.follow)
        view.follower.stopped.connect(partial(self.follow.setChecked, False))
        menu.addAction(self._action("Fil&ter", panel.filter_bar.words.focus, "Ctrl+L", "filter"))
        menu.addAction(
            self._action("Choose the &Collection", lambda: view.header.collection.showPopup(), "Ctrl+K")
        )
        menu.addAction(self._action("Choose the Al&gorithm", panel.algorithm_bar.button.showMenu, "Ctrl+G"))
        menu.addAction(self.follow)
        menu.addSeparator()
        menu.addAction(self.dismissed)
        menu.addAction(
            self._action("Show &Unrecognised References…", view.footer.show_unrecognised, "Ctrl+U")
        )
        menu.addAction(self._action("Show &Retracted References…", view.footer.show_retracted, "Ctrl+R"))
        menu.addAction(self._action("Show &Problems in the Files…", view.footer.show_problems, "Ctrl+I"))
        return menu

    def _verb(self, verb: Verb, text: str, icon_name: str = "") -> QAction:
        self.verbs[verb] = self._action(
            text, partial(self._view.item_actions.act, verb), verb.value, icon_name
        )
        return self.verbs[verb]

    def _find(self) -> None:
        view = self._view
        if view.library.isVisible() and view.library.search.isEnabled():
            view.library.search.focus()
        else:
            view.panel.show_task(None)

    def _library_name(self) -> str:
        """The path by which the settings know the library, if it is a file that Sidecite can write to."""
        library = self._view.session.paper.library
        return str(library.path.resolve()) if library and library.path and library.editable else ""

    def _toggle_is_export(self) -> None:
        self._view.session.settings.exports[self._library_name()] = self.is_export.isChecked()
        self._view.session.save_settings()

    def _enable(self) -> None:
        view, page = self._view, self._view.panel.page
        item = page.list.current
        possible = page.verbs(item) if item else set()
        if view.session.paper.entries:
            possible |= {Verb.COPY, Verb.OPEN}
        for verb, action in self.verbs.items():
            action.setEnabled(verb in possible)
        self.export.setEnabled(bool(item and item.suggestion.work))
        self.dismissed.setEnabled(page.task is not None)
        self.undo.setEnabled(view.item_actions.edits.can_undo)
        self.is_export.setEnabled(bool(self._library_name()))
        self.is_export.setChecked(view.session.settings.exports.get(self._library_name(), False))
