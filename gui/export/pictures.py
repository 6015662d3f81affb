"""A chart as PNG or SVG, as it stands on screen, with the labels that lie over it."""

import html
import re
from collections.abc import Callable

from PySide6.QtCore import QBuffer, Qt
from PySide6.QtGui import QImage, QPaintDevice, QPainter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QGraphicsItem, QLabel, QWidget

from ..plot.captions import ADD_HINT, SELECT_HINT
from ..plot.chart import Chart

PNG_SCALE = 3
INCHES_IN_METRE = 39.37


def visible_charts(window: QWidget) -> list[Chart]:
    """The largest first."""
    charts = [chart for chart in window.findChildren(Chart) if chart.isVisible()]
    return sorted(charts, key=lambda chart: -chart.width() * chart.height())


def chart_image(chart: Chart) -> QImage:
    image = QImage(chart.size() * PNG_SCALE, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(PNG_SCALE)
    _paint(chart, image)
    # Only now, or text would be scaled twice. Documents will place the picture at its size on screen.
    image.setDotsPerMeterX(dots := round(chart.logicalDpiX() * PNG_SCALE * INCHES_IN_METRE))
    image.setDotsPerMeterY(dots)
    return image


def png(chart: Chart) -> bytes:
    return written(lambda buffer: chart_image(chart).save(buffer, "PNG"))  # type: ignore[call-overload]


def svg(chart: Chart) -> bytes:
    def write(buffer: QBuffer) -> None:
        generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the default, Tiny, cannot clip
        generator.setOutputDevice(buffer)
        generator.setResolution(chart.logicalDpiX())  # at any other, the axes and the data part company
        generator.setSize(chart.size())
        generator.setViewBox(chart.rect())
        generator.setTitle(html.escape(chart.accessibleName()))
        generator.setDescription("Made with Slopewise")
        _paint(chart, generator)

    # Qt names one font, such as its alias "Sans Serif", and a viewer that lacks it would fall back on Times.
    return re.sub(rb'(<(?:g|text) [^>]*font-family="[^"]*)', rb"\1, sans-serif", written(write))


def written(write: Callable[[QBuffer], object]) -> bytes:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    write(buffer)
    return bytes(buffer.data().data())


def _paint(chart: Chart, device: QPaintDevice) -> None:
    """QGraphicsView's own `render` would leave out the labels, which are child widgets."""
    children = chart.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly)
    caching = {item: item.cacheMode() for item in chart.scene().items()}
    for item in caching:
        item.setCacheMode(QGraphicsItem.CacheMode.NoCache)  # a cache holds the screen's pixels
    with QPainter(device) as painter:
        painter.fillRect(chart.rect(), chart.backgroundBrush())
        for child in children:
            if child.isVisible() and not (isinstance(child, QLabel) and _is_hint(child.text())):
                child.render(painter, child.pos(), renderFlags=QWidget.RenderFlag.DrawChildren)
    for item, mode in caching.items():
        item.setCacheMode(mode)


def _is_hint(text: str) -> bool:
    """What to click has no place in a picture. The label may have cut it short."""
    return any(hint.startswith(text.removesuffix("…")) for hint in (ADD_HINT, SELECT_HINT))
