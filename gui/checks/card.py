"""The parts that show one check: its heading, and its verdict with the remedies."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPolygonF
from PySide6.QtWidgets import QAbstractButton, QBoxLayout, QSizePolicy, QVBoxLayout, QWidget

from engine.formatting import counted
from engine.stats.checks import STATUS_WORDS, Check, Status

from ..theme import Theme
from ..widgets import Label, as_html, button, literal

COLOURS: dict[Status, str] = {"fine": "good", "doubtful": "warning", "failed": "bad", "unknown": "muted"}
# Strokes within a circle of radius 1, so that the status does not rest on colour or on a font's symbols.
MARKS: dict[Status, list[list[tuple[float, float]]]] = {
    "fine": [[(-0.45, 0.05), (-0.12, 0.38), (0.45, -0.32)]],
    "doubtful": [[(0, -0.5), (0, 0.1)], [(0, 0.48), (0, 0.5)]],
    "failed": [[(-0.35, -0.35), (0.35, 0.35)], [(-0.35, 0.35), (0.35, -0.35)]],
    "unknown": [[(-0.42, 0), (0.42, 0)]],
}
MOST_ACTIONS = 3
LONGEST_BUTTON = 170  # pixels


class Heading(QAbstractButton):
    """A check's status and title. One of the headings is checked: the check whose verdict is spelt out."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self.status: Status = "unknown"
        self.is_dim = self.is_listed = False
        self.setCheckable(True)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def show_check(self, check: Check) -> None:
        self.status = check.status
        self.setText(check.title)
        self.setAccessibleName(check.title)
        self.setAccessibleDescription(f"{STATUS_WORDS[check.status]}. {check.verdict}")
        self.setToolTip(as_html(f"{self.accessibleDescription()}\n\n{check.meaning}"))
        self.update()

    def sizeHint(self) -> QSize:
        metrics = self.fontMetrics()
        return QSize(metrics.horizontalAdvance(self.text()) + 2 * metrics.height() + 4, metrics.height() + 6)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, radius = self._theme, self.fontMetrics().height() * 0.42
        colour = "faint" if self.is_dim else COLOURS[self.status]
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self.isChecked():
                painter.setPen(theme.pen("points") if self.hasFocus() else Qt.PenStyle.NoPen)
                painter.setBrush(theme.colour("points", 0.18))
                painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 3, 3)
            centre = QPointF(radius + 4, self.height() / 2)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.colour(colour))
            painter.drawEllipse(centre, radius, radius)
            pen = theme.pen("paper", 1.7)
            pen.setCapStyle(Qt.PenCapStyle.RoundCap)
            painter.setPen(pen)
            for stroke in MARKS[self.status]:
                painter.drawPolyline(QPolygonF([centre + QPointF(*point) * radius for point in stroke]))
            self._write(painter, self.rect().adjusted(round(2 * radius) + 9, 0, -4, 0), colour)

    def _write(self, painter: QPainter, room: QRect, colour: str) -> None:
        metrics, word, middle = self.fontMetrics(), STATUS_WORDS[self.status], Qt.AlignmentFlag.AlignVCenter
        painter.setPen(self._theme.colour("faint" if self.is_dim else "text"))
        painter.drawText(room, middle, metrics.elidedText(self.text(), Qt.TextElideMode.ElideRight, room.width()))
        if not self.is_listed and metrics.horizontalAdvance(f"{self.text()}  {word}") <= room.width():
            painter.setPen(self._theme.colour(colour))
            painter.drawText(room, middle | Qt.AlignmentFlag.AlignRight, word)


def action_labels(check: Check) -> list[str]:
    """Showing the check's rows, if it has any, then its remedies."""
    rows = f"Show row {check.rows[0] + 1}" if len(check.rows) == 1 else f"Show {counted(len(check.rows), 'row')}"
    return ([rows] if len(check.rows) else []) + [remedy.label for remedy in check.remedies]


class Verdict(QWidget):
    """`act` gets the position, in `action_labels`, of the button pressed."""

    def __init__(self, act: Callable[[int], object]) -> None:
        super().__init__()
        self._verdict, self._details = Label(wrap=True), Label(wrap=True, muted=True)
        self._buttons = [button("", partial(act, index)) for index in range(MOST_ACTIONS)]
        self._row, column = QBoxLayout(QBoxLayout.Direction.LeftToRight), QVBoxLayout(self)
        column.setContentsMargins(4, 2, 4, 0)
        column.setSpacing(3)
        column.addWidget(self._verdict)
        column.addLayout(self._row)
        column.addWidget(self._details)
        column.addStretch(1)
        for each in self._buttons:
            self._row.addWidget(each)
        self._row.addStretch()

    def least_width(self) -> int:
        """With the buttons stacked."""
        return self._button_room() + 24

    def _button_room(self) -> int:
        return LONGEST_BUTTON * self.fontMetrics().height() // 16

    def stack_buttons(self, stacked: bool) -> None:
        self._row.setDirection(QBoxLayout.Direction.TopToBottom if stacked else QBoxLayout.Direction.LeftToRight)

    def show_check(self, check: Check) -> None:
        self._verdict.setText(f"{STATUS_WORDS[check.status]}. {check.verdict}")
        statistic = check.statistic and f"{check.statistic}."
        sample = "The plot shows a sample, with the extremes." if check.plot.is_sample else ""
        hint = "Select a point to see the fit without it." if check.key == "influence" else ""
        parts = (statistic, check.advice or check.meaning, hint, sample)
        self._details.setText(" ".join(part for part in parts if part))
        labels = action_labels(check)
        for index, each in enumerate(self._buttons):
            label = labels[index] if index < len(labels) else ""
            each.setText(
                literal(self.fontMetrics().elidedText(label, Qt.TextElideMode.ElideMiddle, self._button_room()))
            )
            each.setToolTip(as_html(label))
            each.setVisible(bool(label))
