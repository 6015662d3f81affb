"""Lays the checks out: a grid of all their plots where there is room, and otherwise a list beside one plot."""

from functools import partial

import numpy as np
from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QButtonGroup, QFrame, QGridLayout, QScrollArea, QWidget

from engine.arrays import Ints
from engine.stats.checks import Check

from ..theme import Theme
from ..widgets import Label
from ..workspace import Workspace
from .card import Heading, Verdict
from .chart import CheckChart

MOST_CHECKS = 6
GRID_SIZE = QSize(560, 330)  # the least room for all plots at once
WORDY_HEIGHT = 520  # from here each plot has its verdict under it
URGENCY = ("failed", "doubtful")


class Board(QWidget):
    acted = Signal(int)  # see `Verdict`

    def __init__(self, workspace: Workspace, theme: Theme) -> None:
        super().__init__()
        self._workspace, self._theme = workspace, theme
        self.checks: tuple[Check, ...] = ()
        self.chosen, self.is_dim = 0, False
        self.follows_worst = True  # until the user chooses a check
        self._arranged: tuple[object, ...] = ()
        self.headings = [Heading(theme) for _ in range(MOST_CHECKS)]
        self.charts = [CheckChart(theme) for _ in range(MOST_CHECKS)]
        self._captions = [Label(wrap=True) for _ in range(MOST_CHECKS)]
        self._verdict, self._scroll = Verdict(self.acted.emit), QScrollArea(widgetResizable=True)
        self._scroll.setFrameShape(QFrame.Shape.NoFrame)
        self._scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._scroll.setWidget(self._verdict)
        self._grid, self._group = QGridLayout(self), QButtonGroup(self)
        self._grid.setContentsMargins(4, 4, 4, 2)
        self._grid.setHorizontalSpacing(6)
        self._grid.setVerticalSpacing(2)
        self._grid.setSizeConstraint(QGridLayout.SizeConstraint.SetNoConstraint)
        for index, (heading, chart) in enumerate(zip(self.headings, self.charts, strict=True)):
            for part in (heading, chart, self._captions[index]):
                part.setParent(self)
            self._group.addButton(heading, index)
            self._captions[index].setAlignment(Qt.AlignmentFlag.AlignTop)
            chart.pressed.connect(partial(self.choose, index))
            chart.picked.connect(self._pick)
        self._group.idClicked.connect(self.choose)
        self._group.idToggled.connect(self._toggled)

    def minimumSizeHint(self) -> QSize:
        return QSize(240, 110)

    def show_checks(self, checks: tuple[Check, ...]) -> None:
        if self.follows_worst or len(checks) != len(self.checks):
            statuses = [check.status for check in checks]
            self.chosen = next((statuses.index(status) for status in URGENCY if status in statuses), 0)
        self.checks = checks
        for check, heading, chart, caption in zip(checks, self.headings, self.charts, self._captions, strict=False):
            heading.show_check(check)
            caption.setText(f"{check.verdict}\n{check.statistic}")
            chart.setAccessibleName(f"{check.title} plot")
            chart.show_plot(check.plot, self._workspace.selection)
        self._show_chosen()

    def show_selection(self) -> None:
        for chart in self.charts[: len(self.checks)]:
            chart.show_selection(self._workspace.selection)

    def dim(self, on: bool) -> None:
        if on == self.is_dim:
            return
        self.is_dim = on
        for words in (self._verdict, *self._captions):
            words.setEnabled(not on)
        for heading, chart in zip(self.headings, self.charts, strict=True):
            heading.is_dim = on
            heading.update()
            chart.dim(on)

    def choose(self, index: int) -> None:
        self.chosen, self.follows_worst = index, False
        self._show_chosen()

    def _toggled(self, index: int, checked: bool) -> None:
        if checked and index != self.chosen:  # by the arrow keys
            self.choose(index)

    def _show_chosen(self) -> None:
        self.headings[self.chosen].setChecked(True)
        self._verdict.show_check(self.checks[self.chosen])
        self._arrange()

    def _pick(self, rows: Ints, extends: bool) -> None:
        combine = np.setxor1d if len(rows) == 1 else np.union1d
        rows = rows[rows < self._workspace.data.size]  # the plot can trail an undo
        self._workspace.select(combine(self._workspace.selection, rows) if extends else rows)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        room = self.size() / self._theme.scale
        is_grid = room.width() >= GRID_SIZE.width() and room.height() >= GRID_SIZE.height()
        is_wordy = is_grid and room.height() >= WORDY_HEIGHT
        wanted = (len(self.checks), is_wordy, None if is_grid else self.chosen, self._theme.scale)
        if not self.checks or wanted == self._arranged:
            return
        self._arranged, grid = wanted, self._grid
        while grid.takeAt(0):
            pass
        for line in range(MOST_CHECKS + 2):
            grid.setRowStretch(line, 0)
            grid.setColumnStretch(line, 0)
            grid.setColumnMinimumWidth(line, 0)
        if is_grid:
            self._as_grid(is_wordy)
        else:
            self._as_list()
        self._verdict.stack_buttons(not is_grid)
        for heading in self.headings:
            heading.is_listed = not is_grid
        widgets: list[QWidget] = [*self.headings, *self.charts, *self._captions, self._scroll]
        for widget in widgets:
            widget.setVisible(grid.indexOf(widget) >= 0)

    def _as_grid(self, is_wordy: bool) -> None:
        grid, columns = self._grid, len(self.checks) // 2
        for index in range(len(self.checks)):
            row, column = 3 * (index // columns), index % columns
            grid.addWidget(self.headings[index], row, column)
            grid.addWidget(self.charts[index], row + 1, column)
            if is_wordy:
                grid.addWidget(self._captions[index], row + 2, column)
            grid.setRowStretch(row + 1, 1)
            grid.setColumnStretch(column, 1)
        grid.addWidget(self._scroll, 6, 0, 1, columns)
        self._scroll.setFixedHeight(4 * self.fontMetrics().lineSpacing() + 22)

    def _as_list(self) -> None:
        grid, headings = self._grid, self.headings[: len(self.checks)]
        for index, heading in enumerate(headings):
            grid.addWidget(heading, index, 0)
        grid.addWidget(self.charts[self.chosen], 0, 1, MOST_CHECKS + 1, 1)
        grid.addWidget(self._scroll, 0, 2, MOST_CHECKS + 1, 1)
        grid.setRowStretch(MOST_CHECKS, 1)
        grid.setColumnMinimumWidth(0, max(heading.sizeHint().width() for heading in headings))
        grid.setColumnStretch(1, 1)
        grid.setColumnStretch(2, 1)
        grid.setColumnMinimumWidth(2, self._verdict.least_width() + self._scroll.verticalScrollBar().sizeHint().width())
        self._scroll.setMinimumHeight(0)
        self._scroll.setMaximumHeight(self.maximumHeight())
