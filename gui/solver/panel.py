"""The Solver tab: data, line, surface and loss, moving together."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QTabWidget, QVBoxLayout

from engine.solvers.catalogue import SOLVERS
from engine.solvers.run import Point

from ..actions import Command
from ..theme import Theme
from ..widgets import Panel
from ..workspace import MY_LINE, NO_ROWS, Overlay, Workspace
from .commentary import Commentary
from .contours import Contours
from .loss_chart import LossChart
from .player import SPEEDS, Player
from .settings_row import SettingsRow
from .trails import colour_of
from .transport import Transport


class SolverPanel(Panel):
    def __init__(self, workspace: Workspace, theme: Theme) -> None:
        super().__init__(workspace, theme)
        self.player = player = Player(workspace, self)
        self._settings, self._transport = SettingsRow(workspace, theme, player), Transport(workspace, player)
        self.contours, self.losses = Contours(workspace, theme, player), LossChart(theme, player)
        self._commentary = Commentary(workspace, theme, player)
        self._drawn: dict[str, tuple[Point, str]] = {}  # what the scatter has been given, by solver
        self._my_line: Overlay | None = None
        self._log_scale: bool | None = None  # None: only for a race
        middle = QHBoxLayout()
        for widget, stretch in ((self.contours, 38), (self.losses, 28), (self._commentary, 34)):
            middle.addWidget(widget, stretch)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self._settings)
        layout.addLayout(middle, 1)
        layout.addWidget(self._transport)
        player.changed.connect(self._show)
        workspace.settings_changed.connect(self.invalidate)
        workspace.overlays_changed.connect(self._follow_my_line)

    def refresh(self) -> None:
        self.player.follow()

    def _show(self) -> None:
        player = self.player
        self._show_on_scatter()
        for chart in (self.contours, self.losses):
            chart.setVisible(player.race is not None)
        self.losses.logarithmic = self._is_logarithmic()
        if not player.is_settling:
            self.losses.refresh()
        for part in (self._settings, self.contours, self._commentary, self._transport):
            part.refresh()

    def _show_on_scatter(self) -> None:
        player, workspace, rows = self.player, self.workspace, NO_ROWS
        before, self._drawn = self._drawn, {}
        if (race := player.race) and player.shows_line and self.isVisible():
            for run in race.runs:
                index, name = run.index_at(player.number), run.settings.solver
                point, colour = self._drawn[name] = run.points[index], colour_of(race, run)
                if before.get(name) != (point, colour):
                    model = race.landscape.model(run.path[index])
                    overlay = Overlay(run.solver.title, model, colour, Qt.PenStyle.DashLine)
                    workspace.set_overlay(f"descent {name}", overlay)
                if run is race.runs[0] and point.step and point.step.rows is not None and not point.ending:
                    rows = point.step.rows[point.step.rows < workspace.data.size]
        for name in before.keys() - self._drawn.keys():
            workspace.set_overlay(f"descent {name}", None)
        workspace.light_rows(rows)

    def _follow_my_line(self) -> None:
        if (line := self.workspace.overlays.get(MY_LINE)) is not self._my_line:
            self._my_line = line
            if self.isVisible():
                self.contours.refresh()
                self._transport.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self._stale = True  # the descent line left the scatter with the tab
        super().showEvent(event)

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():  # another tab, rather than a minimised window
            self.player.rest()
            self._show_on_scatter()

    def _is_logarithmic(self) -> bool:
        racing = self.player.race is not None and len(self.player.race.runs) > 1
        return racing if self._log_scale is None else self._log_scale

    def _toggle_log_scale(self) -> None:
        self._log_scale = not self._is_logarithmic()
        self._show()

    def _in_front(self, act: Callable[[], object]) -> None:
        for tabs in self.window().findChildren(QTabWidget):
            tabs.setCurrentIndex(tabs.indexOf(self))
        act()

    def commands(self) -> list[Command]:
        player, transport, settings, workspace = self.player, self._transport, self._settings, self.workspace

        def command(
            name: str,
            text: str,
            act: Callable[[], object],
            group: int,
            key: str | None = None,
            checked: Callable[[], bool] | None = None,
            sub: str = "",
        ) -> Command:
            run = partial(self._in_front, act)
            return Command(name, text, run, f"Solver/{sub}".rstrip("/"), group, key, checked=checked)

        def is_chosen(name: str) -> bool:
            return workspace.solver.solver == name

        def is_rival(name: str) -> bool:
            return name in workspace.solver.rivals

        def has_speed(speed: int) -> bool:
            return player.speed == speed

        found = [
            command("play", "&Play or pause", transport.toggle_play, 0, "F5"),
            command("step", "&Step", player.step, 0, "F7"),
            command("back", "&Back", transport.back, 0, "F6"),
            command("reset", "&Reset", player.reset, 0, "Shift+F5"),
        ]
        for title, speed in SPEEDS.items():
            act = partial(transport.set_speed, speed)
            found.append(command(f"speed_{speed}", title, act, 0, checked=partial(has_speed, speed), sub="Speed"))
        for name, solver in SOLVERS.items():
            choose, race = partial(settings.choose, name), partial(settings.toggle_rival, name)
            found.append(command(f"use_{name}", solver.title, choose, 1, None, partial(is_chosen, name), "Method"))
            found.append(command(f"race_{name}", solver.title, race, 1, None, partial(is_rival, name), "Race against"))
        return [
            *found,
            command("scaling", "&Feature scaling", settings.toggle_scaling, 1, checked=lambda: workspace.solver.scaled),
            command("automatic_rate", "&Automatic learning rate", partial(settings.rate.set_rate, None), 1),
            Command(
                "start_from_my_line",
                "Start from &my line",
                partial(self._in_front, transport.start_from_mine),
                "Solver",
                2,
                enabled=transport.can_start_from_mine,
            ),
            command("solver_advice", "Apply the remed&y", self._commentary.take_advice, 1, "Shift+F7"),
            command("default_start", "&Default start", partial(player.set_start, None), 2),
            command(
                "descent_line",
                "Descent &line on the scatter",
                lambda: player.show_line(not player.shows_line),
                3,
                checked=lambda: player.shows_line,
            ),
            command("log_scale", "Loss on a lo&g scale", self._toggle_log_scale, 3, checked=self._is_logarithmic),
        ]
