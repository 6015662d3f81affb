"""A chart for a short panel, with notes written on it."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter
from PySide6.QtWidgets import QGraphicsItem

from engine.views.frame import Frame

from ..theme import Theme, sized_font
from .chart import Chart
from .layer import Layer

Note = tuple[str, str]  # text and colour


def small_font() -> QFont:
    return sized_font(0.85)


class SmallChart(Chart):
    def __init__(self, theme: Theme, name: str, object_name: str = "", tip: str = "") -> None:
        super().__init__(theme, name)
        self.setObjectName(object_name)
        self.setToolTip(tip)
        self.plotItem.setContentsMargins(2, 6, 6, 0)
        self._notes = _Notes(self, 50)
        for still in (self.x_axis, self.y_axis, self.x_axis.label, self.y_axis.label):
            still.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
        theme.changed.connect(self._tighten)
        self._tighten()

    def show_notes(self, notes: list[Note]) -> None:
        if notes != self._notes.notes:
            self._notes.notes = notes
            self._notes.update()

    def show_axes(self, shown: bool) -> None:
        for axis in (self.x_axis, self.y_axis):
            axis.setVisible(shown)
        self._fit_height()

    def _tighten(self) -> None:
        self.y_axis.label.setFont(small_font())
        self.y_axis.resizeEvent()
        self._fit_height()

    def _fit_height(self) -> None:
        shown = self.x_axis.isVisibleTo(self.plotItem)
        self.x_axis.setHeight(2 * QFontMetrics(small_font()).height() + 7 if shown else 0)


class _Notes(Layer):
    def __init__(self, chart: Chart, height: int) -> None:
        super().__init__(chart, height)
        self.notes: list[Note] = []

    def draw(self, painter: QPainter, frame: Frame) -> None:
        painter.setFont(small_font())
        metrics = painter.fontMetrics()
        for line, (text, colour) in enumerate(self.notes):
            width = metrics.horizontalAdvance(text) + 4
            area = QRectF(frame.width - width, line * metrics.height(), width, metrics.height())
            painter.fillRect(area, self.theme.colour("paper", 0.75))
            painter.setPen(self.theme.colour(colour))
            painter.drawText(area, Qt.AlignmentFlag.AlignCenter, text)
