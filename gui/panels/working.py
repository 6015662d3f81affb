"""The Working tab: the calculation as a textbook sets it out, live."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QAbstractItemView, QHBoxLayout, QHeaderView, QSplitter, QTableView, QVBoxLayout

from engine.formatting import show
from engine.stats.working import MOST_ROWS, as_text, row_working, working

from ..actions import Command
from ..theme import Theme
from ..widgets import Label, Panel, button
from ..workspace import Workspace

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()
DIGITS = 6


class WorkingPanel(Panel):
    def __init__(self, workspace: Workspace, theme: Theme) -> None:
        super().__init__(workspace, theme)
        self._note, self._copy = Label(wrap=True, muted=True), button("Copy", self.copy)
        self._copy.setToolTip("Copy the working and the table, with every digit")
        self._steps, self._rows = _Sheet("Steps of the calculation", False), _Sheet("Working for each row", True)
        self._steps.horizontalHeader().hide()
        self._steps.horizontalHeader().setStretchLastSection(True)
        self._steps.setShowGrid(False)
        sheets = QSplitter(childrenCollapsible=False)
        for sheet in (self._steps, self._rows):
            sheets.addWidget(sheet)
        sheets.setSizes([5800, 4200])
        top = QHBoxLayout()
        top.addWidget(self._note, 1)
        top.addWidget(self._copy)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(6, 4, 6, 4)
        layout.setSpacing(4)
        layout.addLayout(top)
        layout.addWidget(sheets, 1)

    def refresh(self) -> None:
        fit = self.workspace.fit
        self._copy.setEnabled(fit is not None)
        for sheet in (self._steps, self._rows):
            sheet.setVisible(fit is not None)
            sheet.setEnabled(self.workspace.fitter.is_current)
        if fit is None:
            self._note.setText("The working appears once there is a line.")
            return
        worked, table = working(fit), row_working(fit)
        more = f" The table shows the first {MOST_ROWS} rows; Σ is of all." if fit.count > MOST_ROWS else ""
        self._note.setText(worked.note + more)
        lines = worked.lines
        self._steps.show_cells([""], [line.name for line in lines], [[f"= {line.worked(DIGITS)}"] for line in lines])
        labels = ["Σ", *(str(row + 1) for row in table.ids.tolist())]
        self._rows.show_cells(table.headings, labels, [table.totals, *table.cells.T.tolist()])

    def copy(self) -> None:
        self.workspace.fitter.when_final(lambda fit: QGuiApplication.clipboard().setText(as_text(fit)))

    def commands(self) -> list[Command]:
        return [Command("copy_working", "Copy the &working", self.copy, "Model", 5)]


class _Sheet(QTableView):
    def __init__(self, name: str, of_numbers: bool) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setMinimumSize(80, 40)
        self.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setTabKeyNavigation(False)
        self.setWordWrap(False)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setMinimumSectionSize(1)
        self._cells, self._of_numbers = _Cells(self), of_numbers
        self.setModel(self._cells)

    def show_cells(self, headings: list[str], labels: list[str], rows: list[Any]) -> None:
        self._cells.replace(headings, labels, rows)
        metrics = self.fontMetrics()
        self.verticalHeader().setDefaultSectionSize(metrics.height() + 4)
        widest = [
            max((self._cells.text(row, column) for row in range(min(len(rows), 20))), key=len)
            for column in range(len(headings))
        ]
        widths = [metrics.horizontalAdvance(max(pair, key=len)) + 14 for pair in zip(widest, headings, strict=True)]
        if not self._of_numbers:
            self.horizontalHeader().setMinimumSectionSize(widths[0])
        for column, width in enumerate(widths if self._of_numbers else ()):
            self.setColumnWidth(column, width)


class _Cells(QAbstractTableModel):
    """Rows of text, or of numbers with None for a blank. Numbers are formatted only when seen."""

    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self._headings: list[str] = []
        self._labels: list[str] = []
        self._rows: list[Any] = []

    def replace(self, headings: list[str], labels: list[str], rows: list[Any]) -> None:
        if (headings, labels) == (self._headings, self._labels):
            self._rows = rows
            self.dataChanged.emit(self.index(0, 0), self.index(len(rows) - 1, len(headings) - 1))
        else:
            self.beginResetModel()
            self._headings, self._labels, self._rows = headings, labels, rows
            self.endResetModel()

    def text(self, row: int, column: int) -> str:
        cell = self._rows[row][column]
        return cell if isinstance(cell, str) else "" if cell is None else show(cell, DIGITS)

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self._labels)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self._headings)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.DisplayRole:
            return self.text(index.row(), index.column())
        if role == Qt.ItemDataRole.TextAlignmentRole and len(self._headings) > 1:
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role != Qt.ItemDataRole.DisplayRole:
            return None
        return (self._headings if orientation == Qt.Orientation.Horizontal else self._labels)[section]
