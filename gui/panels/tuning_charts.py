"""The Penalty tab's charts: error and coefficient paths, with a line to drag."""

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent

from engine.arrays import Floats
from engine.stats.tuning import Tuning
from engine.views.frame import padded

from ..plot.chart import ARROWS
from ..plot.legend import Entry, Legend
from ..plot.markers import Marker
from ..plot.sketch import Band, Sketch, Stroke
from ..plot.small_chart import SmallChart
from ..theme import Theme, series
from .readouts import term_label

MOST_NAMED = 5
MOST_PATHS = 60
DECADES_A_KEY = 0.25
# Errors that span more than this factor go on a logarithmic axis.
WIDE_RANGE = 12
# That axis reaches at most these factors from the lowest cross-validated error.
FRAMED_BELOW, FRAMED_ABOVE = 100, 2000


class SettingChart(SmallChart):
    """Alpha, on a logarithmic axis, or the degree runs along the bottom."""

    chosen = Signal(float, object)  # a setting, and a token for the drag

    def __init__(self, theme: Theme, name: str) -> None:
        super().__init__(theme, name, tip="Drag the upright line, or use the arrow keys.")
        self.sketch, self._cursor, self.legend = Sketch(self), Sketch(self), Legend(self)
        self._drag, self._setting = object(), 0.0
        self.viewport().setCursor(Qt.CursorShape.SplitHCursor)

    def clear_to(self, message: str) -> None:
        self.sketch.show_shapes([])
        self._cursor.show_shapes([])
        self.legend.show_entries([], message)
        self.show_axes(False)

    def show_setting(self, setting: float) -> None:
        frame, self._setting = self.view_frame(), setting
        if self.sketch.shapes and setting > 0:
            x = self._along(np.full(2, setting)).clip(frame.left, frame.right)
            self._cursor.show_shapes([Stroke(x, np.array([frame.bottom, frame.top]), self.theme.pen("fit", 2.5))])

    def _start(self, tuning: Tuning, of_alpha: bool) -> Floats:
        self.show_axes(True)
        self.x_axis.setLogMode(of_alpha)
        count = len(tuning.curve.settings)
        self.x_axis.describe(
            "alpha" if of_alpha else "degree", levels=() if of_alpha else ["", *map(str, range(1, count + 1))]
        )
        return self._along(tuning.curve.settings)

    def _along(self, settings: Floats) -> Floats:
        return np.log10(settings) if self.x_axis.logMode else settings

    def _finish(self, shapes: list[Stroke | Band], entries: list[Entry], x: Floats, low: float, high: float) -> None:
        bottom, top = padded(low, high, 0.06)
        self.frame(*padded(x.min(), x.max(), 0.03), bottom, top + (top - bottom) * 0.25)  # room for the legend
        self.sketch.show_shapes(shapes)
        self.legend.show_entries(entries)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._drag = object()
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton and self.sketch.shapes:
            self._choose_at(self.to_data(event.position())[0], self._drag)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ARROWS and self.sketch.shapes and self._setting > 0:
            step = sum(ARROWS[event.key()]) * (DECADES_A_KEY if self.x_axis.logMode else 1)
            self._choose_at(float(self._along(np.array(self._setting))) + step, None)
        else:
            event.ignore()

    def _choose_at(self, x: float, drag: object) -> None:
        frame = self.view_frame()
        x = min(max(x, frame.left), frame.right)
        self.chosen.emit(float(f"{10**x:.3g}") if self.x_axis.logMode else x, drag)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        event.accept()


class ErrorChart(SettingChart):
    def show_tuning(self, tuning: Tuning, of_alpha: bool, error_name: str) -> None:
        theme, curve, x = self.theme, tuning.curve, self._start(tuning, of_alpha)
        errors, spread = curve.errors, curve.standard_errors
        heights = np.array([errors, errors - spread, errors + spread, tuning.training_errors])
        logarithmic = 0 < errors.min() * WIDE_RANGE < errors.max()
        framed = heights[[0, 3]]
        if logarithmic:  # a curve that runs to zero or blows up leaves the frame
            framed = np.log10(framed.clip(errors.min() / FRAMED_BELOW, errors.min() * FRAMED_ABOVE))
            heights = np.log10(heights.clip(errors.min() / FRAMED_BELOW**2, errors.min() * FRAMED_ABOVE**3))
        self.y_axis.setLogMode(logarithmic)
        self.y_axis.describe(error_name)
        looks = {"cross-validated": theme.pen("test", 2), "training": theme.pen("points", 1.5)}
        shapes: list[Stroke | Band] = [Band(x, heights[1], heights[2], theme.colour("test", 0.18))]
        shapes += [Stroke(x, heights[0], looks["cross-validated"]), Stroke(x, heights[3], looks["training"])]
        entries = [Entry(label, pen) for label, pen in looks.items()]
        for label, setting, marker in (
            ("best", curve.best, Marker("disc", 4 * theme.scale, theme.colour("text").rgba())),
            ("1 SE", curve.one_standard_error, Marker("ring", 6 * theme.scale, theme.colour("text").rgba())),
        ):
            shapes.append(Stroke(x[curve.settings == setting], heights[0][curve.settings == setting], marker))
            entries.append(Entry(label, marker))
        self._finish(shapes, entries, x, framed.min(), framed.max())


class PathChart(SettingChart):
    def show_tuning(self, tuning: Tuning) -> None:
        x, paths = self._start(tuning, of_alpha=True), list(tuning.paths.items())[:MOST_PATHS]
        self.y_axis.describe("coefficient, scaled")
        pens = [self.theme.pen(series(index), 1.8) for index in range(MOST_NAMED)]
        pens += [self.theme.pen("faint")] * len(paths)
        shapes: list[Stroke | Band] = [Stroke(x, path, pen) for (_, path), pen in zip(paths, pens, strict=False)]
        entries = [Entry(term_label(name), pen) for (name, _), pen in zip(paths, pens[:MOST_NAMED], strict=False)]
        heights = np.append([path for _, path in paths], 0)
        self._finish(shapes[::-1], entries, x, heights.min(), heights.max())
