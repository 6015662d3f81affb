"""The correlation map."""

import math

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFontMetrics, QPainter

from engine.formatting import show
from engine.stats.checks import HeatMap
from engine.views.frame import Frame

from ..plot.chart import Chart
from ..plot.layer import Layer
from ..theme import sized_font
from ..widgets import as_html


class Heat(Layer):
    """Rows are named at the left, where they fit. Columns come in the same order."""

    def __init__(self, chart: Chart) -> None:
        super().__init__(chart, height=5)
        self._map: HeatMap | None = None
        self._area = QRectF()

    def show_map(self, heat: HeatMap | None) -> None:
        self._map = heat
        self.update()

    def tip_at(self, x: float, y: float) -> str:
        if self._map is None or self._area.isEmpty():
            return ""
        frame, names, area = self.chart.view_frame(), self._map.names, self._area
        across, down = (x - frame.left) / frame.pixel_size[0], (frame.top - y) / frame.pixel_size[1]
        column = math.floor((across - area.left()) / area.width() * len(names))
        row = math.floor((down - area.top()) / area.height() * len(names))
        if not (0 <= row < len(names) and 0 <= column < len(names)):
            return ""
        return as_html(f"{names[row]} and {names[column]}: correlation {show(self._map.values[row, column], 3)}")

    def draw(self, painter: QPainter, frame: Frame) -> None:
        if self._map is None:
            return
        names, font = self._map.names, sized_font(0.8)
        painter.setFont(font)
        metrics = QFontMetrics(font)
        height = min((frame.height - 4) / len(names), 4 * metrics.height())
        margin = min(max(map(metrics.horizontalAdvance, names)) + 10, int(frame.width * 0.42))
        width = min((frame.width - margin) / len(names), max(height, 3 * metrics.height()))
        left, top = (frame.width - margin - width * len(names)) / 2, (frame.height - 4 - height * len(names)) / 2
        self._area = QRectF(left + margin, top, width * len(names), height * len(names))
        has_numbers = height >= metrics.height() - 2 and width >= metrics.horizontalAdvance("-0.00") + 4
        every = math.ceil(metrics.ascent() / max(height, 0.1))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        for row, values in enumerate(self._map.values.tolist()):
            if row % every == 0:
                painter.setPen(self.theme.colour("muted"))
                flags = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip
                name = metrics.elidedText(names[row], Qt.TextElideMode.ElideMiddle, margin - 6)
                painter.drawText(QRectF(left, top + row * height, margin - 4, height), flags, name)
            painter.setPen(self.theme.colour("text"))
            for column, value in enumerate(values):
                cell = QRectF(left + margin + column * width, top + row * height, width, height)
                colour = self.theme.colour("fit" if value > 0 else "points", 0.75 * abs(value))
                painter.fillRect(cell, self.theme.colour("grid") if row == column else colour)
                if has_numbers:
                    painter.drawText(cell, Qt.AlignmentFlag.AlignCenter, "1" if row == column else f"{value:z.2f}")
