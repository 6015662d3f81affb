"""Keeps the table's selected cells and the workspace's selected rows in step."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QItemSelection, QItemSelectionModel, QItemSelectionRange, QObject
from PySide6.QtWidgets import QTableView

from engine.arrays import Ints

from ..workspace import NO_ROWS
from .model import TableModel

# Qt compares every range with every other. Past this many it is told of none, and the table paints the rows itself.
MOST_RANGES = 200
_WORTH_ANOTHER_LOOK = 10_000  # rows; more, once found scattered, are left as they are
Select = QItemSelectionModel.SelectionFlag


class Area(NamedTuple):
    rows: range  # positions
    columns: range


class SelectionLink(QObject):
    def __init__(self, view: QTableView, table: TableModel) -> None:
        super().__init__(view)
        self._view, self._table, self._workspace = view, table, table.workspace
        self.areas: list[Area] = []  # empty when the workspace's rows are too scattered
        self._shown = NO_ROWS
        self._mirroring = False
        self._cell = (-1, -1)
        view.selectionModel().selectionChanged.connect(self._user_selected)
        table.modelAboutToBeReset.connect(self._remember_cell)
        table.modelReset.connect(self._restore_cell)
        table.rows_moved.connect(self._keep)
        self._workspace.selection_changed.connect(self._follow)

    def cells(self) -> tuple[Ints, list[int]]:
        """The ids of the selected rows in the order shown, and the selected columns."""
        shown = self._table.shown
        if not self.areas:
            positions = shown.positions(self._workspace.selection)
            ids = shown.between(0, len(shown))[positions] if len(positions) else NO_ROWS
            return ids, list(range(self._table.columnCount()))
        parts, done = [NO_ROWS], 0
        for rows in sorted((area.rows for area in self.areas), key=lambda rows: rows.start):
            if rows.stop > done:
                parts.append(shown.between(max(rows.start, done), rows.stop))
                done = rows.stop
        return np.concatenate(parts), sorted({column for area in self.areas for column in area.columns})

    def is_whole_rows(self) -> bool:
        return all(len(area.columns) == self._table.columnCount() for area in self.areas)

    def _user_selected(self) -> None:
        if not self._mirroring and not self._table.is_moving:
            self._read_areas()
            self._shown = np.sort(self.cells()[0]) if self.areas else NO_ROWS
            self._workspace.select(self._shown)
            self._shown = self._workspace.selection
            self._view.viewport().update()

    def _read_areas(self) -> None:
        selection = self._view.selectionModel().selection()
        self.areas = [
            Area(range(part.top(), part.bottom() + 1), range(part.left(), part.right() + 1))
            for part in map(selection.at, range(selection.count()))
        ]

    def _follow(self) -> None:
        self._table.follow()
        if not self._is_in_step():
            positions = self._mirror(range(self._table.columnCount()))
            if len(positions):
                self._reveal(positions)

    def _keep(self) -> None:
        """The same rows stay selected wherever they have gone."""
        width = self._table.columnCount()
        in_step = self._is_in_step()
        if in_step and self.areas:
            columns = self.areas[0].columns
            self._mirror(columns if columns.stop <= width else range(width))
        elif not in_step or 0 < len(self._shown) <= _WORTH_ANOTHER_LOOK:
            positions = self._mirror(range(width))
            if len(positions) == 1:
                self._reveal(positions)

    def _is_in_step(self) -> bool:
        return self._workspace.selection is self._shown or np.array_equal(self._workspace.selection, self._shown)

    def _mirror(self, columns: range) -> Ints:
        self._shown = self._workspace.selection
        positions, selection, index = self._table.shown.positions(self._shown), QItemSelection(), self._table.index
        breaks = np.flatnonzero(np.diff(positions) > 1)
        if len(positions) and len(breaks) < MOST_RANGES:
            for first, last in zip(
                positions[[0, *breaks + 1]].tolist(), positions[[*breaks, -1]].tolist(), strict=True
            ):
                selection.append(QItemSelectionRange(index(first, columns[0]), index(last, columns[-1])))
        self._mirroring = True
        self._view.selectionModel().select(selection, Select.ClearAndSelect)
        self._mirroring = False
        self._read_areas()
        self._view.viewport().update()
        return positions

    def _reveal(self, positions: Ints) -> None:
        view = self._view
        if view.state() == view.State.EditingState:
            return  # moving the current cell would close its editor
        at = min(int(positions.searchsorted(view.rowAt(0))), len(positions) - 1)
        column = max(view.currentIndex().column(), view.columnAt(0), 0)
        view.updateGeometries()  # a row added just now is not yet within the scroll bar's reach
        view.selectionModel().setCurrentIndex(self._table.index(int(positions[at]), column), Select.NoUpdate)

    def _remember_cell(self) -> None:
        self._cell = self._view.currentIndex().row(), self._view.currentIndex().column()

    def _restore_cell(self) -> None:
        self.make_current(*self._cell)

    def make_current(self, row: int, column: int) -> None:
        """The nearest cell that exists, without selecting it or scrolling to it."""
        index = self._table.index(min(row, self._table.rowCount() - 1), min(column, self._table.columnCount() - 1))
        self._view.setAutoScroll(False)
        self._view.selectionModel().setCurrentIndex(index, Select.NoUpdate)
        self._view.setAutoScroll(True)
