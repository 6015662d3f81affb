"""The workspace's table as a Qt model. It holds no cells, only which rows are shown and in what order."""

from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal

from engine.arrays import Ints
from engine.data.dataset import Dataset
from engine.data.ordering import RowFilter
from engine.data.pasting import put_texts
from engine.problems import Problem, SlopewiseError

from ..workspace import NO_ROWS, Workspace
from .sheet import Arrangement, Sheet, cell_text
from .shown import ShownRows, gone_and_come

Index = QModelIndex | QPersistentModelIndex
Role, Flag = Qt.ItemDataRole, Qt.ItemFlag

LANE = "table order"
QUICK_CELLS = 100_000
TOP = QModelIndex()
_READ_ONLY = Flag.ItemIsEnabled | Flag.ItemIsSelectable
_EDITABLE = _READ_ONLY | Flag.ItemIsEditable
_TEXT_ROLES = (Role.DisplayRole, Role.EditRole, Role.AccessibleTextRole)


class TableModel(QAbstractTableModel):
    """As in a spreadsheet, a sort or filter is applied once: an edited row stays put and a new one comes last."""

    rows_moved = Signal()
    columns_changed = Signal()
    arrangement_changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.workspace = workspace
        self.sheet = Sheet(workspace.data)
        self.shown = ShownRows(workspace.data)
        self.arrangement = self._applied = Arrangement()
        self.is_moving = False  # while it is, Qt's changes to the selection are not the user's
        self.refused = False  # whether the last typed text was
        self._height, self._width = len(self.shown), len(self.sheet.columns)
        workspace.opened.connect(self._start_afresh)

    def rowCount(self, parent: Index = TOP) -> int:
        return 0 if parent.isValid() else self._height

    def columnCount(self, parent: Index = TOP) -> int:
        return 0 if parent.isValid() else self._width

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _READ_ONLY if self.sheet.is_computed(index.column()) else _EDITABLE

    def data(self, index: Index, role: int = Role.DisplayRole) -> str | None:
        if role not in _TEXT_ROLES or not index.isValid():
            return None
        column = self.sheet.columns[index.column()]
        value = float(self.sheet.values(self.shown.between(index.row(), index.row() + 1), index.column())[0])
        return column.text(value) if role == Role.EditRole else cell_text(column, value)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> str | None:
        if role not in _TEXT_ROLES:
            return None
        if orientation == Qt.Orientation.Horizontal:
            return self.sheet.names[section] if 0 <= section < self._width else None
        return str(self.shown.at(section) + 1) if 0 <= section < self._height else None

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        if role != Role.EditRole or not index.isValid() or self.sheet.is_computed(index.column()):
            return False
        row, name, text = self.shown.at(index.row()), self.sheet.names[index.column()], str(value)
        self.refused = text != self.data(index, Role.EditRole) and not self.workspace.edit(
            "Edit cell", lambda document: put_texts(document, [row], [name], [[text]])
        )
        return not self.refused

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        name = self.sheet.names[column] if 0 <= column < self._width else None
        wanted = Arrangement(name, name is not None and order == Qt.SortOrder.DescendingOrder, self.arrangement.filter)
        if wanted != self.arrangement:
            self.arrange(wanted)

    def set_filter(self, test: RowFilter | None) -> None:
        self.arrange(replace(self.arrangement, filter=test))

    def arrange(self, arrangement: Arrangement) -> None:
        sheet, runner = self.sheet, self.workspace.runner
        runner.cancel(LANE)
        self.arrangement = arrangement
        self.arrangement_changed.emit()
        if sheet.data.size * self._width > QUICK_CELLS:
            label = "Filtering" if arrangement.filter else "Sorting"
            runner.submit(
                LANE, lambda: sheet.arranged(arrangement), lambda rows: self._adopt(rows, sheet), self._failed, label
            )
            return
        try:
            self._adopt(sheet.arranged(arrangement), sheet)
        except SlopewiseError as error:
            self._failed(error.problem)

    def follow(self) -> None:
        """Catch up with the workspace."""
        workspace, old = self.workspace, self.sheet
        fit = workspace.fit if workspace.view.fitted_columns else None
        new = Sheet(workspace.data, workspace.view.fitted_columns, fit.model if fit else None)
        if (new.data, new.with_fitted, new.model) == (old.data, old.with_fitted, old.model):
            return
        gone, come = (self.shown.order.slots_of(ids) for ids in gone_and_come(old.data, new.data))
        # Undo can bring back a row that the order never saw, or take away one whose id will be given out again.
        outdated = (come < 0).any() or new.data.size < len(self.shown.order.slots)
        gone, come = gone[gone >= 0], come[come >= 0]
        self.shown.reserve(come)
        if new.names != old.names or any(a.kind != b.kind for a, b in zip(old.columns, new.columns, strict=True)):
            self._change_columns(new, gone, come)
        elif len(gone) or len(come):
            self._change_rows(new, gone, come)
        else:
            self.sheet = new
        if outdated:
            self.arrange(self.arrangement)
        if self._height and (not len(come) or new.with_fitted):
            self.dataChanged.emit(self.createIndex(0, 0), self.createIndex(self._height - 1, self._width - 1))

    def _change_rows(self, sheet: Sheet, gone: Ints, come: Ints) -> None:
        if len(gone) + len(come) > 1:
            self._reset(sheet, self.shown, gone, come)
            return
        position = int(self.shown.shown_before(np.concatenate([gone, come]))[0])
        self.is_moving = True
        (self.beginInsertRows if len(come) else self.beginRemoveRows)(TOP, position, position)
        self._take(sheet, gone, come)
        (self.endInsertRows if len(come) else self.endRemoveRows)()
        self.is_moving = False
        self.rows_moved.emit()

    def _change_columns(self, sheet: Sheet, gone: Ints, come: Ints) -> None:
        before, test, sort = self.sheet, self.arrangement.filter, self.arrangement.sort
        renamed = _renamed(before.data, sheet.data)
        self._reset(sheet, self.shown, gone, come)
        if test and test.column is not None:
            name = renamed.get(test.column, test.column)
            same_kind = name in sheet.data and sheet.data[name].kind == before.data[test.column].kind
            test = replace(test, column=name) if same_kind else None
        sort = None if sort is None else renamed.get(sort, sort)
        kept = Arrangement(sort, self.arrangement.descending, test) if sort in sheet.names else Arrangement(filter=test)
        self.columns_changed.emit()
        if self.arrangement != Arrangement():
            self._applied = Arrangement()  # it may name a column that is gone
            self.arrange(kept)
        if renamed:
            self._rename_in_view(renamed)

    def _rename_in_view(self, renamed: dict[str, str]) -> None:
        view = self.workspace.view
        changes = {
            key: renamed[name] for key in ("x", "second", "colour_by") if (name := getattr(view, key)) in renamed
        }
        self.workspace.set_view(held={renamed.get(name, name): value for name, value in view.held.items()}, **changes)

    def _adopt(self, shown: ShownRows, source: Sheet) -> None:
        """The table may have been edited since `source` was sent off to be sorted."""
        gone, come = (shown.order.slots_of(ids) for ids in gone_and_come(source.data, self.sheet.data))
        shown.reserve(come)
        self._applied = self.arrangement
        self._reset(self.sheet, shown, gone[gone >= 0], come[come >= 0])
        if (come < 0).any():
            self.arrange(self.arrangement)

    def _failed(self, problem: Problem) -> None:
        self.arrangement = self._applied
        if self._applied == Arrangement():
            self._reset(self.sheet, ShownRows(self.sheet.data))
        self.arrangement_changed.emit()
        self.workspace.notify(problem)

    def _start_afresh(self) -> None:
        self.workspace.runner.cancel(LANE)
        self.arrangement = self._applied = Arrangement()
        self._reset(Sheet(self.workspace.data), ShownRows(self.workspace.data))
        self.columns_changed.emit()
        self.arrangement_changed.emit()

    def _reset(self, sheet: Sheet, shown: ShownRows, gone: Ints = NO_ROWS, come: Ints = NO_ROWS) -> None:
        self.is_moving = True
        self.beginResetModel()
        self.shown = shown
        self._take(sheet, gone, come)
        self.endResetModel()
        self.is_moving = False
        self.rows_moved.emit()

    def _take(self, sheet: Sheet, gone: Ints, come: Ints) -> None:
        self.shown.mark(gone, False)
        self.shown.mark(come, True)
        self.sheet, self._height, self._width = sheet, len(self.shown), len(sheet.columns)


def _renamed(before: Dataset, after: Dataset) -> dict[str, str]:
    """Found from the data, so that undoing a rename counts as one too."""
    new = {column.values: column.name for column in after.columns if column.name not in before}
    return {column.name: new[column.values] for column in before.columns if column.values in new}
