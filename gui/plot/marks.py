"""What is singled out on the scatter: selected and lit rows, the typed prediction and the selection box."""

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter

from engine.arrays import Ints
from engine.views.dimension import stored
from engine.views.frame import Extent, Frame
from engine.views.held import held_rows
from engine.views.scene import NO_POINTS, Points, Scene

from ..workspace import Workspace
from .chart import Chart
from .layer import path_through
from .markers import Marker, style_marker
from .model_layers import ModelLayer
from .sketch import outline

# A larger selection is shown by an even sample of it.
MOST_MARKED = 3000


class Marks(ModelLayer):
    def __init__(self, chart: Chart, workspace: Workspace) -> None:
        super().__init__(chart, workspace, height=40)
        self.box: Extent | None = None
        self.hovered: int | None = None
        self._selected: Points | None = None

    def show_scene(self, scene: Scene | None) -> None:
        self._selected = None
        super().show_scene(scene)

    def draw(self, painter: QPainter, frame: Frame) -> None:
        if (scene := self.shown) is None:
            return
        if self._selected is None:
            self._selected = _sample(scene, self.workspace.selection)
        if len(self._selected) == 1:  # among many rows a point is a speck, and the one in hand should be more
            marker = style_marker(self.theme, int(self._selected.styles[0]))
            marker.stamp(painter, *frame.to_pixels(self._selected.x, self._selected.y))
        self._ring(painter, frame, self._selected, "selection", 6.5)
        self._ring(painter, frame, _sample(scene, self.workspace.lit_rows), "descent", 8.5)
        if self.hovered is not None:
            self._ring(painter, frame, scene.points_of(np.array([self.hovered])), "muted", 8)
        if scene.x.name in self.workspace.view.held:
            self._draw_prediction(painter, frame, scene)
        if self.box:
            path = path_through(frame, *outline(self.box))
            painter.fillPath(path, self.theme.colour("selection", 0.08))
            painter.strokePath(path, self.theme.pen("selection", style=Qt.PenStyle.DashLine))

    def _ring(self, painter: QPainter, frame: Frame, points: Points, colour: str, radius: float) -> None:
        if len(points):
            size = (radius if len(points) <= 150 else 3.5) * self.theme.scale
            Marker("ring", size, self.theme.colour(colour).rgba()).stamp(painter, *frame.to_pixels(points.x, points.y))

    def _draw_prediction(self, painter: QPainter, frame: Frame, scene: Scene) -> None:
        if (model := self.best) is None or scene.x.name not in scene.held:
            return
        column = scene.document.data[scene.x.name]
        x = scene.x.positions(column, np.array([stored(column, scene.held[column.name])]))
        if scene.kind == "regions":
            y = np.array([float(scene.held[scene.y.name])])
        else:
            predicted = model.predict(held_rows(model.design, scene.held))
            y = predicted.value
            interval = path_through(frame, x.repeat(2), np.append(predicted.lower, predicted.upper))
            painter.strokePath(interval, self.theme.pen("text", 1.5))
        if np.isfinite(x + y).all():
            across, down = frame.to_pixels(x, y)
            for radius, colour in ((6.5, "text"), (4.5, "fit")):
                marker = Marker("diamond", radius * self.theme.scale, self.theme.colour(colour).rgba())
                marker.draw(painter, QPointF(across[0], down[0]))


def _sample(scene: Scene, rows: Ints) -> Points:
    return scene.points_of(rows[:: len(rows) // MOST_MARKED + 1]) if len(rows) else NO_POINTS
