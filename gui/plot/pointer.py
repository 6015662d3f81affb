"""A crosshair for the keyboard, which does on the scatter what the mouse does."""

from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QKeyEvent, QPainter

from engine.views.frame import Frame, inside

from .chart import ARROWS
from .gestures import Gesture, MoveHandle, MovePoint, Press, begin
from .layer import Layer

if TYPE_CHECKING:
    from .scatter import Scatter

Key = Qt.Key
STEP_PIXELS, ARM_PIXELS = 12, 14
JUMPS: dict[int, int] = {Key.Key_PageDown: 1, Key.Key_PageUp: -1}
FREE_HINT = "Arrows move, Enter adds a point or picks one up, Page Down finds the next."
HOLDING_HINT = "Arrows carry it, finely with Shift. Enter puts it down."


class Pointer(Layer):
    def __init__(self, scatter: "Scatter") -> None:
        super().__init__(scatter, height=45)
        self._scatter = scatter
        self.at: QPointF | None = None  # as a mouse position; None while it is put away
        self.holding: Gesture | None = None
        self._visited = -1  # the place that Page Down last reached, which tells apart points that coincide

    @property
    def hint(self) -> str:
        return "" if self.at is None else HOLDING_HINT if self.holding else FREE_HINT

    def put_away(self) -> None:
        self.at = self.holding = None
        self.update()

    def take_key(self, event: QKeyEvent) -> bool:
        key, area = event.key(), self._scatter.plot_area().adjusted(1, 1, -1, -1)
        presses = key in (Key.Key_Return, Key.Key_Enter, Key.Key_Space)
        if not (presses or key in ARROWS or key in JUMPS):
            return False
        if key in JUMPS:
            self.holding, self.at = None, self._next_place(JUMPS[key]) or self.at or area.center()
        elif self.at is None:
            self.at = area.center()  # the first key only shows it
        elif presses:
            self._press(self.at)
        else:
            step = 1 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else STEP_PIXELS
            x, y = self.at.x() + ARROWS[key][0] * step, self.at.y() - ARROWS[key][1] * step
            self.at = QPointF(min(max(x, area.left()), area.right()), min(max(y, area.top()), area.bottom()))
            if self.holding:
                self.holding.drag(self.at)
        self.update()
        return True

    def _press(self, at: QPointF) -> None:
        if self.holding:
            self.holding = None
            return
        gesture = begin(self._scatter, Press(at))
        gesture.click()
        if isinstance(gesture, MovePoint | MoveHandle):
            self.holding = gesture

    def _next_place(self, direction: int) -> QPointF | None:
        """My line's handles, then the points in view from left to right."""
        scatter = self._scatter
        x, y = scatter.my_line.handles()
        if picture := scatter.cloud.picture:
            points = picture.points[np.argsort(picture.points.x, kind="stable")]
            x, y = np.append(x, points.x), np.append(y, points.y)
        seen = np.flatnonzero(inside(scatter.view_frame().extent, x, y))
        if not len(seen):
            return None
        if self.at is None:
            self._visited = -1 if direction > 0 else 0
        self._visited = (self._visited + direction) % len(seen)
        return scatter.to_pixels(x[seen[self._visited]], y[seen[self._visited]])

    def draw(self, painter: QPainter, frame: Frame) -> None:
        if self.at is not None:
            centre = self.at - self._scatter.plot_area().topLeft()
            painter.setPen(self.theme.pen("selection", 2.5 if self.holding else 1.2))
            for across, up in ARROWS.values():
                arm = QPointF(across, up) * ARM_PIXELS * self.theme.scale
                painter.drawLine(QLineF(centre + arm * 0.45, centre + arm * 1.2))
