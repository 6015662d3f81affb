"""Moving about by keyboard: the order of Tab, and a ring that shows where it has got to."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QRegion
from PySide6.QtWidgets import QApplication, QLineEdit, QMenuBar, QTabBar, QWidget
from shiboken6 import isValid

RING_WIDTH = 2
MARKED = QLineEdit | QMenuBar | QTabBar  # these show their focus well enough


def order_by_area(window: QWidget, areas: Sequence[QWidget]) -> None:
    """Qt's own order is that of creation, which puts whatever is built on demand far from its neighbours."""
    stops = list(_tab_stops(window))
    for first, second in pairwise(stop for area in areas for stop in stops if area.isAncestorOf(stop)):
        QWidget.setTabOrder(first, second)


def _tab_stops(window: QWidget) -> Iterator[QWidget]:
    widget = window.nextInFocusChain()
    while widget is not None and widget is not window:
        if widget.focusPolicy() & Qt.FocusPolicy.TabFocus and widget.focusProxy() is None:
            yield widget
        widget = widget.nextInFocusChain()


class FocusRing(QObject):
    """For keyboard users only. Fusion marks focus faintly on sliders and buttons, and not at all on charts."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window, self._by_keyboard = window, False
        self._ring: _Ring | None = None
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        app.focusChanged.connect(self._follow)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """To be installed on the window's handle, which hears all input first."""
        if event.type() in (QEvent.Type.KeyPress, QEvent.Type.ShortcutOverride):
            self._by_keyboard = True
        elif event.type() == QEvent.Type.MouseButtonPress:
            self._by_keyboard = False
            self._follow(None, None)
        return False

    def _follow(self, _: QWidget | None, widget: QWidget | None) -> None:
        if self._ring and isValid(self._ring):  # it goes with its widget
            self._ring.hide()
            self._ring.deleteLater()
        self._ring = None
        if self._by_keyboard and widget and self._window.isAncestorOf(widget) and not isinstance(widget, MARKED):
            self._ring = _Ring(widget)
            self._ring.show()


class _Ring(QWidget):
    def __init__(self, around: QWidget) -> None:
        super().__init__(around)
        self.setObjectName("focus_ring")
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        around.installEventFilter(self)
        self._cover(around)

    def _cover(self, around: QWidget) -> None:
        outer = around.rect()
        self.setGeometry(outer)
        self.setMask(QRegion(outer) - QRegion(outer.adjusted(RING_WIDTH, RING_WIDTH, -RING_WIDTH, -RING_WIDTH)))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and isinstance(watched, QWidget):
            self._cover(watched)
        return False

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), self.palette().highlight())
