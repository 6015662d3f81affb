"""Which solver runs, and how."""

from functools import partial

from PySide6.QtGui import QStandardItemModel
from PySide6.QtWidgets import QMenu, QToolButton, QWidget

from engine.solvers.catalogue import SOLVERS
from engine.solvers.landscape import why_scaling_is_needed

from ..controls import Whole, tick_box
from ..theme import Theme
from ..widgets import Choice
from ..workspace import Workspace
from .controls import fill_row, tool_button
from .player import Player
from .rate import RateControl

SCALING_TIP = (
    "Centre each x and divide it by its deviation. Without that the bowl is a narrow valley, and descent crawls."
)


class SettingsRow(QWidget):
    def __init__(self, workspace: Workspace, theme: Theme, player: Player) -> None:
        super().__init__()
        self._workspace, self._player = workspace, player
        self._reasons: list[str | None] = []
        self._solver = Choice("Solver", self.choose, [(solver.title, name) for name, solver in SOLVERS.items()])
        self._solver.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
        self._solver.setMinimumWidth(90)
        self.rate, self._gap = RateControl(workspace, theme, player), QWidget()
        self._batch = Whole("Batch size", 1, 4096, lambda size: workspace.set_solver(batch_size=size), " rows")
        self._batch.setToolTip("How many rows each step uses")
        self._scaled = tick_box("Scaling", lambda _: self.toggle_scaling(), SCALING_TIP)
        self._scaled.setAccessibleName("Feature scaling")
        race = tool_button("Race ", "Run other solvers alongside, from the same start", self._show_rivals)
        race.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self._rivals = QMenu(race, toolTipsVisible=True)
        for name, solver in SOLVERS.items():
            self._rivals.addAction(solver.title, partial(self.toggle_rival, name)).setCheckable(True)
        self._rivals.addSeparator()
        self._rivals.addAction("All", lambda: self._race(tuple(SOLVERS)))
        self._rivals.addAction("None", lambda: self._race(()))
        self._rivals.aboutToShow.connect(self._show_rivals)
        race.setMenu(self._rivals)
        fill_row(
            self, (self._solver, 0), (self.rate, 1), (self._gap, 1), (self._batch, 0), (self._scaled, 0), (race, 0)
        )

    def refresh(self) -> None:
        settings, race = self._workspace.solver, self._player.race
        self._solver.show_value(settings.solver)
        run = race.runs[0] if race else None
        self.rate.setVisible(bool(run and run.rates))
        self._gap.setVisible(self.rate.isHidden())
        self._batch.setVisible(run is not None and settings.solver == "minibatch")
        needed = why_scaling_is_needed(race.landscape.fit) if race else None
        self._scaled.setChecked(settings.scaled or needed is not None)
        self._scaled.setEnabled(needed is None)
        self._scaled.setToolTip(needed or SCALING_TIP)
        if race is None or run is None:
            return
        if run.rates:
            self.rate.show_rate(run.rate, run.rates)
        if run.batch_size:
            self._batch.setMinimumWidth(self.fontMetrics().horizontalAdvance(f"{run.batch_size} rows") + 36)
            self._batch.show_value(run.batch_size)
        self._solver.setToolTip(run.solver.summary)
        if (reasons := [solver.why_not(race.landscape) for solver in SOLVERS.values()]) != self._reasons:
            self._reasons, model = reasons, self._solver.model()
            assert isinstance(model, QStandardItemModel)
            for row, (solver, reason) in enumerate(zip(SOLVERS.values(), reasons, strict=True)):
                model.item(row).setEnabled(reason is None)
                model.item(row).setToolTip(reason or solver.summary)

    def choose(self, name: str) -> None:
        if name != self._workspace.solver.solver:
            self._workspace.set_solver(solver=name, learning_rate=None)  # one solver's rate means nothing to another

    def toggle_scaling(self) -> None:
        self._player.number = 0
        self._workspace.set_solver(scaled=not self._workspace.solver.scaled)

    def toggle_rival(self, name: str) -> None:
        rivals = self._workspace.solver.rivals
        self._race(tuple(each for each in SOLVERS if (each in rivals) != (each == name)))

    def _race(self, rivals: tuple[str, ...]) -> None:
        self._player.number = 0
        self._workspace.set_solver(rivals=rivals)

    def _show_rivals(self) -> None:
        settings = self._workspace.solver
        for name, action, reason in zip(SOLVERS, self._rivals.actions(), self._reasons, strict=False):
            action.setChecked(name == settings.solver or (name in settings.rivals and reason is None))
            action.setEnabled(name != settings.solver and reason is None)
            action.setToolTip(reason or SOLVERS[name].summary)
