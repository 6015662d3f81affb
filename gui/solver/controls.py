"""Compact controls for the solver panel's two rows."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QToolButton, QWidget

from ..widgets import described


def tool_button(text: str, tip: str, clicked: Callable[[], object], name: str = "") -> QToolButton:
    made = described(QToolButton(), text, tip)
    made.setText(text)
    made.setObjectName(name)
    made.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
    made.clicked.connect(lambda: clicked())
    return made


def fill_row(row: QWidget, *stretched: tuple[QWidget, int]) -> None:
    layout = QHBoxLayout(row)
    layout.setContentsMargins(6, 3, 6, 3)
    layout.setSpacing(5)
    for widget, stretch in stretched:
        layout.addWidget(widget, stretch)
