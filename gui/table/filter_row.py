"""The controls of the table's filter."""

from typing import get_args

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QWidget

from engine.data.ordering import Comparison, RowFilter

from ..widgets import Choice
from .model import TableModel

_NEED_NO_VALUE = ("is blank", "is not blank")


class FilterRow(QWidget):
    def __init__(self, table: TableModel) -> None:
        super().__init__()
        self._table = table
        self._name: str | None = None
        self._comparison: Comparison = "="
        self._columns = Choice("Filter column", self._choose_column)
        self._comparisons = Choice("Filter comparison", self._choose_comparison)
        self._comparisons.offer((sign, sign) for sign in get_args(Comparison))
        self._comparisons.view().setTextElideMode(Qt.TextElideMode.ElideNone)
        self._value = QLineEdit(placeholderText="value, Enter")
        self._value.setAccessibleName("Filter value")
        self._value.returnPressed.connect(self._apply)
        self.setToolTip("Shows only the rows that pass. The fit still uses all rows.")
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(3)
        for widget in (self._columns, self._comparisons, self._value):
            layout.addWidget(widget, 1)
        table.arrangement_changed.connect(self._follow)
        table.columns_changed.connect(self._follow)
        self.hide()

    def open(self, name: str) -> None:
        self._name, self._comparison = name, "="
        self._value.clear()
        self._follow()
        self.show()
        self._value.setFocus()

    def _follow(self) -> None:
        names = self._table.sheet.data.names
        if test := self._table.arrangement.filter:
            self._name, self._comparison = test.column, test.comparison
            self._value.setText(test.value)
            self.show()
        if self._name is not None and self._name not in names:
            self._name = next(iter(names), None)
        self._columns.offer([*((name, name) for name in names), ("any column", None)])
        self._columns.show_value(self._name)
        self._comparisons.show_value(self._comparison)
        self._comparisons.setEnabled(self._name is not None)
        self._value.setVisible(self._comparison not in _NEED_NO_VALUE)

    def _choose_column(self, name: str | None) -> None:
        self._name = name
        self._value.clear()
        if name is None:
            self._comparison = "is blank"
        self._apply()

    def _choose_comparison(self, comparison: Comparison) -> None:
        self._comparison = comparison
        self._apply()

    def _apply(self) -> None:
        text = self._value.text()
        complete = text.strip() or self._comparison in _NEED_NO_VALUE
        self._table.set_filter(RowFilter(self._name, self._comparison, text) if complete else None)
