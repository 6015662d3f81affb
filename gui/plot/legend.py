"""A row of names for a chart's colours, and a message for when it has nothing to show."""

from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from engine.views.frame import Frame

from ..theme import sized_font
from .chart import Chart
from .layer import Layer
from .markers import Marker


@dataclass(frozen=True)
class Entry:
    label: str
    sample: Marker | QPen | None = None


class Legend(Layer):
    def __init__(self, chart: Chart, at_bottom: bool = False) -> None:
        super().__init__(chart, height=50)
        self._at_bottom = at_bottom
        self.entries: list[Entry] = []
        self.message = ""

    def show_entries(self, entries: list[Entry], message: str = "") -> None:
        if (entries, message) != (self.entries, self.message):
            self.entries, self.message = entries, message
            self.update()

    def draw(self, painter: QPainter, frame: Frame) -> None:
        if self.message:
            painter.setFont(sized_font(1))
            area = QRectF(frame.width * 0.1, 0, frame.width * 0.8, frame.height * 0.6)
            flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
            behind = painter.boundingRect(area, flags, self.message).adjusted(-6, -3, 6, 3)
            painter.fillRect(behind, self.theme.colour("paper", 0.8))
            painter.setPen(self.theme.colour("muted"))
            painter.drawText(area, flags, self.message)
        painter.setFont(sized_font(0.9))
        metrics = painter.fontMetrics()
        height = metrics.height() + 2
        left, top = (24.0, frame.height - height - 4) if self._at_bottom else (6.0, 0.0)
        for entry in self.entries:
            label = metrics.elidedText(entry.label, Qt.TextElideMode.ElideRight, round(frame.width * 0.7))
            sample_width = (24 if isinstance(entry.sample, QPen) else 15) * self.theme.scale if entry.sample else 0
            width = sample_width + metrics.horizontalAdvance(label) + 10
            if left + width > frame.width:
                left, top = 6.0, top + (-height if self._at_bottom else height)
            painter.fillRect(QRectF(left, top, width, height), self.theme.colour("paper", 0.8))
            middle = QPointF(left + sample_width / 2, top + height / 2)
            if isinstance(entry.sample, QPen):
                painter.setPen(entry.sample)
                reach = QPointF(sample_width / 2 - 4, 0)
                painter.drawLine(middle - reach, middle + reach)
            elif entry.sample:
                entry.sample.draw(painter, middle)
            painter.setPen(self.theme.colour("text"))
            painter.drawText(QRectF(left + sample_width, top, width, height), Qt.AlignmentFlag.AlignVCenter, label)
            left += width
