"""From a real mouse event to the repainted window, beside stock pyqtgraph and scikit-learn."""

import statistics
import time
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from sklearn.linear_model import LinearRegression

from engine.fit import fit
from gui.plot.scatter import Scatter
from gui.window import Window

from .common import Row, document_of, synthetic
from .stage import open_window, settle

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
CLICKS = 40


def repainted(act: Callable[[], object]) -> float:
    start = time.perf_counter()
    act()
    for _ in range(2):  # the scene posts its repaint from within the first round
        QApplication.processEvents()
    return (time.perf_counter() - start) * 1000


def empty_spots(scatter: Scatter, count: int) -> list[QPoint]:
    """Along the top and the bottom of the plot, in the margin around the data."""
    left, right, bottom, top = scatter.view_frame().extent
    across = np.linspace(left, right, count // 2 + 2)[1:-1]
    return [scatter.to_pixels(x, bottom + (top - bottom) * share).toPoint() for x in across for share in (0.03, 0.97)]


def click_time(window: Window) -> float:
    scatter, workspace, times = window.findChild(Scatter), window.workspace, []
    for spot in empty_spots(scatter, CLICKS):
        rows = workspace.fit.count
        times.append(repainted(lambda spot=spot: QTest.mouseClick(scatter.viewport(), LEFT, PLAIN, spot)))
        assert workspace.fitter.is_current and workspace.fit.count == rows + 1, "the click was not refitted"
    np.testing.assert_allclose(
        workspace.fit.model.values(workspace.data), fit(workspace.document).model.values(workspace.data), atol=1e-4
    )
    settle(window)
    return statistics.median(times)


def drag_time(window: Window) -> float:
    """Drags the first point that `click_time` added."""
    scatter, workspace, times = window.findChild(Scatter), window.workspace, []
    start = empty_spots(scatter, CLICKS)[0]
    QTest.mousePress(scatter.viewport(), LEFT, PLAIN, start)
    for step in range(2, CLICKS):
        before, spot = workspace.fit, start + QPoint(5, -3) * step
        times.append(repainted(lambda spot=spot: QTest.mouseMove(scatter.viewport(), spot)))
        assert workspace.fitter.is_current and workspace.fit is not before, "the drag was not refitted"
    QTest.mouseRelease(scatter.viewport(), LEFT, PLAIN, spot)
    return statistics.median(times)


def stock_time(rows: int) -> float:
    """One plot and no panels: append the point, set the data, refit, set the line."""
    x, y = synthetic(rows, 1)
    plot = pg.PlotWidget()
    plot.resize(700, 380)
    points, line = pg.ScatterPlotItem(x[:, 0], y, pen=None, size=6), plot.plot(pen="r")
    plot.addItem(points)
    plot.show()
    QTest.qWaitForWindowExposed(plot)
    plot.disableAutoRange()

    def click() -> None:
        nonlocal x, y
        x, y = np.append(x, [[0.5]], axis=0), np.append(y, 6.0)
        points.setData(x[:, 0], y)
        line.setData([-4, 4], LinearRegression().fit(x, y).predict([[-4], [4]]))

    times = [repainted(click) for _ in range(CLICKS if rows < 10_000 else 5)]
    plot.close()
    return statistics.median(times)


def run() -> Iterator[Row]:
    clicks, drags = {}, {}
    for rows in (1000, 10**6, 10**7):
        with open_window(document_of(*synthetic(rows, 1))) as window:
            clicks[rows], drags[rows] = click_time(window), drag_time(window)
    stock, own = "pyqtgraph + scikit-learn", "our own at 1,000 rows"
    large = stock_time(10**6)
    yield Row("Click to repainted refit, 1M rows", clicks[10**6], stock, large, 50)
    yield Row("Drag to repainted refit, 1M rows", drags[10**6], stock, large, 50)
    yield Row("Click, 1M rows", clicks[10**6], own, clicks[1000], 1 / 2)
    yield Row("Click, 10M rows", clicks[10**7], own, clicks[1000], 1 / 3)
    yield Row("Drag, 10M rows", drags[10**7], own, drags[1000], 1 / 3)
    yield Row("Click, 1,000 rows", clicks[1000], f"{stock} with no panels", stock_time(1000), 1 / 4)
    for work, predictors, family in (("Click, 1M × 20", 20, "linear"), ("Click, logistic, 1M rows", 1, "logistic")):
        document = document_of(*synthetic(10**6, predictors, classes=family == "logistic"))
        with open_window(document.with_spec(replace(document.spec, family=family))) as window:
            yield Row(work, click_time(window), "one frame at 60 Hz", 1000 / 60, 1)
