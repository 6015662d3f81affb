"""Choosing the x columns, and how each one is coded."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtWidgets import QHBoxLayout, QListWidget, QListWidgetItem, QSizePolicy, QVBoxLayout, QWidget

from engine.data.spec import SECONDS_IN, Predictor
from engine.views.dimension import Dimension

from ..controls import tick_box
from ..widgets import Choice, as_html, literal
from ..workspace import Workspace

MOST_ROWS = 4
SPACING = 2
ORDINAL = ("ordinal",)  # unlike any level


class _List(QListWidget):
    """As tall as its rows, in whatever font."""

    def sizeHint(self) -> QSize:
        rows = min(max(self.count(), 1), MOST_ROWS + 0.5)  # half a row shows that there are more
        return QSize(60, round(rows * (max(self.sizeHintForRow(0), self.fontMetrics().height()) + 2 * SPACING)) + 4)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()


class Predictors(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self._workspace = workspace
        self._names: list[str] = []
        self.list = _List()
        self.setFocusProxy(self.list)
        self.list.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.list.setUniformItemSizes(True)
        self.list.setSpacing(SPACING)
        self.list.setAccessibleName("Predictors")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.itemChanged.connect(self._ticked)
        self.list.currentRowChanged.connect(self._show_coding)
        self._log = tick_box("", lambda on: self._change(log=on), "Fit log(x) in place of x.")
        self._log.setAccessibleName("Take its logarithm")
        self._log.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._coding = Choice("Category coding", self._choose_coding)
        self._coding.setToolTip("The reference level, which the others are compared with.")
        units = [(f"Count in {unit}s", unit) for unit in SECONDS_IN]
        self._unit = Choice("Date unit", lambda unit: self._change(unit=unit), units)
        coding = QHBoxLayout()
        for widget in (self._log, self._coding, self._unit):
            coding.addWidget(widget)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(3)
        layout.addWidget(self.list)
        layout.addLayout(coding)

    def refresh(self) -> None:
        spec = self._workspace.spec
        names, used = [name for name in self._workspace.data.names if name != spec.target], set(spec.predictor_names)
        with QSignalBlocker(self.list):
            if names != self._names:
                self._names = names
                self.list.clear()
                for name in names:
                    QListWidgetItem(name, self.list).setToolTip(as_html(name))
            for row, name in enumerate(names):
                self.list.item(row).setCheckState(Qt.CheckState.Checked if name in used else Qt.CheckState.Unchecked)
        self.list.updateGeometry()
        self._show_coding()

    def _current(self) -> Predictor | None:
        predictors, row = self._workspace.spec.predictors, self.list.currentRow()
        name = self._names[row] if row >= 0 else None
        return next((each for each in predictors if each.name == name), next(iter(predictors), None))

    def _show_coding(self) -> None:
        predictor = self._current()
        column = self._workspace.data[predictor.name] if predictor else None
        for widget, kind in ((self._log, "number"), (self._coding, "category"), (self._unit, "date")):
            widget.setVisible(column is not None and column.kind == kind)
        if predictor and column:
            name = self.fontMetrics().elidedText(
                predictor.name, Qt.TextElideMode.ElideMiddle, 8 * self.fontMetrics().height()
            )
            self._log.setText(f"Log of {literal(name)}")
            self._log.setChecked(predictor.log)
            self._unit.show_value(predictor.unit)
            levels = Dimension.of(column).levels
            self._coding.offer(
                [("Ordinal codes 0, 1, 2…", ORDINAL), *((f"Against {level}", level) for level in levels)]
            )
            reference = predictor.reference if predictor.reference in levels else next(iter(levels), None)
            self._coding.show_value(ORDINAL if predictor.ordinal else reference)

    def _ticked(self, item: QListWidgetItem) -> None:
        spec, name = self._workspace.spec, self._names[self.list.row(item)]
        self.list.setCurrentItem(item)
        if item.checkState() == Qt.CheckState.Checked:
            self._workspace.set_spec("Add predictor", spec.with_predictor(Predictor(name)))
        else:
            self._workspace.set_spec("Remove predictor", spec.without(name))

    def _choose_coding(self, coding: object) -> None:
        self._change(ordinal=coding == ORDINAL, reference=None if coding == ORDINAL else coding)

    def _change(self, **changes: Any) -> None:
        if predictor := self._current():
            self._workspace.set_spec(
                "Change coding", self._workspace.spec.with_predictor(replace(predictor, **changes))
            )
