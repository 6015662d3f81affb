"""The plot widget that every chart builds on."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetrics, QMouseEvent
from PySide6.QtWidgets import QFrame

from engine.data.column import Kind
from engine.formatting import log_ticks, tick_labels
from engine.views.frame import Extent, Frame

from ..theme import Theme, sized_font
from ..widgets import as_html

ARROWS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Down: (0, -1),
    Qt.Key.Key_Up: (0, 1),
}
# Round ticks this far apart are counted in thousands, millions or billions.
SHORT_SPACING = 1e4
UNITS = {"B": 1e9, "M": 1e6, "k": 1e3}
# A label may overhang its axis by this many pixels.
OVERHANG = 16


class Axis(pg.DateAxisItem):  # type: ignore[misc]
    """Ticks for numbers, dates or the positions of levels."""

    _title = ""  # pyqtgraph sends a resize event from its constructor

    def __init__(self, orientation: str) -> None:
        super().__init__(orientation, utcOffset=0)
        self.kind: Kind = "number"
        self.enableAutoSIPrefix(False)
        self.setStyle(maxTickLevel=0, tickLength=4)
        self.setTickDensity(1.3 if orientation == "bottom" else 1.8)

    def describe(self, label: str, kind: Kind = "number", levels: Sequence[str] = (), spacing: float = 1) -> None:
        ticks = (
            [[(index * spacing, level[:16]) for index, level in enumerate(levels)][:: len(levels) // 12 + 1]]
            if levels
            else None
        )
        if (label, kind, ticks) != (self._title, self.kind, self._tickLevels):
            self._title, self.kind = label, kind
            self.setTicks(ticks)
            self.fit_label()

    def fit_label(self) -> None:
        length = self.size().width() if self.orientation == "bottom" else self.size().height()
        metrics = QFontMetrics(self.label.font())
        shown = metrics.elidedText(self._title, Qt.TextElideMode.ElideMiddle, max(round(length) + OVERHANG, 40))
        if (text := as_html(shown)) != self.labelText:
            self.setLabel(text)
        super().resizeEvent()  # centres it

    def resizeEvent(self, event: object = None) -> None:
        if self._title and self.label is not None:
            self.fit_label()
        else:
            super().resizeEvent(event)

    def tickValues(self, low: float, high: float, size: float) -> Any:
        if self.logMode:
            return [(1, log_ticks(low, high, size / (70 if self.orientation == "bottom" else 22)))]
        return (pg.DateAxisItem if self._shows_dates() else pg.AxisItem).tickValues(self, low, high, size)

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> Any:
        if self._shows_dates():
            return super().tickStrings(values, scale, spacing)
        if self.logMode:
            return [f"{10.0**value:.5g}" for value in values]
        if spacing >= SHORT_SPACING and 1e5 < (largest := max(map(abs, values), default=0)) < 1e12:
            letter, unit = next(each for each in UNITS.items() if largest >= each[1])
            labels = tick_labels([value / unit for value in values], spacing / unit)
            return [label if label == "0" else label + letter for label in labels]
        return tick_labels(values, spacing)

    def linkToView(self, view: pg.ViewBox) -> None:
        pg.AxisItem.linkToView(self, view)  # the date axis would confine the view to the years 1 to 9999

    def _shows_dates(self) -> bool:
        return self.kind == "date" and all(-6e10 < end < 2.5e11 for end in self.range)


class Chart(pg.PlotWidget):  # type: ignore[misc]
    """Themed, with no menu, SI prefixes or automatic ranging, and still unless its ViewBox says otherwise."""

    def __init__(self, theme: Theme, name: str, view_box: pg.ViewBox | None = None) -> None:
        self.x_axis, self.y_axis = Axis("bottom"), Axis("left")
        self.box = view_box or pg.ViewBox(enableMenu=False, enableMouse=False)
        super().__init__(viewBox=self.box, axisItems={"bottom": self.x_axis, "left": self.y_axis}, enableMenu=False)
        self.theme = theme
        self.setAccessibleName(name)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setMinimumSize(90, 70)
        self.setAcceptDrops(False)  # dropped files go to the window
        self.plotItem.hideButtons()
        self.plotItem.setContentsMargins(6, 8, 10, 2)
        self.box.disableAutoRange()
        theme.changed.connect(self._apply_theme)
        self._apply_theme()

    def _apply_theme(self) -> None:
        self.setBackground(self.theme.colour("paper"))
        font = sized_font(0.9)
        for axis in (self.x_axis, self.y_axis):
            axis.label.setFont(font)
            axis.setTickFont(font)
            axis.setPen(self.theme.colour("faint"))
            axis.setTextPen(self.theme.colour("muted"))
            axis.resizeEvent()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def frame(self, left: float, right: float, bottom: float, top: float) -> None:
        self.box.setRange(xRange=(left, right), yRange=(bottom, top), padding=0)

    def view_frame(self) -> Frame:
        (left, right), (bottom, top) = self.box.viewRange()
        return Frame(left, right, bottom, top, max(self.box.width(), 1), max(self.box.height(), 1))

    def plot_area(self) -> QRectF:
        """In mouse positions."""
        return QRectF(self._corner(), self.box.size())

    def extent_between(self, start: QPointF, end: QPointF) -> Extent:
        (x0, y0), (x1, y1) = self.to_data(start), self.to_data(end)
        return min(x0, x1), max(x0, x1), min(y0, y1), max(y0, y1)

    def to_data(self, position: QPointF) -> tuple[float, float]:
        """From a mouse position, fractions of a pixel included."""
        frame, within = self.view_frame(), position - self._corner()
        return frame.left + within.x() * frame.pixel_size[0], frame.top - within.y() * frame.pixel_size[1]

    def to_pixels(self, x: float, y: float) -> QPointF:
        across, down = self.view_frame().to_pixels(np.array(x), np.array(y))
        return self._corner() + QPointF(float(across), float(down))

    def _corner(self) -> QPointF:
        corner: QPointF = self.viewportTransform().map(self.box.scenePos())
        return corner
