"""Every command that acts on an open batch, with its keys. The menu and the list of keys come from here."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtWidgets import QComboBox

from sidecite.desktop.labelling.workbench import Workbench
from sidecite.engine.labelling import State


class Command(NamedTuple):
    text: str
    keys: tuple[str, ...]
    act: Callable[[Workbench], object]
    icon: str = ""
    repeats: bool = False  # while its key is held, which must not wave records or labels through


def _cycle(box: QComboBox) -> None:
    box.setCurrentIndex((box.currentIndex() + 1) % box.count())


FINISH = Command("Finish", ("Return", "Enter"), lambda bench: bench.mark(State.FINISHED), "check")
SKIP = Command("Skip", ("S",), lambda bench: bench.mark(State.SKIPPED), "skip")
UNDO = Command("Undo", ("U", "Ctrl+Z"), Workbench.undo, "undo", repeats=True)
COMMANDS = (
    FINISH,
    SKIP,
    UNDO,
    Command("Next record", ("N", "Right"), lambda bench: bench.step(1), repeats=True),
    Command("Previous record", ("P", "Left"), lambda bench: bench.step(-1), repeats=True),
    Command("Add the highlighted concept", ("Space",), Workbench.add_highlighted),
    Command(
        "Reject the suggestion or remove the label", ("X", "Del", "Backspace"), Workbench.drop_highlighted
    ),
    Command("Never suggest the highlighted concept", ("B",), Workbench.block),
    Command("Follow the guideline hint", ("G",), Workbench.follow_hint),
    Command("Search the vocabulary", ("/", "Ctrl+F"), lambda bench: bench.candidates.search.setFocus()),
    Command("Browse the highlighted concept's relatives", ("R", "Ctrl+R"), Workbench.browse),
    Command("Go to the record's labels", ("L",), lambda bench: bench.record.labels.setFocus()),
    Command("Edit the title", ("E",), lambda bench: bench.record.title.setFocus()),
    Command("Paste a summary", ("Ctrl+V",), Workbench.paste_summary),
    Command("Back to the suggestions", ("Esc",), Workbench.back),
    Command("Change the filter", ("F",), lambda bench: _cycle(bench.queue.filter)),
    Command("Change the order", ("O",), lambda bench: _cycle(bench.queue.sorting)),
    Command("Set the highlighted concept's MARC tag…", ("T",), Workbench.set_tag),
    Command("Copy the labels", ("Ctrl+C",), lambda bench: bench.copy(as_marc=False)),
    Command("Copy the labels as MARC fields", ("Ctrl+Shift+C",), lambda bench: bench.copy(as_marc=True)),
)
