"""The log itself, newest first."""

from collections.abc import Callable

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QHeaderView, QTableView

from sidecite.desktop.shared import plain_tip
from sidecite.engine.clicks import Row

_Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
# Each column's width in characters, and its text.
COLUMNS: dict[str, tuple[int, Callable[[Row], str]]] = {
    "Time": (21, lambda row: f"{row.time.astimezone():%Y-%m-%d %H:%M}"),
    "Suggestion": (44, lambda row: row.item_name or row.item or "(not in the imported file)"),
    "Action": (15, lambda row: ", ".join(row.actions)),
    "Rank": (7, lambda row: str(row.rank)),
    "Task": (11, lambda row: str(row.task)),
    "Algorithm": (20, lambda row: row.algorithm),
    "Arm": (10, lambda row: row.arm),
    "Collection": (14, lambda row: row.collection),
}


class _Model(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.rows: list[Row] = []
        self._texts = [text for _, text in COLUMNS.values()]

    def rowCount(self, parent: _Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: _Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(COLUMNS)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> str | None:
        is_title = orientation == Qt.Orientation.Horizontal and role == Qt.ItemDataRole.DisplayRole
        return list(COLUMNS)[section] if is_title else None

    def data(self, index: _Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        if role == Qt.ItemDataRole.DisplayRole:
            return self._texts[index.column()](self.rows[index.row()])
        if role == Qt.ItemDataRole.ToolTipRole:
            return plain_tip(_details(self.rows[index.row()]))
        return None


def _details(row: Row) -> str:
    features = ", ".join(f"{name} {value:.4g}" for name, value in row.features.items())
    chosen = (
        f"{row.algorithm} was chosen with probability {row.probability:.2g} and took {row.latency_ms:.1f} ms."
    )
    return "\n".join(filter(None, [row.item_name, row.item, chosen, features and f"Features: {features}"]))


class LogTable(QTableView):
    def __init__(self) -> None:
        super().__init__()
        self._model = _Model()
        self.setModel(self._model)
        self.setAccessibleName("The click log")
        self.setAlternatingRowColors(True)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setWordWrap(False)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)
        header = self.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        header.setStretchLastSection(True)
        for column, (width, _) in enumerate(COLUMNS.values()):
            header.resizeSection(column, width * self.fontMetrics().averageCharWidth())

    def show_rows(self, rows: list[Row]) -> None:
        self._model.beginResetModel()
        self._model.rows = rows
        self._model.endResetModel()
