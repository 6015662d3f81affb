"""A read-only table of numbers: short on screen, in full when copied."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QApplication, QFrame, QTableWidget, QTableWidgetItem

from engine.data.column import exact_text
from engine.files.cells import guard_text
from engine.formatting import show

from ..theme import Theme
from ..widgets import as_html

PADDING = 12
# Names keep this many line heights of width, and the table scrolls sideways if it must.
LEAST_NAME_WIDTH = 6
REST_MS = 500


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
    """The first column takes the spare width. With `most_rows`, the table is as tall as its rows, up to that many.

    Where the names would not fit, the columns headed as in `dispensable` are hidden, in that order.
    """

    def __init__(self, theme: Theme, name: str, most_rows: int | None = None, dispensable: Sequence[str] = ()) -> None:
        super().__init__()
        self._theme, self._most_rows, self._dispensable = theme, most_rows, dispensable
        self._widths: list[int] = []  # what each column needs
        self._cells: Sequence[Sequence[Cell]] = []
        self.setAccessibleName(name)
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setHorizontalScrollMode(QTableWidget.ScrollMode.ScrollPerPixel)
        self.setTabKeyNavigation(False)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.hide()
            header.setMinimumSectionSize(8)
        self._is_cramped = False
        self._at_rest = QTimer(self, singleShot=True, interval=REST_MS)
        self._at_rest.timeout.connect(self._narrow)
        theme.changed.connect(self._start_afresh)

    def show_rows(self, rows: Sequence[Sequence[Cell]]) -> None:
        if _outline(rows) != _outline(self._cells) or not self._cells:
            self._reshape(len(rows), len(rows[0]) if rows else 0)
        metrics, before, self._cells, widths = self.fontMetrics(), self._cells, rows, self._widths.copy()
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
                self._widths[column] = max(self._widths[column], metrics.horizontalAdvance(cell.text) + PADDING)
        if self._widths != widths:
            self._share_width()
        if self._is_cramped:
            self._at_rest.start()

    def _narrow(self) -> None:
        """Takes back the room of long numbers that have gone."""
        measure = self.fontMetrics().horizontalAdvance
        self._widths = [max(measure(cell.text) for cell in cells) + PADDING for cells in zip(*self._cells, strict=True)]
        self._share_width()

    def _share_width(self) -> None:
        if not self._cells:
            return
        names, *widths = self._widths
        room, titles = self.viewport().width(), [cell.text for cell in self._cells[0][1:]]
        self._is_cramped = sum(self._widths) > room
        for title in self._dispensable:
            if title in titles and sum(widths) + names > room:
                widths[titles.index(title)] = 0
        least = min(names, LEAST_NAME_WIDTH * self.fontMetrics().height())
        for column, width in enumerate([max(room - sum(widths), least), *widths]):
            self.setColumnHidden(column, not width)
            self.setColumnWidth(column, width)
        if self._most_rows:
            bar = self.horizontalScrollBar().sizeHint().height() * (least + sum(widths) > room)
            self.setFixedHeight(self.rowHeight(0) * min(self.rowCount(), self._most_rows) + bar)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._share_width()
        super().resizeEvent(event)

    def _reshape(self, rows: int, columns: int) -> None:
        self.setRowCount(rows)
        self.setColumnCount(columns)
        self._cells, self._widths = [[Cell("")] * columns] * rows, [1] * columns
        height = self.fontMetrics().height() + 4
        self.verticalHeader().setDefaultSectionSize(height)
        for column in range(columns):
            for row in range(rows):
                item = QTableWidgetItem()
                side = Qt.AlignmentFlag.AlignRight if column else Qt.AlignmentFlag.AlignLeft
                item.setTextAlignment(side | Qt.AlignmentFlag.AlignVCenter)
                self.setItem(row, column, item)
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


def _outline(rows: Sequence[Sequence[Cell]]) -> list[object]:
    """What stays the same while only the numbers change."""
    return [(len(row), row[0].text) for row in rows]


def _pasted(cell: Cell) -> str:
    return guard_text(" ".join(cell.text.split())) if cell.exact is None else exact_text(cell.exact)
