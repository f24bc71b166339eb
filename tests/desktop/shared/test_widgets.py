import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtGui import QColor, QPalette, QTextDocument
from PySide6.QtWidgets import QListWidget

from sidecite.desktop.shared import Impressions, Label, Tone, icon, impressions, open_link, plain_tip


@given(text=st.text(alphabet="<>&/\"'=;#bimg src", min_size=1))
def test_a_tooltip_shows_markup_as_it_is_written(qapp, text):
    document = QTextDocument()
    document.setHtml(plain_tip(text))
    assert document.toPlainText() == text


@pytest.mark.parametrize(
    "address", ["file:///tmp/x.sh", "javascript:void(0)", "zotero://select", "/tmp", "http:", ""]
)
def test_only_web_links_open(browser, address):
    assert not open_link(address)
    assert open_link("HTTPS://example.org/a")
    assert browser == ["https://example.org/a"]


def test_labels_and_icons_follow_a_change_to_a_dark_palette(qapp, qtbot):
    def lightness():
        dot = drawing.pixmap(24).toImage().pixelColor(12, 12)
        return dot.lightness(), label.palette().windowText().color().lightness()

    label, drawing, light = Label("Cited", Tone.ACCENT), icon("cited"), qapp.palette()
    qtbot.addWidget(label)
    before = lightness()
    qapp.setPalette(QPalette(QColor("#303030")))
    qapp.processEvents()
    after = lightness()
    qapp.setPalette(light)
    assert all(then < 128 < now for then, now in zip(before, after, strict=True))


def test_a_row_is_seen_once_and_only_when_it_is_on_screen(qtbot, monkeypatch):
    monkeypatch.setattr(impressions, "GLANCE_MS", 5)
    rows, seen = QListWidget(), []
    qtbot.addWidget(rows)
    rows.addItems(list(map(str, range(100))))
    rows.resize(100, 100)
    watcher = Impressions(rows.viewport(), lambda row: rows.visualItemRect(rows.item(row)))
    watcher.seen.connect(seen.append)
    watcher.watch(100)
    qtbot.wait(40)
    assert seen == []
    rows.show()
    qtbot.waitUntil(lambda: 0 in seen)
    rows.scrollToBottom()
    qtbot.waitUntil(lambda: 99 in seen)
    rows.scrollToTop()
    qtbot.wait(40)
    assert 50 not in seen
    assert len(seen) == len(set(seen))


def test_an_icon_without_room_draws_nothing_and_does_not_complain(qapp, qtlog):
    assert icon("add").pixmap(15, 0).isNull()
    assert not qtlog.records
