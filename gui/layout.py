"""Where the panels lie, and how that is remembered."""

from PySide6.QtCore import QByteArray, QSettings, Qt
from PySide6.QtWidgets import QMainWindow, QSplitter, QTabWidget, QVBoxLayout, QWidget

from .theme import Theme

SIZE = (1280, 720)
SIDE_WIDTH = 288
TABS_SHARE, PROJECTOR_TABS_SHARE = 0.4, 0.46
# The most that a tab which asks for room may take from the scatter.
ROOMY_SHARE = 0.58


def stacked(upper: QWidget, growing: QWidget) -> QWidget:
    stack = QWidget()
    layout = QVBoxLayout(stack)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(0)
    layout.addWidget(upper)
    layout.addWidget(growing, 1)
    return stack


class Layout(QSplitter):
    def __init__(self, theme: Theme, left: QWidget, scatter: QWidget, tabs: QTabWidget, right: QWidget) -> None:
        super().__init__(childrenCollapsible=False)
        self.setObjectName("columns")
        self._theme, self._tabs = theme, tabs
        self._usual_heights: list[int] | None = None  # while a tab has been given more room
        self._centre = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        for index, part in enumerate((scatter, tabs)):
            self._centre.addWidget(part)
            self._centre.setStretchFactor(index, 1)
        for part in (left, self._centre, right):
            self.addWidget(part)
        self.setStretchFactor(1, 1)
        tabs.currentChanged.connect(self._fit_tab)

    def reset(self) -> None:
        width = self.window().width()
        side = round(min(SIDE_WIDTH * max(self._theme.scale, (width / SIZE[0]) ** 0.5), width * 0.245))
        self.setSizes([side, width - 2 * side - 2 * self.handleWidth(), side])
        self._usual_heights = None
        tabs = PROJECTOR_TABS_SHARE if self._theme.projector else TABS_SHARE
        self._centre.setSizes([round(10_000 * share) for share in (1 - tabs, tabs)])  # scaled to fit
        self._fit_tab()

    def restore(self, window: QMainWindow, stored: QSettings) -> None:
        def recall(name: str) -> QByteArray:
            return state if isinstance(state := stored.value(f"layout/{name}"), QByteArray) else QByteArray()

        window.resize(*SIZE)
        window.restoreGeometry(recall("geometry"))
        self.reset()
        self.restoreState(recall("columns"))
        self._centre.restoreState(recall("centre"))

    def remember(self, window: QMainWindow, stored: QSettings) -> None:
        self._give_back()
        stored.setValue("layout/geometry", window.saveGeometry())
        stored.setValue("layout/columns", self.saveState())
        stored.setValue("layout/centre", self._centre.saveState())

    def _fit_tab(self) -> None:
        self._give_back()
        heights, page = self._centre.sizes(), self._tabs.currentWidget()
        wanted = page.sizeHint().height() + self._tabs.tabBar().height()
        wanted = round(min(wanted, sum(heights) * ROOMY_SHARE))
        if page.property("wants_room") and wanted > heights[1]:
            self._usual_heights = heights
            self._centre.setSizes([sum(heights) - wanted, wanted])

    def _give_back(self) -> None:
        if self._usual_heights:
            self._centre.setSizes(self._usual_heights)
            self._usual_heights = None
