"""The strip across the top of the window. It takes no room until there is something to say."""

from collections.abc import Callable, Mapping, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QVBoxLayout, QWidget

from engine.files.cells import quoted
from engine.files.options import FIXED, SPACES, Reading

from ..widgets import Label, as_html, button

SEPARATOR_NAMES = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars", SPACES: "spaces", FIXED: "position"}
_SHOWN_NOTES, _TIP_NOTES = 2, 20


class Bar(QWidget):
    """One line for each topic."""

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("file_bar")
        self.setAutoFillBackground(True)
        self.setBackgroundRole(QPalette.ColorRole.LinkVisited)  # the theme's colour for notices
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self._lines: dict[str, QWidget] = {}
        self._layout = QVBoxLayout(self)
        self._layout.setContentsMargins(10, 3, 6, 3)
        self._layout.setSpacing(3)
        self.hide()

    def say(self, topic: str, notes: Sequence[str], choices: Mapping[str, Callable[[], object]]) -> None:
        self.drop(topic)
        more = len(notes) - _SHOWN_NOTES
        label = Label(
            " ".join(notes[:_SHOWN_NOTES]) + (f" ({more:,} more under Reading options)" if more > 0 else ""), True
        )
        label.setForegroundRole(QPalette.ColorRole.WindowText)
        label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        label.setToolTip(as_html("\n".join(notes[:_TIP_NOTES])))
        line = self._lines[topic] = QWidget()
        layout = QHBoxLayout(line)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(label, 1)
        for text, chosen in choices.items():
            layout.addWidget(button(text, chosen))
        self._layout.addWidget(line)
        self.show()

    def drop(self, topic: str) -> None:
        if line := self._lines.pop(topic, None):
            line.hide()
            line.deleteLater()
        if not self._lines:
            self.hide()


def reading_notes(reading: Reading) -> list[str]:
    """What was left out or guessed, then any decision that is not the usual one."""
    options, decided = reading.options, []
    if options.separator not in (None, ",", "\t") and len(reading.data.columns) > 1:
        decided.append(f"columns split by {separator_name(options.separator)}")
    if options.decimal == ",":
        decided.append("a decimal comma")
    if options.date_order in ("dmy", "mdy"):
        decided.append(f"dates {'day' if options.date_order == 'dmy' else 'month'} first")
    if options.encoding and not options.encoding.startswith("utf-8"):
        decided.append(f"the encoding {options.encoding}")
    return [problem.message for problem in reading.problems] + ([f"Read with {', '.join(decided)}."] if decided else [])


def separator_name(separator: str) -> str:
    return SEPARATOR_NAMES.get(separator) or quoted(separator)
