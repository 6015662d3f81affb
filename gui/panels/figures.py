"""A read-only table of numbers: short on screen, in full when copied."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QFrame, QHeaderView, QTableWidget, QTableWidgetItem

from engine.data.column import exact_text
from engine.files.cells import guard_text
from engine.formatting import show

from ..theme import Theme
from ..widgets import as_html


@dataclass(frozen=True)
class Cell:
    text: str
    tip: str = ""
    colour: str = "text"
    exact: float | None = None


def number(value: float | None, digits: int = 5, reason: str = "", colour: str = "text") -> Cell:
    """`reason` explains the dash that stands for an undefined value."""
    text = f"{value:,}" if isinstance(value, int) else show(value, digits)
    return Cell(text, reason if value is None else "", colour, value)


def heading(text: str, tip: str = "") -> Cell:
    return Cell(text, tip, "muted")


class Figures(QTableWidget):
    """The first column takes the spare width. With `most_rows`, the table is as tall as its rows, up to that many."""

    def __init__(self, theme: Theme, name: str, most_rows: int | None = None) -> None:
        super().__init__()
        self._theme, self._most_rows = theme, most_rows
        self._cells: Sequence[Sequence[Cell]] = []
        self.setAccessibleName(name)
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.hide()
            header.setMinimumSectionSize(8)
        theme.changed.connect(self._start_afresh)

    def show_rows(self, rows: Sequence[Sequence[Cell]]) -> None:
        if (len(rows), len(rows[0]) if rows else 0) != (self.rowCount(), self.columnCount()) or not self._cells:
            self._reshape(len(rows), len(rows[0]) if rows else 0)
        metrics, before, self._cells = self.fontMetrics(), self._cells, rows
        for row, cells in enumerate(rows):
            for column, cell in enumerate(cells):
                old = before[row][column]
                if cell == old or (item := self.item(row, column)) is None:
                    continue
                item.setText(cell.text)
                if cell.tip != old.tip:
                    item.setToolTip(as_html(cell.tip) if cell.tip else "")
                if cell.colour != old.colour:
                    item.setForeground(self._theme.colour(cell.colour))
                # Columns only widen, so that they do not jitter during a drag.
                if column and (width := metrics.horizontalAdvance(cell.text) + 12) > self.columnWidth(column):
                    self.setColumnWidth(column, width)

    def _reshape(self, rows: int, columns: int) -> None:
        self.setRowCount(rows)
        self.setColumnCount(columns)
        self._cells = [[Cell("")] * columns] * rows
        height = self.fontMetrics().height() + 4
        self.verticalHeader().setDefaultSectionSize(height)
        for column in range(columns):
            self.setColumnWidth(column, 8)
            for row in range(rows):
                item = QTableWidgetItem()
                side = Qt.AlignmentFlag.AlignRight if column else Qt.AlignmentFlag.AlignLeft
                item.setTextAlignment(side | Qt.AlignmentFlag.AlignVCenter)
                self.setItem(row, column, item)
        if columns:
            self.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        if self._most_rows:
            self.setFixedHeight(height * min(rows, self._most_rows))

    def _start_afresh(self) -> None:
        rows, self._cells = self._cells, []
        self.show_rows(rows)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self._start_afresh()

    def copy(self) -> None:
        """The selected cells, as a spreadsheet pastes them."""
        lines: dict[int, list[str]] = {}
        for index in sorted(self.selectedIndexes(), key=lambda index: (index.row(), index.column())):
            cell = self._cells[index.row()][index.column()]
            lines.setdefault(index.row(), []).append(_pasted(cell))
        QApplication.clipboard().setText("\n".join("\t".join(line) for line in lines.values()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        else:
            super().keyPressEvent(event)


def _pasted(cell: Cell) -> str:
    return guard_text(" ".join(cell.text.split())) if cell.exact is None else exact_text(cell.exact)
