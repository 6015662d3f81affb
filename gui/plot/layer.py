"""Drawing in a chart's pixels. Data coordinates never reach Qt, whose painter fails on extreme ones."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPainterPath
from PySide6.QtWidgets import QGraphicsItem, QGraphicsObject, QStyleOptionGraphicsItem, QWidget

from engine.arrays import Floats
from engine.views.frame import Frame

from .chart import Chart


class Layer(QGraphicsObject):
    """Covers the plot area. Layers with a greater `height` are drawn on top."""

    def __init__(self, chart: Chart, height: int) -> None:
        super().__init__(chart.box)
        self.chart, self.theme = chart, chart.theme
        self._bounds = QRectF()
        self.setZValue(height)
        self.setFlag(QGraphicsItem.GraphicsItemFlag.ItemClipsToShape)
        chart.box.sigResized.connect(self._resize)
        self._resize()

    def draw(self, painter: QPainter, frame: Frame) -> None:
        raise NotImplementedError

    def boundingRect(self) -> QRectF:
        return self._bounds

    def paint(self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.draw(painter, self.chart.view_frame())

    def _resize(self) -> None:
        self.prepareGeometryChange()
        self._bounds = self.chart.box.rect()


def path_through(frame: Frame, x: Floats, y: Floats, connect: str = "finite") -> QPainterPath:
    """A line that breaks at NaN, or with `connect="pairs"` separate strokes."""
    path: QPainterPath = pg.arrayToQPath(*frame.to_pixels(x, y), connect=connect)
    return path


def area_between(frame: Frame, x: Floats, lower: Floats, upper: Floats) -> QPainterPath:
    path = QPainterPath()
    known = np.isfinite(x + lower + upper)
    for run in np.split(np.arange(len(x)), np.flatnonzero(np.diff(known)) + 1):
        if known[run[0]]:
            path.addPath(path_through(frame, np.r_[x[run], x[run][::-1]], np.r_[lower[run], upper[run][::-1]], "all"))
    return path
