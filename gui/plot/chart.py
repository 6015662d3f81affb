"""The plot widget that every chart builds on."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QApplication, QFrame

from engine.data.column import Kind
from engine.formatting import log_ticks, show, tick_labels
from engine.views.frame import Frame

from ..theme import Theme
from ..widgets import as_html

LONGEST_LABEL = 48


class Axis(pg.DateAxisItem):  # type: ignore[misc]
    """Ticks for numbers, dates or the positions of levels."""

    def __init__(self, orientation: str) -> None:
        super().__init__(orientation, utcOffset=0)
        self.kind: Kind = "number"
        self.enableAutoSIPrefix(False)
        self.setStyle(maxTickLevel=0, tickLength=4)
        self.setTickDensity(1.3 if orientation == "bottom" else 1.8)

    def describe(self, label: str, kind: Kind = "number", levels: Sequence[str] = (), spacing: float = 1) -> None:
        text = as_html(label if len(label) <= LONGEST_LABEL else label[: LONGEST_LABEL - 1] + "…")
        ticks = (
            [[(index * spacing, level[:16]) for index, level in enumerate(levels)][:: len(levels) // 12 + 1]]
            if levels
            else None
        )
        if (text, kind, ticks) != (self.labelText, self.kind, self._tickLevels):
            self.kind = kind
            self.setTicks(ticks)
            self.setLabel(text)

    def tickValues(self, low: float, high: float, size: float) -> Any:
        if self.logMode:
            return [(1, log_ticks(low, high, size / (70 if self.orientation == "bottom" else 22)))]
        return (pg.DateAxisItem if self._shows_dates() else pg.AxisItem).tickValues(self, low, high, size)

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> Any:
        if self._shows_dates():
            return super().tickStrings(values, scale, spacing)
        return [show(10.0**value, 3) for value in values] if self.logMode else tick_labels(values, spacing)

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
        font = QApplication.font()
        font.setPointSizeF(font.pointSizeF() * 0.9)
        for axis in (self.x_axis, self.y_axis):
            axis.label.setFont(font)
            axis.setTickFont(font)
            axis.setPen(self.theme.colour("faint"))
            axis.setTextPen(self.theme.colour("muted"))

    def frame(self, left: float, right: float, bottom: float, top: float) -> None:
        self.box.setRange(xRange=(left, right), yRange=(bottom, top), padding=0)

    def view_frame(self) -> Frame:
        (left, right), (bottom, top) = self.box.viewRange()
        return Frame(left, right, bottom, top, max(self.box.width(), 1), max(self.box.height(), 1))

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
