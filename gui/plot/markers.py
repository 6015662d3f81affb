"""Stamps many small markers in one call."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPaintEngine, QPainter, QPen, QPixmap, QPolygonF

from engine.arrays import Floats
from engine.views.scene import ROLES, TESTING, UNUSED

from ..theme import Theme, series

Shape = Literal["disc", "triangle", "ring", "diamond"]


@dataclass(frozen=True)
class Marker:
    shape: Shape
    radius: float
    rgba: int

    def draw(self, painter: QPainter, at: QPointF) -> None:
        colour, radius = QColor.fromRgba(self.rgba), self.radius
        painter.setPen(QPen(colour, 1.6) if self.shape == "ring" else Qt.PenStyle.NoPen)
        painter.setBrush(Qt.BrushStyle.NoBrush if self.shape == "ring" else colour)
        if self.shape in ("disc", "ring"):
            painter.drawEllipse(at, radius, radius)
            return
        corners = [(0, -1.3), (1.25, 0.9), (-1.25, 0.9)]
        if self.shape == "diamond":
            corners = [(0, -1.3), (1.3, 0), (0, 1.3), (-1.3, 0)]
        painter.drawPolygon(QPolygonF([at + QPointF(across, down) * radius for across, down in corners]))

    def stamp(self, painter: QPainter, x: Floats, y: Floats) -> None:
        """At these pixels."""
        if painter.paintEngine().type() != QPaintEngine.Type.Raster or len(x) <= 40:  # exports stay vectors
            for across, down in zip(x.tolist(), y.tolist(), strict=True):
                self.draw(painter, QPointF(across, down))
            return
        ratio = abs(painter.deviceTransform().m11())
        pixmap = _rendered(self, ratio)
        fragments = pg.Qt.internals.PrimitiveArray(QPainter.PixmapFragment, 10)
        fragments.resize(len(x))
        fields = fragments.ndarray()  # centre, source rectangle, scales, rotation, opacity
        fields[:, 0], fields[:, 1] = x, y
        fields[:, 2:] = (0, 0, pixmap.width(), pixmap.height(), 1 / ratio, 1 / ratio, 0, 1)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.drawPixmapFragments(*fragments.drawargs(), pixmap)  # type: ignore[call-arg]
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)


@lru_cache(maxsize=128)
def _rendered(marker: Marker, ratio: float) -> QPixmap:
    side = 2 * round((marker.radius * 1.3 + 1) * ratio)
    pixmap = QPixmap(side, side)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(side / 2, side / 2)
        painter.scale(ratio, ratio)
        marker.draw(painter, QPointF())
    return pixmap


def style_colour(style: int) -> str:
    group, role = divmod(style, ROLES)
    return series(group - 1) if group else {TESTING: "test", UNUSED: "muted"}.get(role, "points")


def style_marker(theme: Theme, style: int, crowd: int = 0) -> Marker:
    """Smaller and fainter the more points share the plot."""
    radius, opacity = (4.5, 0.9) if crowd <= 150 else (3.2, 0.7) if crowd <= 1500 else (2.2, 0.55)
    shapes: dict[int, Shape] = {TESTING: "triangle", UNUSED: "ring"}
    colour = theme.colour(style_colour(style), opacity)
    return Marker(shapes.get(style % ROLES, "disc"), radius * theme.scale, colour.rgba())
