"""Input controls that report only the user's own changes, so that showing a value never commits an edit."""

from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QLineEdit, QSlider, QSpinBox, QWidget

from .widgets import as_html


class Whole(QSpinBox):
    def __init__(
        self, name: str, lowest: int, highest: int, changed: Callable[[int], object], suffix: str = ""
    ) -> None:
        super().__init__(minimum=lowest, maximum=highest, suffix=suffix)
        self.setKeyboardTracking(False)
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumWidth(56)
        self.valueChanged.connect(changed)

    def show_value(self, value: int) -> None:
        if value != self.value():
            with QSignalBlocker(self):
                self.setValue(value)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling a panel must not change the model


class Slider(QSlider):
    """`changed` gets the value and a token for the drag, by which its steps merge into one undo."""

    def __init__(self, name: str, lowest: int, highest: int, changed: Callable[[int, object], object]) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setRange(lowest, highest)
        self.setPageStep(max(1, highest // 20))
        self.setAccessibleName(name)
        self._drag = object()
        self.sliderPressed.connect(self._begin_drag)
        self.valueChanged.connect(lambda value: changed(value, self._drag if self.isSliderDown() else None))

    def _begin_drag(self) -> None:
        self._drag = object()

    def show_value(self, value: int) -> None:
        with QSignalBlocker(self):
            self.setValue(value)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class Field(QLineEdit):
    """`entered` gets the text once the user has changed it and pressed Enter or left."""

    def __init__(self, name: str, entered: Callable[[str], object]) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setMinimumWidth(50)
        self._entered = entered
        self.editingFinished.connect(self._finish)

    def _finish(self) -> None:
        if self.isModified():
            self.setModified(False)
            self._entered(self.text())

    def show_value(self, text: str) -> None:
        if text != self.text() and not self.isModified():
            self.setText(text)
            if not self.hasFocus():
                self.home(False)  # if it is too long, its first digits matter most


def tick_box(text: str, clicked: Callable[[bool], object], tip: str) -> QCheckBox:
    box = QCheckBox(text)
    box.setToolTip(as_html(tip))
    box.clicked.connect(lambda: clicked(box.isChecked()))
    return box


def side_by_side(*widgets: QWidget) -> QWidget:
    """The first takes the spare width."""
    row = QWidget()
    row.setFocusProxy(widgets[0])  # for its label's mnemonic
    layout = QHBoxLayout(row)
    layout.setContentsMargins(0, 0, 0, 0)
    for widget in widgets:
        layout.addWidget(widget, int(widget is widgets[0]))
    return row
