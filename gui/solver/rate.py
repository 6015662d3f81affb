"""The learning rate: a logarithmic slider with the stable limit marked on it, and a field for exact values."""

import math
from collections.abc import Callable

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QHBoxLayout, QStyle, QWidget

from engine.files.cells import parse_cell
from engine.formatting import show
from engine.problems import SlopewiseError
from engine.solvers.solver import Rates

from ..controls import Field, Slider
from ..theme import Theme
from ..widgets import Label
from ..workspace import Workspace
from .controls import tool_button
from .player import Player

NOTCHES = 200


class RateControl(QWidget):
    def __init__(self, workspace: Workspace, theme: Theme, player: Player) -> None:
        super().__init__()
        self._workspace, self._player = workspace, player
        self._shown: tuple[object, ...] = ()
        self._ends = (-3.0, 1.0)  # as powers of ten
        self.slider = _MarkedSlider(theme, lambda notch, _: self.set_rate(self._rate_at(notch)))
        self._field = Field("Learning rate", self._read)
        self._field.setToolTip("How far each step goes. Leave it blank to have it chosen for you.")
        self._limit = Label(muted=True)
        self._limit.setToolTip("The largest stable rate. Above it each step overshoots by more than the last.")
        self._auto = tool_button("Auto", "Choose the rate for these data", lambda: self.set_rate(None))
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(4)
        for widget in (Label("Rate", muted=True), self._field, self._auto, self.slider, self._limit):
            row.addWidget(widget, int(widget is self.slider))

    def show_rate(self, rate: float, rates: Rates) -> None:
        limit, manual = show(rates.limit, 2), self._workspace.solver.learning_rate is not None
        if (shown := (rate, rates.automatic, limit, manual, self.font().pointSizeF())) == self._shown:
            return
        self._shown, top = shown, rates.limit or 30 * rates.automatic
        self._ends = math.log10(min(rates.automatic, top / 10) / 50), math.log10(3 * top)
        self.slider.limit = self._share(rates.limit) if rates.limit else None
        self.slider.update()
        if not self.slider.isSliderDown() and self._rate_at(self.slider.value()) != rate:
            self.slider.show_value(round(min(max(self._share(rate), 0), 1) * NOTCHES))
        self._field.setFixedWidth(self.fontMetrics().horizontalAdvance("0.00011") + 8)
        self._field.show_value(show(rate))
        self._limit.setText(f"limit {limit}" if rates.limit else "")
        self._auto.setEnabled(manual)

    def set_rate(self, rate: float | None) -> None:
        self._player.shows_line = True
        self._workspace.set_solver(learning_rate=rate)

    def _share(self, rate: float) -> float:
        low, high = self._ends
        return (math.log10(rate) - low) / (high - low)

    def _rate_at(self, notch: int) -> float:
        low, high = self._ends
        return float(f"{10 ** (low + (high - low) * notch / NOTCHES):.2g}")

    def _read(self, text: str) -> None:
        self._shown = ()
        try:
            rate = parse_cell(text, "number")
            if rate <= 0:
                raise SlopewiseError("bad-setting", "The learning rate must be a number above 0.")
            self.set_rate(None if math.isnan(rate) else rate)
        except SlopewiseError as error:
            self._workspace.notify(error.problem)
        self._player.changed.emit()  # puts the rate in use back in the field


class _MarkedSlider(Slider):
    def __init__(self, theme: Theme, changed: Callable[[int, object], object]) -> None:
        super().__init__("Learning rate slider", 0, NOTCHES, changed)
        self.setSingleStep(NOTCHES // 50)
        self.setToolTip("Drag to redraw the whole path. Rates past the red mark diverge.")
        self.setMinimumSize(50, 22)
        self._theme = theme
        self.limit: float | None = None  # as a share of the way along

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.limit is not None:
            handle = self.style().pixelMetric(QStyle.PixelMetric.PM_SliderLength, None, self)
            x = handle / 2 + self.limit * (self.width() - handle)
            with QPainter(self) as painter:
                painter.fillRect(QRectF(x, 3, self.width() - x, self.height() - 6), self._theme.colour("bad", 0.2))
                painter.fillRect(QRectF(x - 1, 0, 2, self.height()), self._theme.colour("bad"))
        super().paintEvent(event)
