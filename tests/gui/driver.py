"""Drives the window with real mouse and key events."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QLabel, QWidget

from engine.data.dataset import Dataset
from engine.data.document import Document
from engine.data.spec import ModelSpec
from engine.samples import SAMPLES

LEFT, RIGHT, PLAIN = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton, Qt.KeyboardModifier.NoModifier


class Driver:
    def __init__(self, window, qtbot):
        self.window, self.qtbot, self.workspace = window, qtbot, window.workspace

    def find(self, name):
        """A widget by object name, or else a visible one by accessible name or button text."""
        found = self.window.findChild(QWidget, name)
        if found is not None:
            return found
        for widget in self.window.findChildren(QWidget):
            text = widget.text() if isinstance(widget, QAbstractButton) else None
            if widget.isVisible() and name in (widget.accessibleName(), text):
                return widget
        raise LookupError(name)

    def text(self):
        """All that the window's labels say."""
        return "\n".join(label.text() for label in self.window.findChildren(QLabel) if label.isVisible())

    def settle(self):
        """Wait until all background work has been shown."""
        for _ in range(2):
            QApplication.processEvents()
            self.qtbot.waitUntil(
                lambda: not self.workspace.runner.is_busy() and not self.workspace.fitter.is_working, timeout=60_000
            )
        QApplication.processEvents()

    def open(self, document):
        self.workspace.open(document, "Test")
        self.settle()

    def open_numbers(self, **columns):
        """The last column is the target."""
        *predictors, target = columns
        self.open(Document(Dataset.of_numbers(columns), ModelSpec.of(target, *predictors)))

    def run(self, command):
        QApplication.processEvents()
        self.window.commands[command].trigger()
        self.settle()

    def show_tab(self, title):
        bar = self.window.tabs.tabBar()
        index = [bar.tabText(index) for index in range(bar.count())].index(title)
        QTest.mouseClick(bar, LEFT, PLAIN, bar.tabRect(index).center())
        self.settle()

    def press(self, name):
        widget = self.find(name)
        QTest.mouseClick(widget, LEFT, PLAIN, QPoint(min(8, widget.width() // 2), widget.height() // 2))
        self.settle()

    def choose(self, name, label):
        box = self.find(name)
        assert isinstance(box, QComboBox)
        index = box.findText(label)
        assert index >= 0, label
        box.showPopup()
        box.view().setCurrentIndex(box.model().index(index, 0))
        QTest.keyClick(box.view(), Qt.Key.Key_Return)
        self.settle()

    def type(self, name, text):
        field = self.find(name)
        field.setFocus()
        field.selectAll()
        QTest.keyClicks(field, text)
        QTest.keyClick(field, Qt.Key.Key_Return)
        self.settle()

    def click_at(self, x, y, button=LEFT, modifier=PLAIN, chart="scatter"):
        chart = self.find(chart)
        QTest.mouseClick(chart.viewport(), button, modifier, chart.to_pixels(x, y).toPoint())

    def drag(self, start, end, modifier=PLAIN, chart="scatter", midway=None):
        """From one data position to another. `midway` is called while the button is still down."""
        chart = self.find(chart)
        first, last = (chart.to_pixels(*point).toPoint() for point in (start, end))
        QTest.mousePress(chart.viewport(), LEFT, modifier, first)
        for step in range(1, 5):
            QTest.qWait(12)  # pyqtgraph drops moves that come faster than 100 a second
            QTest.mouseMove(chart.viewport(), first + (last - first) * (step / 4))
        if midway:
            midway()
        QTest.mouseRelease(chart.viewport(), LEFT, modifier, last)
        self.settle()

    def shows(self, colour, x, y, reach=2, everywhere=False):
        """Whether the theme's `colour` is painted on the scatter within `reach` pixels of a data position."""
        scatter = self.find("scatter")
        image, wanted = scatter.viewport().grab().toImage(), self.window.theme.colour(colour).getRgb()
        at, near = (scatter.to_pixels(x, y) * image.devicePixelRatio()).toPoint(), range(-reach, reach + 1)
        found = [image.pixelColor(at + QPoint(across, down)).getRgb() for across in near for down in near]
        gaps = [max(abs(have - want) for have, want in zip(pixel, wanted, strict=True)) for pixel in found]
        return max(gaps) < 3 if everywhere else min(gaps) < 40

    def figures(self, name):
        """A table of figures as shown: each row's first cell, to the rest."""
        table = self.find(name)
        columns = range(table.columnCount())
        rows = [[table.item(row, column).text() for column in columns] for row in range(table.rowCount())]
        return {first: rest for first, *rest in rows}

    def open_sample(self, name):
        self.open(next(sample for sample in SAMPLES if sample.name == name).build())
