from collections import Counter
from threading import Event

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QAbstractItemView, QComboBox, QDialog, QHeaderView, QLineEdit

from sidecite.desktop.shared import Context, View
from sidecite.desktop.shell.window import MainWindow
from tests.support.catalogue import title_sheet
from tests.support.window import Author, answer, press


def start_again(author):
    author.window.close()
    author.wait()
    window = MainWindow(Context(author.window))
    author.qtbot.addWidget(window, before_close_func=lambda _: window.context.close())
    with author.qtbot.waitSignal(window.painted):
        window.show()
    again = Author(window, author.qtbot)
    again.open()
    return again


def test_the_next_start_has_the_same_paper_and_layout_but_no_notice(author, paper):
    assert "stays on this computer" in author.window.notice.label.text()
    frame = author.view.dock.parent()
    frame.addDockWidget(Qt.DockWidgetArea.LeftDockWidgetArea, author.view.dock)
    again = start_again(author)
    assert again.keys == author.keys
    assert again.view.dock.parent().dockWidgetArea(again.view.dock) == Qt.DockWidgetArea.LeftDockWidgetArea
    assert not again.window.notice.isVisible()


def test_a_title_typed_for_a_library_is_remembered(author, paper):
    author.keys_in("Ctrl+W")
    assert author.view.header.title.text() == ""
    author.type(author.view.header.title, "Firn and albedo")
    assert start_again(author).view.header.title.text() == "Firn and albedo"


def test_the_companion_is_the_panel_alone_narrow_and_on_top(author, paper):
    author.window.resize(780, 600)  # The test's screen is 800 pixels wide.
    window, dock_width = author.window, max(420, author.view.panel.minimumWidth())  # Fonts differ.
    author.view.dock.parent().resizeDocks([author.view.dock], [dock_width], Qt.Orientation.Horizontal)
    author.wait(lambda: author.view.dock.width() == dock_width)
    author.keys_in("Ctrl+Shift+M")
    assert window.windowHandle().flags() & Qt.WindowType.WindowStaysOnTopHint
    assert window.width() < 500
    assert author.page.isVisible()
    assert not author.view.library.isVisible()
    author.keys_in("Ctrl+D")
    assert author.view.panel.toast.isVisible()
    author.view.commands.widen.trigger()
    assert not window.windowHandle().flags() & Qt.WindowType.WindowStaysOnTopHint
    assert author.view.library.isVisible()
    assert window.width() > 700
    author.wait(lambda: author.view.dock.width() == dock_width)


def test_every_view_opens_and_no_two_of_its_shortcuts_clash(author, paper):
    window = author.window
    for number, view in reversed(list(enumerate(View, 1))):
        author.keys_in(f"Ctrl+{number}")
        assert window.pages.currentWidget() is window.pages.views[view]
        actions = [*window.actions(), *window.pages.views[view].actions()]
        keys = Counter(action.shortcut().toString() for action in actions)
        assert [key for key, uses in keys.items() if key and uses > 1] == []


def test_the_writing_keys_rest_while_another_view_is_in_front(author, paper):
    before = author.ids
    press(author.window.notice, "Open Insights")
    author.wait()
    author.keys_in("Ctrl+D")
    assert author.ids == before


def test_every_menu_action_has_a_shortcut_and_every_control_a_name(author, paper):
    actions = [action for menu in author.view.menus for action in menu.actions()]
    assert [a.text() for a in actions if a.text() and not a.menu() and a.shortcut().isEmpty()] == []
    for kind in (QAbstractButton, QLineEdit, QComboBox, QAbstractItemView):
        for control in author.window.findChildren(kind):
            if (
                control.isVisible()
                and not isinstance(control.parent(), QLineEdit)
                and not isinstance(control, QHeaderView)
            ):
                assert control.accessibleName() or (kind is QAbstractButton and control.text()), control
    author.keys_in("F1")
    assert author.window.findChild(QDialog).isVisible()


def test_settings_from_a_newer_version_are_reported_and_left_alone(author, paper, home):
    stored = home / "settings" / "writing.json"
    author.window.close()
    author.wait()
    stored.write_text('{"format": 99, "values": {}}')
    again = start_again(author)
    again.open(*paper)
    assert "newer Sidecite" in again.window.problem.label.text()
    assert again.ids
    assert stored.read_text() == '{"format": 99, "values": {}}'


def test_closing_asks_first_while_a_collection_is_being_made(window, settle):
    window.show_view(View.COLLECTIONS)
    settle()
    done = Event()
    window.pages.front.activity.run("earth", lambda _: done.wait(30), "")
    answer("Cancel")
    assert not window.close()
    answer("Stop It and Quit")
    assert window.close()
    done.set()


def test_a_collection_named_without_a_batch_goes_to_the_first_that_is_opened(
    window, settle, small_collection, tmp_path
):
    window.open_batch(None, "missing")
    settle()
    window.pages.front.open_batch(title_sheet(tmp_path / "batch.csv"))
    settle()
    assert "no collection called 'missing'" in window.pages.front.empty.text.text()
