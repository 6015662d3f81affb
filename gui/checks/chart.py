"""Draws a check's plot, and selects rows on it."""

import numpy as np
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication

from engine.arrays import Ints
from engine.stats.checks import Plot
from engine.views.frame import Extent

from ..plot.gestures import ADDING
from ..plot.markers import Marker
from ..plot.sketch import Band, Sketch, Stroke, outline
from ..plot.small_chart import SmallChart
from ..theme import Theme
from ..workspace import NO_ROWS
from .heat import Heat

REACH = 9  # pixels


class CheckChart(SmallChart):
    pressed = Signal()
    picked = Signal(object, bool)  # sorted row ids, and whether they extend the selection

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "")
        self.shown = Plot()
        self.ringed = NO_ROWS  # positions among the points
        self._sketch, self._marks, self._heat = Sketch(self), Sketch(self), Heat(self)
        self._start: QPointF | None = None
        self.setMinimumSize(60, 40)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    def show_plot(self, plot: Plot, selection: Ints) -> None:
        self.shown, theme = plot, self.theme
        self.x_axis.describe(plot.x_label)
        self.y_axis.describe(plot.y_label)
        self.show_axes(bool(len(plot.x)))
        self.frame(*plot.extent)
        radius, opacity = (3.0, 0.9) if len(plot.x) <= 150 else (1.8, 0.5)
        shapes: list[Stroke | Band] = []
        if plot.band:
            shapes.append(Band(plot.band.x, plot.band.lower, plot.band.upper, theme.colour("faint", 0.28)))
        guide, trend = theme.pen("muted", style=Qt.PenStyle.DashLine), theme.pen("fit", 1.8)
        shapes += [Stroke(line.x, line.y, guide) for line in plot.lines if line.is_guide]
        shapes.append(
            Stroke(plot.x, plot.y, Marker("disc", radius * theme.scale, theme.colour("points", opacity).rgba()))
        )
        shapes += [Stroke(line.x, line.y, trend) for line in plot.lines if not line.is_guide]
        self._sketch.show_shapes(shapes)
        self._heat.show_map(plot.heat)
        self.ringed = plot.positions(selection)
        self._mark()

    def show_selection(self, selection: Ints) -> None:
        if not np.array_equal(ringed := self.shown.positions(selection), self.ringed):
            self.ringed = ringed
            self._mark()

    def dim(self, on: bool) -> None:
        for layer in (self._sketch, self._marks, self._heat):
            layer.setOpacity(0.35 if on else 1)

    def _mark(self, *further: Stroke) -> None:
        radius = (5.5 if len(self.ringed) <= 150 else 2.5) * self.theme.scale
        ring = Marker("ring", radius, self.theme.colour("selection").rgba())
        self._marks.show_shapes([Stroke(self.shown.x[self.ringed], self.shown.y[self.ringed], ring), *further])

    def _box_to(self, position: QPointF) -> Extent | None:
        """None while the press is still a click."""
        if self._start is None or (position - self._start).manhattanLength() <= QApplication.startDragDistance() / 2:
            return None
        return self.extent_between(self._start, position)

    def _row_at(self, position: QPointF) -> Ints:
        return self.shown.row_near(*self.to_data(position), self.view_frame(), REACH * self.theme.scale)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._start = event.position() if self.shown.ids is not None else None
            self.pressed.emit()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if box := self._box_to(event.position()):
            self._mark(Stroke(*outline(box), self.theme.pen("selection", style=Qt.PenStyle.DashLine)))
        elif self._start is None:
            row = self._row_at(event.position())
            self.setToolTip(f"Row {row[0] + 1}" if len(row) else self._heat.tip_at(*self.to_data(event.position())))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._start is not None and event.button() == Qt.MouseButton.LeftButton:
            box = self._box_to(event.position())
            rows, self._start = self.shown.rows_inside(box) if box else self._row_at(self._start), None
            self._mark()
            self.picked.emit(rows, bool(event.modifiers() & ADDING))
