"""A layer of plain lines, bands and markers, for the small charts."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtGui import QColor, QPainter, QPen

from engine.arrays import Floats
from engine.views.frame import Extent, Frame

from .chart import Chart
from .layer import Layer, area_between, path_through
from .markers import Marker


@dataclass(frozen=True, eq=False)
class Stroke:
    x: Floats
    y: Floats
    look: QPen | Marker


@dataclass(frozen=True, eq=False)
class Band:
    x: Floats
    lower: Floats
    upper: Floats
    colour: QColor


def outline(box: Extent) -> tuple[Floats, Floats]:
    left, right, bottom, top = box
    return np.array([left, right, right, left, left]), np.array([top, top, bottom, bottom, top])


class Sketch(Layer):
    def __init__(self, chart: Chart) -> None:
        super().__init__(chart, height=10)
        self.shapes: list[Stroke | Band] = []

    def show_shapes(self, shapes: list[Stroke | Band]) -> None:
        self.shapes = shapes
        self.update()

    def draw(self, painter: QPainter, frame: Frame) -> None:
        for shape in self.shapes:
            if isinstance(shape, Band):
                painter.fillPath(area_between(frame, shape.x, shape.lower, shape.upper), shape.colour)
            elif isinstance(shape.look, Marker):
                shape.look.stamp(painter, *frame.to_pixels(shape.x, shape.y))
            else:
                painter.strokePath(path_through(frame, shape.x, shape.y), shape.look)
