"""The user's own line: two handles, and its squared residuals as real squares."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainter

from engine.arrays import Floats
from engine.formatting import show
from engine.stats.describe import equation
from engine.stats.measure import training_errors
from engine.views.curves import residual_ends
from engine.views.frame import Frame
from engine.views.own_line import allows_own_line, line_through, own_error, own_estimates
from engine.views.scene import ROLES, TRAINING, Scene

from ..workspace import MY_LINE, Overlay, Workspace
from .chart import Chart
from .cloud import Cloud
from .model_layers import ModelLayer

HANDLE_RADIUS = 7
MOST_SQUARES = 300


class MyLine(ModelLayer):
    def __init__(self, chart: Chart, workspace: Workspace, cloud: Cloud) -> None:
        super().__init__(chart, workspace, height=35)
        self._cloud = cloud
        self._x, self._y = np.zeros(2), np.zeros(2)
        self.is_untouched = True

    @property
    def is_on(self) -> bool:
        return MY_LINE in self.workspace.overlays

    def toggle(self) -> None:
        if self.is_on:
            self.workspace.set_overlay(MY_LINE, None)
            return
        frame = self.chart.view_frame()
        self._x = frame.left + np.array([0.2, 0.8]) * (frame.right - frame.left)
        self._y = np.full(2, (frame.bottom + frame.top) / 2)
        self.is_untouched = True
        self._publish()

    def show_scene(self, scene: Scene | None) -> None:
        same_axes = scene and self.shown and scene.axes == self.shown.axes
        super().show_scene(scene)
        if self.is_on and same_axes and allows_own_line(scene):
            self._publish()  # in the new fit's design
        elif self.is_on:
            self.workspace.set_overlay(MY_LINE, None)

    def handles(self) -> tuple[Floats, Floats]:
        return (self._x, self._y) if self.is_on else (np.empty(0), np.empty(0))

    def handle_at(self, position: QPointF) -> int | None:
        for handle in range(2 if self.is_on else 0):
            centre = self.chart.to_pixels(self._x[handle], self._y[handle])
            if QLineF(position, centre).length() <= (HANDLE_RADIUS + 4) * self.theme.scale:
                return handle
        return None

    def move_handle(self, handle: int, x: float, y: float) -> None:
        if abs(x - self._x[1 - handle]) > 4 * self.chart.view_frame().pixel_size[0]:  # never vertical
            self._x[handle] = x
        self._y[handle], self.is_untouched = y, False
        self._publish()

    def summary(self) -> str:
        if not (self.is_on and self.shown and (fit := self.shown.fit)):
            return ""
        line = self.workspace.overlays[MY_LINE].model
        if line.design != fit.design:
            return ""
        mine, best = own_error(fit, line), training_errors(fit).mse
        if self.is_untouched:
            return f"Drag the two handles to shrink the squares. My line's MSE is {show(mine)}."
        against = f", {show(mine / best, 3)} times the best" if best else ""
        return f"My line: {equation(line.design, own_estimates(line))}. Its MSE is {show(mine)}{against}."

    def _publish(self) -> None:
        if self.shown and self.shown.fit:
            line = line_through(self.shown.fit, self._x, self._y)
            self.workspace.set_overlay(MY_LINE, Overlay("My line", line, "mine"))

    def draw(self, painter: QPainter, frame: Frame) -> None:
        if not (self.is_on and self.shown):
            return
        picture = self._cloud.picture
        if picture and 0 < len(picture.points) <= MOST_SQUARES:
            points = picture.points[picture.points.styles % ROLES == TRAINING]
            ends = residual_ends(self.shown, self.workspace.overlays[MY_LINE].model, points)
            (across, down), on_line = frame.to_pixels(points.x, points.y), frame.to_pixels(points.x, ends)[1]
            # Each square lies on the side of its point that faces away from the line.
            side = -1 if (self._y[1] - self._y[0]) * (self._x[1] - self._x[0]) > 0 else 1
            painter.setPen(self.theme.pen("mine", opacity=0.55))
            painter.setBrush(self.theme.colour("mine", 0.1))
            for x, y, length in zip(across.tolist(), down.tolist(), (on_line - down).tolist(), strict=True):
                painter.drawRect(QRectF(x, y, side * length, length).normalized())
        painter.setPen(self.theme.pen("mine", 2.5))
        painter.setBrush(self.theme.colour("paper"))
        radius = HANDLE_RADIUS * self.theme.scale
        for x, y in zip(*frame.to_pixels(self._x, self._y), strict=True):
            painter.drawEllipse(QPointF(x, y), radius, radius)
