"""Play, step and scrub; and the choices that only some models or moments call for."""

from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QWidget

from engine.solvers.coordinates import same_shape

from ..controls import Slider
from ..widgets import Choice, Label
from ..workspace import MY_LINE, Workspace
from .controls import fill_row, tool_button
from .player import SPEEDS, Player


class Transport(QWidget):
    def __init__(self, workspace: Workspace, player: Player) -> None:
        super().__init__()
        self._workspace, self._player = workspace, player
        reset = tool_button("Reset", "Back to the start (Shift+F5)", player.reset, "solver_reset")
        self._back = tool_button("Back", "One step back (F6)", self.back, "solver_back")
        self._play = tool_button("Play", "Play or pause (F5)", self.toggle_play, "solver_play")
        self._step = tool_button("Step", "One step on (F7)", player.step, "solver_step")
        for held in (self._back, self._step):
            held.setAutoRepeat(True)
        self._timeline = Slider("Timeline", 0, 0, lambda index, _: player.go_to(index))
        self._timeline.setToolTip("Drag to any step")
        self._timeline.setMinimumWidth(40)
        self._speed = Choice("Speed", self.set_speed, SPEEDS.items())
        self._speed.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
        self._speed.setToolTip(", ".join(f"{name}: {speed}" for name, speed in SPEEDS.items()) + " steps a second")
        self._mine = tool_button("From my line", "Start the descent from your own line", self.start_from_mine)
        self._axes = [Choice(name, partial(self._set_axis, axis)) for axis, name in enumerate(("Across", "Up"))]
        self._axes_label = Label("Axes", muted=True)
        for choice in self._axes:
            choice.setToolTip("A coefficient for the contours. The others are held at the exact fit.")
        buttons = ((widget, 0) for widget in (reset, self._back, self._play, self._step))
        axes = ((choice, 1) for choice in self._axes)
        fill_row(self, *buttons, (self._timeline, 1), (self._speed, 0), (self._mine, 0), (self._axes_label, 0), *axes)

    def refresh(self) -> None:
        player, race = self._player, self._player.race
        self.setEnabled(race is not None)
        self._play.setText("Pause" if player.is_playing else "Replay" if player.is_at_end else "Play")
        self._play.setMinimumWidth(self.fontMetrics().horizontalAdvance("Replay") + 18)
        self._speed.show_value(player.speed)
        self._mine.setVisible(self.can_start_from_mine())
        several = race is not None and len(race.landscape.best) > 2
        for widget in (self._axes_label, *self._axes):
            widget.setVisible(several)
        if race and several:
            names = race.landscape.coordinates.names
            for choice, index in zip(self._axes, race.surface.pair, strict=True):
                choice.offer((name.removeprefix("slope of "), at) for at, name in enumerate(names))
                choice.show_value(index)
        if not player.is_settling:
            with QSignalBlocker(self._timeline):
                self._timeline.setMaximum(len(race.stops) - 1 if race else 0)
                self._timeline.setPageStep(max(self._timeline.maximum() // 10, 1))
                self._timeline.setValue(player.stop_index)

    def toggle_play(self) -> None:
        (self._player.pause if self._player.is_playing else self._player.play)()

    def back(self) -> None:
        self._player.go_to(self._player.stop_index - 1)

    def set_speed(self, speed: int) -> None:
        self._player.speed = speed
        self.refresh()

    def can_start_from_mine(self) -> bool:
        line, fit = self._workspace.overlays.get(MY_LINE), self._workspace.fit
        return line is not None and fit is not None and same_shape(line.model.design, fit.design)

    def start_from_mine(self) -> None:
        if self.can_start_from_mine():
            self._player.set_start(self._workspace.overlays[MY_LINE].model)

    def _set_axis(self, axis: int, index: int) -> None:
        if race := self._player.race:
            pair = list(race.surface.pair)
            if pair[1 - axis] == index:
                pair.reverse()
            pair[axis] = index
            self._player.set_pair(tuple(pair))
