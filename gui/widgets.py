"""Small widgets that many panels share. Users' text goes through these, so that it is never read as markup."""

import html
from collections.abc import Callable, Iterable
from typing import TypeVar

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QPaintEvent, QPalette, QShowEvent, QWheelEvent
from PySide6.QtWidgets import (
    QComboBox,
    QFrame,
    QLabel,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QStyle,
    QStyleOptionComboBox,
    QStylePainter,
    QWidget,
)

from .actions import Command
from .theme import Theme
from .workspace import Workspace

W = TypeVar("W", bound=QWidget)
WIDEST_LIST = 480


class Panel(QWidget):
    """Calls `refresh` after the fit or the theme changes, but only once it can be seen."""

    def __init__(self, workspace: Workspace, theme: Theme) -> None:
        super().__init__()
        self.workspace, self.theme = workspace, theme
        self._stale = True
        workspace.fit_changed.connect(self.invalidate)
        theme.changed.connect(self.invalidate)

    def refresh(self) -> None:
        raise NotImplementedError

    def commands(self) -> list[Command]:
        return []

    def invalidate(self) -> None:
        self._stale = not self.isVisible()
        if not self._stale:
            self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if self._stale:
            self.invalidate()


class Label(QLabel):
    """Always plain text."""

    def __init__(self, text: str = "", wrap: bool = False, muted: bool = False, bold: bool = False) -> None:
        super().__init__(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
        if muted:
            self.setForegroundRole(QPalette.ColorRole.PlaceholderText)
        if bold:
            font = self.font()
            font.setBold(True)
            self.setFont(font)
        if wrap:
            self.setMinimumWidth(1)  # else one long name would widen the whole panel


class Choice(QComboBox):
    """A drop-down of values. `chosen` is called only for the user's own choices."""

    def __init__(self, name: str, chosen: Callable[..., object], options: Iterable[tuple[str, object]] = ()) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(5)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._options: list[tuple[str, object]] = []
        self.offer(options)
        self.activated.connect(lambda index: chosen(self._options[index][1]))

    def offer(self, options: Iterable[tuple[str, object]]) -> None:
        """Pairs of label and value."""
        if (offered := list(options)) != self._options:
            self._options = offered
            self.clear()
            self.addItems([label for label, _ in offered])

    def show_value(self, value: object) -> None:
        self.setCurrentIndex(next((index for index, option in enumerate(self._options) if option[1] == value), -1))

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 24, WIDEST_LIST))
        super().showPopup()

    def paintEvent(self, event: QPaintEvent) -> None:
        """As Qt does, but a long label is elided, not cut through a letter."""
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        whole = QStyle.ComplexControl.CC_ComboBox
        room = self.style().subControlRect(whole, option, QStyle.SubControl.SC_ComboBoxEditField, self).width()
        option.currentText = self.fontMetrics().elidedText(self.currentText(), Qt.TextElideMode.ElideMiddle, room)
        painter = QStylePainter(self)
        with painter:
            painter.drawComplexControl(whole, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling a panel must not change the model


class Scrolling(QScrollArea):
    """As tall as its content wants, and scrolling only when there is not that much room."""

    def __init__(self, content: QWidget) -> None:
        super().__init__(widgetResizable=True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self._content = content
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        self.setWidget(content)

    def sizeHint(self) -> QSize:
        return self._content.sizeHint()

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            self.updateGeometry()
        return super().viewportEvent(event)


def button(text: str, clicked: Callable[[], object]) -> QPushButton:
    made = QPushButton(literal(text))
    made.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
    made.clicked.connect(lambda: clicked())
    return made


def described(widget: W, name: str, tip: str) -> W:
    widget.setAccessibleName(name)
    widget.setToolTip(tip)
    return widget


def literal(text: str) -> str:
    """For a button, menu or tab, where & would mark a shortcut."""
    return text.replace("&", "&&")


def as_html(text: str) -> str:
    """For a tooltip or plot label, which may be read as markup."""
    return f"<span>{html.escape(text)}</span>".replace("\n", "<br>")
