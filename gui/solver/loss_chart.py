"""Each run's loss, step by step."""

import math

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter

from engine.arrays import Floats
from engine.solvers.race import Race
from engine.solvers.run import Run
from engine.views.frame import Frame

from ..plot.chart import Chart
from ..plot.layer import Layer, path_through
from ..plot.markers import Marker
from ..plot.small_chart import SmallChart
from ..theme import Theme
from .player import Player
from .trails import colour_of, draw_marker, draw_trail

TIP = "What the solver lowers: half the MSE, or the mean log-loss, plus any penalty. The dashed line is the best."
FEWEST_STEPS = 30
DECADES = 7
# A diverging run leaves by the top, rather than flatten all that came before.
HIGHEST = 4


class LossChart(SmallChart):
    def __init__(self, theme: Theme, player: Player) -> None:
        super().__init__(theme, "Loss curve", "solver_loss", TIP)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.player, self.logarithmic = player, False
        self.x_axis.describe("step")
        self._lines = _Lines(self, 20)
        self._known: dict[Run, Floats] = {}

    def refresh(self) -> None:
        lines, race, number = self._lines, self.player.race, self.player.number
        lines.update()
        if race is None:
            lines.runs, lines.floor = [], None
            return
        known, self._known = self._known if self.y_axis.logMode == self.logarithmic else {}, {}
        for run in race.runs:
            fresh = run in known and len(known[run]) == len(run.points)
            self._known[run] = known[run] if fresh else self._places(race, run)
        lines.runs = [(self._known[run], run.index_at(number), colour_of(race, run)) for run in reversed(race.runs)]
        lines.floor = None if self.logarithmic else race.landscape.lowest
        fit = race.landscape.fit
        name = ("log-loss" if fit.design.is_logistic else "MSE ÷ 2") + (" + penalty" if fit.alpha else "")
        notes = [
            "loss above best" if self.logarithmic else name if fit.alpha or fit.design.is_logistic else f"loss: {name}"
        ]
        self.show_notes([(text, "muted") for text in notes + ["from the sample"] * race.landscape.is_estimated])
        self._frame_on(race, number)

    def _places(self, race: Race, run: Run) -> Floats:
        places = np.array([(point.number, point.loss) for point in run.points])
        places[np.isnan(places)] = np.inf  # where a diverged run overflowed
        if self.logarithmic:
            places[:, 1] = np.log10(np.maximum(places[:, 1] - race.landscape.lowest, race.landscape.unit**2 * 1e-16))
        return places

    def _frame_on(self, race: Race, number: int) -> None:
        # The axis doubles as the run goes, so that the first steps get room and it seldom has to be redrawn.
        steps = FEWEST_STEPS * 2 ** math.ceil(math.log2(max(number / FEWEST_STEPS, 1)))
        if race.has_ended:
            steps = min(steps, max(race.stops[-1], 4))
        losses = np.concatenate([places[places[:, 0] <= steps, 1] for places in self._known.values()])
        first, highest = float(losses[0]), float(losses.max())
        if self.logarithmic:
            top = min(highest, first + 3) + 0.5
            bottom = top - DECADES
        else:
            top = min(highest, HIGHEST * first) * 1.08 or race.landscape.unit**2
            bottom = -0.04 * top
        if self.y_axis.logMode != self.logarithmic:
            self.y_axis.setLogMode(self.logarithmic)
        if (extent := (-0.04 * steps, 1.04 * steps, bottom, top)) != self.view_frame().extent:
            self.frame(*extent)


class _Lines(Layer):
    def __init__(self, chart: Chart, height: int) -> None:
        super().__init__(chart, height)
        self.runs: list[tuple[Floats, int, str]] = []  # the places, the index reached and the colour
        self.floor: float | None = None

    def draw(self, painter: QPainter, frame: Frame) -> None:
        theme = self.theme
        if self.floor is not None:
            line = path_through(frame, np.array([frame.left, frame.right]), np.full(2, self.floor))
            painter.strokePath(line, theme.pen("fit", style=Qt.PenStyle.DashLine))
        for places, index, colour in self.runs:
            shown = places[: np.searchsorted(places[:, 0], frame.right) + 1]
            if len(self.runs) == 1:
                draw_trail(painter, frame, theme, shown[index:], colour, ahead=True)
            draw_trail(painter, frame, theme, shown[: index + 1], colour, ahead=False)
            draw_marker(painter, frame, Marker("disc", 4 * theme.scale, theme.colour(colour).rgba()), places[index])
