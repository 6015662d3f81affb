"""The words beside the charts: where the run stands, what would help, and the step's arithmetic."""

from dataclasses import asdict

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QFrame, QScrollArea, QVBoxLayout, QWidget

from engine.solvers.arithmetic import rule, updates
from engine.solvers.catalogue import SOLVERS
from engine.solvers.race import Race
from engine.solvers.standing import Advice, race_position, standing

from ..theme import Theme, sized_font
from ..widgets import Label, button
from ..workspace import Workspace
from .player import Player
from .trails import colour_of

COLOURS = {None: "text", "converged": "good", "far": "warning", "diverged": "bad"}
HINT = "Press Step or Play, or click the contours to start elsewhere."

Line = tuple[str, str]  # text and colour


class Commentary(QScrollArea):
    def __init__(self, workspace: Workspace, theme: Theme, player: Player) -> None:
        super().__init__(widgetResizable=True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setAccessibleName("Solver status")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.setMinimumSize(90, 40)
        self._workspace, self._theme, self._player = workspace, theme, player
        self._advice: Advice | None = None
        self._labels = [Label(wrap=True) for _ in range(2 + max(len(SOLVERS), 5))]
        self._labels[0].setObjectName("solver_status")
        self._shown: list[Line | None] = []
        self._remedy = button("", self.take_advice)
        self._remedy.setObjectName("solver_remedy")
        page = QWidget()
        column = QVBoxLayout(page)
        column.setContentsMargins(4, 6, 4, 2)
        column.setSpacing(1)
        for label in self._labels:
            label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
            column.addWidget(label)
        column.insertSpacing(2, 4)
        column.insertWidget(2, self._remedy)
        column.addStretch(1)
        self.setWidget(page)
        theme.changed.connect(self._apply_theme)
        self._apply_theme()

    def refresh(self) -> None:
        race, problem = self._player.race, self._player.problem
        self._advice = None
        if race:
            lines = self._describe(race)
        elif problem:
            lines = [("This solver cannot run", "warning"), (problem.message, "text")]
        else:
            lines = [("Nothing to descend yet", "text"), ("The contours appear once there is a line to find.", "muted")]
        self._remedy.setVisible(self._advice is not None)
        if self._advice:
            self._remedy.setText(self._advice.label)
            self._remedy.setToolTip(self._advice.sentence)
        for at, label in enumerate(self._labels):
            line, before = lines[at] if at < len(lines) else ("", ""), self._shown[at]
            if line != before:
                self._shown[at] = line
                label.setText(line[0])
                label.setVisible(bool(line[0]))
                if line[1] and (before is None or line[1] != before[1]):
                    palette = QPalette()
                    palette.setColor(label.foregroundRole(), self._theme.colour(line[1]))
                    label.setPalette(palette)

    def take_advice(self) -> None:
        if self._advice:
            self._player.number = 0
            self._workspace.set_solver(**asdict(self._advice.settings))
            self._player.play()

    def _describe(self, race: Race) -> list[Line]:
        run, number = race.runs[0], self._player.number
        status, point = standing(run, run.index_at(number)), race.point(run, number)
        self._advice = status.advice
        lines = [(status.headline, COLOURS[status.ending]), (status.detail, "text")]
        if len(race.runs) > 1:
            board = [(f"● {race_position(each, number)}", colour_of(race, each)) for each in race.runs]
            return [
                (f"Race: loss at step {number:,}", "text"),
                (status.detail if status.advice else "", "text"),
                *board,
            ]
        if point.step is None:
            return lines if status.advice else [*lines, (HINT, "descent"), (run.solver.summary, "muted")]
        lines.append((rule(run.solver, point), "descent"))
        for update in updates(point, race.surface.pair):
            lines += [(update.title, "muted"), (update.sum, "text")]
        return lines

    def _apply_theme(self) -> None:
        self._shown = [None] * len(self._labels)
        for label in self._labels:
            label.setFont(sized_font(1, bold=True) if label is self._labels[0] else sized_font(0.9))
