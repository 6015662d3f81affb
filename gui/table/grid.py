"""Paints the visible cells in one pass. Through a delegate, Qt would call into Python several times a cell."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics, QPainter, QPen
from PySide6.QtWidgets import QTableView

from engine.arrays import Ints
from engine.data.column import Column
from engine.data.dataset import EXCLUDED

from ..theme import Theme
from .headers import LEFT, PADDING, RIGHT
from .model import TableModel
from .selection import Area
from .sheet import DIGITS, cell_text

COMPUTED_DIGITS = 6
_FEWEST_DIGITS = 3


def paint_grid(painter: QPainter, view: QTableView, table: TableModel, areas: list[Area], theme: Theme) -> None:
    height, first = view.verticalHeader().defaultSectionSize(), max(view.rowAt(0), 0)
    ids = table.shown.between(first, first + view.viewport().height() // height + 2)
    top, sheet, room = view.rowViewportPosition(first), table.sheet, view.viewport().width()
    tops = range(top, top + len(ids) * height, height)
    last = view.columnAt(room - 1)
    columns = range(max(view.columnAt(0), 0), last + 1 if last >= 0 else len(sheet.columns))
    right = min(room, view.columnViewportPosition(columns[-1]) + view.columnWidth(columns[-1]))
    line, tint, metrics = theme.colour("grid"), theme.colour("points", 0.14), view.fontMetrics()

    for y, is_selected in zip(tops, _among(ids, table.workspace.selection), strict=True):
        if is_selected:
            for _ in range(1 if areas else 2):
                painter.fillRect(0, y, right, height, tint)
        painter.fillRect(0, y + height - 1, right, 1, line)
    excluded = [bool(sheet.data.flags.at(row) & EXCLUDED) for row in ids.tolist()]
    areas = [area for area in areas if area.rows.stop > first and area.rows.start < first + len(ids)]
    faint, muted = theme.colour("faint"), theme.colour("muted")
    for at in columns:
        column, x, width = sheet.columns[at], view.columnViewportPosition(at), view.columnWidth(at)
        for rows in (area.rows for area in areas if at in area.columns):
            start, stop = max(rows.start - first, 0), min(rows.stop - first, len(ids))
            painter.fillRect(x, top + start * height, width, (stop - start) * height, tint)
        painter.fillRect(x + width - 1, top, 1, len(ids) * height, line)
        if sheet.is_computed(at):
            values, digits = sheet.values(ids, at).tolist(), COMPUTED_DIGITS
            ink = muted if table.workspace.fitter.is_current else faint
        else:
            values, digits, ink = [float(column.values.at(row)) for row in ids.tolist()], DIGITS, theme.colour("text")
        x, width, side = x + PADDING, width - 2 * PADDING, LEFT if column.kind == "category" else RIGHT
        for y, value, is_excluded in zip(tops, values, excluded, strict=True):
            painter.setPen(muted if is_excluded else ink)
            painter.drawText(x, y, width, height, side, _fitting(column, value, digits, width, metrics))
    for y in (y for y, is_excluded in zip(tops, excluded, strict=True) if is_excluded):
        painter.fillRect(0, y + height // 2, right, 1, theme.colour("faint", 0.6))
    if view.hasFocus():
        painter.setPen(QPen(theme.colour("points"), 2))
        painter.drawRect(view.visualRect(view.currentIndex()).adjusted(1, 1, -1, -1))


def _among(ids: Ints, selection: Ints) -> list[bool]:
    found: list[bool] = (selection.searchsorted(ids, "right") > selection.searchsorted(ids)).tolist()
    return found


def _fitting(column: Column, value: float, digits: int, width: int, metrics: QFontMetrics) -> str:
    """A number that is too wide is rounded. It is never cut, which would show another number."""
    text = cell_text(column, value, digits)
    if column.kind != "number":
        return metrics.elidedText(text[:200], Qt.TextElideMode.ElideRight, width)
    while (excess := metrics.horizontalAdvance(text) - width) > 0:
        if digits == _FEWEST_DIGITS:
            return "###"
        digits = max(digits - 1 - excess // metrics.height(), _FEWEST_DIGITS)
        text = cell_text(column, value, digits)
    return text
