"""The real window, with all panels showing, for a benchmark to drive."""

import os
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from engine.data.document import Document
from gui.app import prepare
from gui.window import Window


@contextmanager
def open_window(document: Document) -> Iterator[Window]:
    if QApplication.instance() is None:
        prepare(QApplication([]))
    with tempfile.TemporaryDirectory() as home:
        os.environ["SLOPEWISE_HOME"] = home
        window = Window()
        window.show()
        QTest.qWaitForWindowExposed(window)
        window.workspace.open(document, "Synthetic")
        QTest.qWait(300)
        settle(window)
        try:
            yield window
        finally:
            window.workspace.history.setClean()
            window.close()
            window.deleteLater()


def settle(window: Window, at_least: float = 0) -> float:
    """Wait for all background work, and `at_least` seconds. Returns the event loop's longest stall in milliseconds."""
    workspace, longest, quiet_rounds = window.workspace, 0.0, 0
    earliest = time.perf_counter() + at_least
    while quiet_rounds < 60 or time.perf_counter() < earliest:
        start = time.perf_counter()
        QApplication.processEvents()
        time.sleep(0.001)
        longest = max(longest, time.perf_counter() - start)
        quiet_rounds = 0 if workspace.runner.is_busy() or workspace.fitter.is_working else quiet_rounds + 1
    return longest * 1000
