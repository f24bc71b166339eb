"""What a user does in the window. A tour acts, then yields the step's name and a test of its end."""

import faulthandler
import json
import os
import sys
import time
import traceback

from PySide6.QtCore import QObject, Qt, QTimer

from sidecite.desktop.shared import View

BEAT_MS = 5
PATIENCE = 90  # seconds for a whole tour
RECORDS = 10


def start(window):
    def has_cards():
        view = window.pages.views.get(View.WRITING)
        if view and window.context.runner.idle and not view.panel.page.list.items:
            raise RuntimeError(f"There are no suggestions: {view.panel.page.empty.text.text()}")
        return view and view.panel.page.list.items

    yield "first suggestions", has_cards


def writing(window):
    yield from start(window)
    from sidecite.desktop.writing.card import Verb

    view = window.pages.front
    panel, library = view.panel, view.library

    def new_reply():
        old = panel.page.reply
        return lambda: panel.page.reply is not old

    for name, task in (("related works", "related"), ("subjects", "subjects"), ("the search tab", None)):
        panel.show_task(task)
        yield name, new_reply()
    panel.search.reset(max(library.table.entries.rows[0].work.title.split(), key=len))
    panel.search.typed.emit()
    yield "search the collection", new_reply()
    panel.show_task("citations")
    yield "missing citations", new_reply()
    entries = len(library.table.entries.rows)
    page = panel.page
    row = next(row for row, item in enumerate(page.list.items) if Verb.ADD in page.verbs(item))
    page.list.cards[row].invoked.emit(Verb.ADD)
    yield "add a suggestion", lambda: len(library.table.entries.rows) > entries
    library.search.reset(library.table.entries.rows[0].key)
    library.search.typed.emit()
    yield "search the library", lambda: len(library.table.entries.rows) < entries


def browsing(window):
    yield from start(window)
    for view in (View.COLLECTIONS, View.INSIGHTS):
        window.show_view(view)
        yield f"open {view.title()}", lambda: window.context.runner.idle


def labelling(window):
    def has_offers():
        view = window.pages.views.get(View.LABELLING)
        return view and view.bench and view.bench.candidates.offered

    yield "first suggestions", has_offers
    from sidecite.engine.labelling import State

    bench, advice = window.pages.front.bench, []
    bench.candidates.advised.connect(advice.append)
    word = next(iter(bench.candidates.offered.values())).name
    for length in range(1, len(word) + 1):
        bench.candidates.search.setText(word[:length])
        yield "a key in the vocabulary search", lambda: True
    bench.back()
    for _ in range(RECORDS):
        if bench.candidates.offered:
            advice.clear()
            bench.accept(next(iter(bench.candidates.offered)))
            yield "accept a label", lambda: advice
        advice.clear()
        bench.mark(State.FINISHED)
        yield "next record", lambda: advice


TOURS = {tour.__name__: tour for tour in (start, writing, browsing, labelling)}


class Guide(QObject):
    """Takes a step whenever the window is at rest. A timer that should beat steadily shows its stalls."""

    def __init__(self, window, tour, painted):
        super().__init__(window)
        self._window = window
        self._found = {"painted": painted, "steps": [], "stalls": {}}
        self._name = ""
        self._began = self._beaten = painted
        self._script = self._follow(TOURS[tour](window))
        window.context.error.connect(lambda text: text and _give_up(text))
        faulthandler.dump_traceback_later(PATIENCE, exit=True)  # A dialog would wait for ever.
        timer = QTimer(self, interval=BEAT_MS, timerType=Qt.TimerType.PreciseTimer)
        timer.timeout.connect(self._beat)
        timer.start()

    def _beat(self):
        now, stalls = time.monotonic(), self._found["stalls"]
        stalls[self._name] = max(stalls.get(self._name, 0), now - self._beaten)
        self._beaten = now
        try:
            next(self._script, None)
        except Exception:
            _give_up(traceback.format_exc())

    def _follow(self, tour):
        cpu = time.process_time()
        for self._name, is_done in tour:
            yield  # Let Qt paint what the action changed.
            while not is_done():
                yield
            self._found["steps"].append(
                (self._name, time.monotonic() - self._began, time.process_time() - cpu)
            )
            yield
            while not self._window.context.runner.idle:
                yield
            self._began, cpu = time.monotonic(), time.process_time()
        print(json.dumps(self._found))
        self._window.close()


def _give_up(reason):
    """Qt would swallow an exception, and the window would stay open for ever."""
    print(reason, file=sys.stderr, flush=True)
    os._exit(1)
