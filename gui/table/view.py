"""The table on screen, with a spreadsheet's keys."""

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QFontMetrics, QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractItemDelegate, QLineEdit, QStyledItemDelegate, QTableView, QWidget

from ..theme import Theme
from .grid import COMPUTED_DIGITS, paint_grid
from .headers import PADDING, ColumnHeader, RowHeader
from .model import Index, TableModel
from .selection import SelectionLink
from .sheet import cell_text
from .summaries import Summaries

Hint, Key, Trigger = QAbstractItemDelegate.EndEditHint, Qt.Key, QTableView.EditTrigger

_MEASURED_ROWS, _MEASURED_COLUMNS = 30, 60


class _KeepsTyping(QStyledItemDelegate):
    def setEditorData(self, editor: QWidget, index: Index) -> None:
        """A fit that arrives from the background must not wipe what is half typed."""
        if not (isinstance(editor, QLineEdit) and editor.isModified()):
            super().setEditorData(editor, index)


class TableView(QTableView):
    row_wanted = Signal()
    erase_wanted = Signal()

    def __init__(self, table: TableModel, summaries: Summaries, theme: Theme) -> None:
        super().__init__()
        self.table, self._theme = table, theme
        self._tabbed_from: int | None = None
        self.setObjectName("data_table")
        self.setAccessibleName("Data table")
        self.header = ColumnHeader(table, summaries, theme)
        self.setHorizontalHeader(self.header)
        self.setVerticalHeader(RowHeader(table, theme))
        self.setModel(table)
        self.setItemDelegate(_KeepsTyping(self))
        self.setSortingEnabled(True)
        self.setEditTriggers(Trigger.DoubleClicked | Trigger.EditKeyPressed | Trigger.AnyKeyPressed)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.link = SelectionLink(self, table)
        table.columns_changed.connect(self.fit_columns)
        table.arrangement_changed.connect(self._show_sort)
        table.dataChanged.connect(self.verticalHeader().viewport().update)
        table.workspace.opened.connect(self._go_home)
        self.pressed.connect(self._end_tabbing)

    @property
    def current_column(self) -> int:
        return max(self.currentIndex().column(), 0)

    def go_to(self, position: int, column: int) -> None:
        self.updateGeometries()
        index = self.table.index(position, column)
        self.selectionModel().setCurrentIndex(index, self.selectionModel().SelectionFlag.ClearAndSelect)

    def finish_editing(self) -> None:
        if editor := self._editor():
            self.commitData(editor)
            self.closeEditor(editor, Hint.NoHint)

    def fit_columns(self) -> None:
        """Wide enough for the names and the first cells, and wider if that leaves room to spare."""
        sheet, metrics = self.table.sheet, self.fontMetrics()
        bold, small = map(QFontMetrics, self.header.fonts())
        self.verticalHeader().setDefaultSectionSize(metrics.height() + 7)
        self.header.setDefaultSectionSize(7 * metrics.height())
        ids, widths = self.table.shown.between(0, _MEASURED_ROWS), []
        for at, column in enumerate(sheet.columns[:_MEASURED_COLUMNS]):
            values = sheet.values(ids, at).tolist()
            under = column.kind + (", 99 blank" if any(value != value for value in values) else "  ")
            texts = [cell_text(column, value, COMPUTED_DIGITS + 1)[:40] for value in values]
            header = bold.horizontalAdvance(f"▲ {column.name}"), small.horizontalAdvance(under)
            widest = max(*header, *map(metrics.horizontalAdvance, ["-000.00", *texts]))
            widths.append(min(widest, 11 * metrics.height()) + 2 * PADDING + 2)
        taken = self.verticalHeader().sizeHint().width() + self.verticalScrollBar().sizeHint().width() + 4
        spare = max(self.width() - taken - sum(widths), 0) // max(len(widths), 1)
        for at, width in enumerate(widths):
            self.setColumnWidth(at, width + min(spare, width))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            if self.table.rowCount() and self.table.columnCount():
                paint_grid(painter, self, self.table, self.link.areas, self._theme)
                return
            empty = "No rows yet. Click the plot, type a value here, or paste a table."
            painter.setPen(self._theme.colour("muted"))
            painter.drawText(
                self.viewport().rect().adjusted(16, 0, -16, 0),
                int(Qt.AlignmentFlag.AlignCenter) | int(Qt.TextFlag.TextWordWrap),
                "No row passes the filter." if self.table.arrangement.filter else empty,
            )

    def event(self, event: QEvent) -> bool:
        """Qt places the Menu key's menu without allowing for the headers, which would point at another row."""
        if isinstance(event, QContextMenuEvent) and event.reason() == QContextMenuEvent.Reason.Keyboard:
            self.scrollTo(self.currentIndex())
            self.customContextMenuRequested.emit(self.visualRect(self.currentIndex()).center())
            event.accept()
            return True
        return super().event(event)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self.fit_columns()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, row = event.key(), self.currentIndex().row()
        if self._editor():  # the editor passes on the keys that it has no use for
            if key in (Key.Key_Up, Key.Key_Down):
                self.finish_editing()
                super().keyPressEvent(event)
        elif key in (Key.Key_Delete, Key.Key_Backspace):
            self.erase_wanted.emit()
        elif key in (Key.Key_Return, Key.Key_Enter):
            if row == self.table.rowCount() - 1:
                self.row_wanted.emit()
            else:
                self._move_down()
        elif key == Key.Key_Insert:
            self.row_wanted.emit()
        else:
            if not self.table.rowCount() and event.text().strip() and event.text().isprintable():
                self.row_wanted.emit()
            if key not in (Key.Key_Tab, Key.Key_Shift) and not event.text():
                self._end_tabbing()
            super().keyPressEvent(event)

    def focusNextPrevChild(self, forwards: bool) -> bool:
        """Tab moves along the row and then out of the table, so that the keyboard is never trapped."""
        column = self.currentIndex().column() + (1 if forwards else -1)
        if self.hasFocus() and self.currentIndex().isValid() and 0 <= column < self.table.columnCount():
            self.go_to(self.currentIndex().row(), column)
            return True
        return QWidget.focusNextPrevChild(self, forwards)

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        refused, self.table.refused = self.table.refused, False
        if hint == Hint.EditNextItem and self._tabbed_from is None:
            self._tabbed_from = self.current_column
        super().closeEditor(editor, Hint.NoHint)
        if refused:
            return
        if hint == Hint.SubmitModelCache:
            self._move_down()
        elif hint in (Hint.EditNextItem, Hint.EditPreviousItem):
            step = self.CursorAction.MoveNext if hint == Hint.EditNextItem else self.CursorAction.MovePrevious
            target = self.moveCursor(step, Qt.KeyboardModifier.NoModifier)
            if abs(target.row() - self.currentIndex().row()) <= 1 and (target.row(), target.column()) != (0, 0):
                self.go_to(target.row(), target.column())
            elif hint == Hint.EditPreviousItem:
                self.go_to(0, 0)

    def _editor(self) -> QLineEdit | None:
        editor = self.indexWidget(self.currentIndex())
        return editor if isinstance(editor, QLineEdit) else None

    def _move_down(self) -> None:
        """Back to the column where a run of Tabs began."""
        column = self.current_column if self._tabbed_from is None else self._tabbed_from
        self._end_tabbing()
        self.go_to(min(self.currentIndex().row() + 1, self.table.rowCount() - 1), column)

    def _end_tabbing(self) -> None:
        self._tabbed_from = None

    def _go_home(self) -> None:
        self.selectionModel().clearCurrentIndex()
        self.horizontalScrollBar().setValue(0)
        self.scrollToTop()

    def _show_sort(self) -> None:
        arrangement, names = self.table.arrangement, self.table.sheet.names
        order = Qt.SortOrder.DescendingOrder if arrangement.descending else Qt.SortOrder.AscendingOrder
        self.header.setSortIndicator(-1 if arrangement.sort is None else names.index(arrangement.sort), order)
        self.header.viewport().update()
