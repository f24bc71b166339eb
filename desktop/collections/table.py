"""The list of collections, and the details of one."""

from collections.abc import Sequence
from html import escape
from typing import NamedTuple

from PySide6.QtWidgets import QHeaderView, QTextBrowser, QTreeWidget, QTreeWidgetItem

from sidecite.desktop import holdings
from sidecite.desktop.shared import Tone, icon, plain_tip
from sidecite.engine.records import Task
from sidecite.engine.sources import Holding
from sidecite.engine.writing import Coverage

COLUMNS = {
    "Name": "",
    "Records": "Works with a record of their own",
    "Years": "",
    "Covers": "How much of the open library the collection knows",
    "Citation recall": "The share of held-out references that came among the first ten suggestions",
    "Subject recall": "The share of held-out labels that came among the first ten suggestions",
    "Default for": "What it is used for with the open library, unless you choose another",
}
_COVERS, _DEFAULT = 3, 6


class Fit(NamedTuple):
    """How a collection suits the open library."""

    coverage: Coverage
    best_for: list[Task]


class CollectionTable(QTreeWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setRootIsDecorated(False)
        self.setAccessibleName("Collections")
        self.holdings: list[Holding] = []
        self.setHeaderLabels(list(COLUMNS))
        self.setAllColumnsShowFocus(True)
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.header().setMinimumSectionSize(self.fontMetrics().averageCharWidth() * 14)
        self.header().setMaximumSectionSize(self.fontMetrics().averageCharWidth() * 40)
        for column, tip in enumerate(COLUMNS.values()):
            self.headerItem().setToolTip(column, plain_tip(tip))

    @property
    def chosen(self) -> Holding | None:
        row = self.currentIndex().row()
        return self.holdings[row] if 0 <= row < len(self.holdings) else None

    def fill(self, found: list[Holding], choose: str = "") -> None:
        names = [holding.name for holding in found]
        choose = choose or (self.chosen.name if self.chosen else "")
        self.clear()
        self.holdings = found
        items = list(map(_item, found))
        self.addTopLevelItems(items)
        if items:
            self.setCurrentItem(items[names.index(choose) if choose in names else 0])

    def show_fits(self, fits: dict[str, Fit]) -> None:
        for row, holding in enumerate(self.holdings):
            if (fit := fits.get(holding.name)) and (item := self.topLevelItem(row)):
                covered = fit.coverage
                item.setText(_COVERS, f"{covered.found:,} of {covered.total:,} ({covered.share:.0%})")
                item.setText(_DEFAULT, ", ".join(fit.best_for))


def _item(holding: Holding) -> QTreeWidgetItem:
    summary, unfinished = holding.summary, holding.recipe.unfinished
    qualities = (summary.quality.get(task) for task in (Task.CITATIONS, Task.SUBJECTS))
    recalls = (f"{quality.recall:.0%}" if quality else "–" for quality in qualities)
    name = f"{holding.name} (unfinished)" if unfinished else holding.name
    item = QTreeWidgetItem([name, f"{summary.records:,}", holdings.years(summary), "–", *recalls, ""])
    item.setIcon(0, icon("warning", Tone.WARNING) if unfinished else icon("collection"))
    item.setToolTip(0, plain_tip(name))
    return item


class Details(QTextBrowser):
    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.setAccessibleName("Details of the chosen collection")
        self.document().setDocumentMargin(12)

    def describe(self, holding: Holding | None) -> None:
        if holding is None:
            self.clear()
            return
        parts = [f"<h3>{escape(holding.name)}</h3>", _table(holdings.facts(holding))]
        for title, header, rows in holdings.measurements(holding.summary):
            parts += f"<h4>{escape(title)}</h4>", _table(rows, header)
        if holding.built and not holding.summary.quality:
            parts.append(f"<p>{escape(holdings.UNMEASURED)}</p>")
        self.setHtml("".join(parts))


def _table(rows: Sequence[Sequence[str]], header: Sequence[str] = ()) -> str:
    def line(cells: Sequence[str], tag: str) -> str:
        style = 'align="left" style="padding-right: 20px"'
        return "<tr>" + "".join(f"<{tag} {style}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"

    return f"<table>{line(header, 'th') if header else ''}{''.join(line(row, 'td') for row in rows)}</table>"
