"""What the user does with the current suggestion or the selected entries."""

from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QWidget

from sidecite.desktop.shared import Button, Lane, Tone, open_link
from sidecite.desktop.writing.card import Verb, link_of
from sidecite.desktop.writing.copying import copy_entries, copy_text, export_entries
from sidecite.desktop.writing.dismissed import DismissedDialog
from sidecite.desktop.writing.edits import Change, Edits
from sidecite.desktop.writing.panel import Panel
from sidecite.desktop.writing.session import Focus, Session
from sidecite.desktop.writing.table import LibraryTable
from sidecite.engine.clicks import Action, Click
from sidecite.engine.library import Entry
from sidecite.engine.writing import Item

TOAST_MS = 12_000


class ItemActions(QObject):
    def __init__(self, view: QWidget, session: Session, panel: Panel, table: LibraryTable) -> None:
        super().__init__(view)
        self.edits = Edits(session, view)
        self._view = view
        self._session = session
        self._panel = panel
        self._table = table
        self._toast_timer = QTimer(self, singleShot=True, interval=TOAST_MS)
        self._toast_timer.timeout.connect(panel.toast.hide)
        self.edits.made.connect(self._toast)
        self.edits.made.connect(self._take_in)
        self.edits.undone.connect(panel.toast.hide)
        for page in panel.pages:
            page.list.invoked.connect(self.on_suggestion)

    def act(self, verb: Verb) -> None:
        """From a key or a menu: copy or open the selected entries while the table has the focus."""
        entries = self._table.selected() if self._view.focusWidget() is self._table else []
        if entries and verb is Verb.COPY:
            copy_entries(self._session, entries)
        elif entries and verb is Verb.OPEN:
            self._open(entries[0].work.link)
        else:
            self.on_suggestion(verb)

    def on_suggestion(self, verb: Verb) -> None:
        page = self._panel.page
        item = page.list.current
        if item is None or verb not in page.verbs(item):
            return
        page.list.impressions.mark(page.list.row)
        suggestion, click = item.suggestion, page.trail.click(item.suggestion.id)
        match verb:
            case Verb.ADD if suggestion.work:
                self.edits.add(suggestion.work, click)
            case Verb.ADD if page.reply and page.reply.entry:
                self.edits.tag(page.reply.entry, suggestion.name, click)
            case Verb.DISMISS if page.reply and page.reply.advice:
                self.edits.dismiss(suggestion, page.reply.advice.dismissals, click)
            case Verb.COPY:
                self._copy(item)
                click.did(Action.COPIED)
            case Verb.OPEN | Verb.READ:
                if self._open(
                    suggestion.work.url if suggestion.work and verb is Verb.READ else link_of(item)
                ):
                    click.did(Action.OPENED)

    def add_outsider(self) -> None:
        if found := self._session.focus.outsider:
            self.edits.add(found.work, Click(self._session.context.clicks, None, found.work.id))

    def export(self) -> None:
        entries = [entry for item in self._panel.page.list.items if (entry := _as_entry(item))]
        export_entries(self._view, self._session, entries)

    def show_dismissed(self) -> None:
        reply = self._panel.page.reply
        if reply and reply.advice:
            dismissals = reply.advice.dismissals
            dialog = partial(DismissedDialog, self._view, self._session, dismissals)
            start = self._session.context.runner.start
            start(lambda _: dismissals.all(), lambda found: dialog(found).open(), lane=Lane.WRITE)

    def _copy(self, item: Item) -> None:
        session = self._session
        if entry := _as_entry(item):
            dangles = item.entry is None and session.settings.copy_style in ("latex", "pandoc")
            copy_entries(session, [entry], "It is not in your library yet." * dangles)
        else:
            copy_text(session.context, item.suggestion.name)

    def _open(self, address: str) -> bool:
        if not (opened := open_link(address)):
            self._session.context.status.emit(
                f"Could not open {address}." if address else "It has no DOI or address."
            )
        return opened

    def _take_in(self, change: Change) -> None:
        """A pasted work that has been added is an entry from now on, which the library knows by its key."""
        outsider, entry = self._session.focus.outsider, change.entry
        if outsider and entry and entry.work == outsider.work:
            self._session.focus = Focus((Entry(entry.key, replace(entry.work, id=entry.key)),))

    def _toast(self, change: Change) -> None:
        buttons: list[Button] = [("Undo", self.edits.undo)] if change.undo else []
        if change.entry:
            buttons.insert(0, ("Copy", partial(copy_entries, self._session, [change.entry])))
        self._panel.toast.tell(change.summary, *buttons, tone=Tone.GOOD)
        self._toast_timer.start()


def _as_entry(item: Item) -> Entry | None:
    return item.entry or (Entry("", item.suggestion.work) if item.suggestion.work else None)
