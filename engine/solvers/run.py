"""One solver's walk over a landscape: when it stops, and a history whose size is bounded."""

import math
import time
from bisect import bisect_right
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Literal

import numpy as np

from ..arrays import Floats
from ..problems import SlopewiseError
from ..progress import checkpoint
from .catalogue import SOLVERS
from .coordinates import Coordinates
from .landscape import Landscape
from .settings import SolverSettings
from .solver import Setup, Solver
from .step import Step

Ending = Literal["converged", "far", "diverged"]

# Converged means this close to the exact coefficients or, for a stochastic solver, to the lowest loss.
CLOSE_WEIGHTS, CLOSE_LOSS = 1e-6, 1e-3
# Diverged means a loss this many times the larger of the first one and a flat line's.
BLOW_UP = 1e6
MOST_STEPS, MOST_STOCHASTIC_STEPS = 200_000, 500_000
# Every early step is kept, and later ones a hundredth of the count apart.
EVERY_STEP_UNTIL = 400
MOST_CARRIED = 1000
BREATH = 100  # steps between looks at the clock


@dataclass(frozen=True)
class Goal:
    """A run stops at either of these, or when it is close enough and has used its `patience` in steps."""

    distance: float
    loss_share: float  # above the lowest; for stochastic solvers only
    patience: int


ON_SCREEN = Goal(CLOSE_WEIGHTS / 10, 1e-6, 20_000)
IN_FULL = Goal(1e-12, 1e-12, 100_000)


@dataclass(frozen=True, eq=False)
class Point:
    number: int  # of steps so far
    loss: float  # the objective, on the data as they were then
    step: Step | None  # None at the start
    coordinates: Coordinates  # of `step`
    ending: Ending | None = None


def solver_for(landscape: Landscape, settings: SolverSettings) -> Solver:
    """Raises if the settings make no sense, or the solver does not apply."""
    if settings.solver not in SOLVERS:
        raise SlopewiseError("bad-setting", f"There is no solver “{settings.solver}”. Use {', '.join(SOLVERS)}.")
    if settings.learning_rate is not None and not 0 < settings.learning_rate < math.inf:
        raise SlopewiseError("bad-setting", "The learning rate must be a number above 0.")
    if settings.batch_size is not None and settings.batch_size < 1:
        raise SlopewiseError("bad-setting", "A batch must hold at least one row.")
    solver = SOLVERS[settings.solver]
    if reason := solver.why_not(landscape):
        raise SlopewiseError("solver-does-not-apply", reason)
    return solver


class Run:
    """`points[i]` was reached at the weights `path[i]`. `work` may run on another thread than `record`."""

    def __init__(
        self, landscape: Landscape, settings: SolverSettings, start: Floats | None = None, goal: Goal = ON_SCREEN
    ) -> None:
        self.landscape, self.settings, self.goal = landscape, settings, goal
        self.solver = solver_for(landscape, settings)
        self.rates = self.solver.rates(landscape, settings) if self.solver.rates else None
        self.rate = (settings.learning_rate or self.rates.automatic) if self.rates else 1.0
        self.batch_size = self.solver.batch_size(landscape, settings) if self.solver.batch_size else None
        self.path = (landscape.default_start() if start is None else start)[None]
        self.points = [Point(0, landscape.lowest + float(landscape.excess(self.path[0])), None, landscape.coordinates)]
        self._ahead: Iterator[Point | None] | None = None

    @property
    def ending(self) -> Ending | None:
        return self.points[-1].ending

    @property
    def is_heavy(self) -> bool:
        """Whether drawing a pool of rows for it takes more than a few milliseconds."""
        rows = self.landscape.fit.tally.rows
        return self.batch_size is not None and len(rows.chunk_indexes) * len(rows.columns) > 600

    def index_at(self, number: int) -> int:
        """Of the last point kept within `number` steps."""
        return bisect_right(self.points, number, key=lambda point: point.number) - 1

    def carried_to(self, landscape: Landscape, number: int) -> "Run":
        """The walk as far as step `number`, to go on from the same line on other ground of the same shape."""
        index = self.index_at(number)
        kept = [0, *range(max(1, index - MOST_CARRIED), index + 1)]
        path = landscape.coordinates.carry(self.landscape.coordinates, self.path[kept])
        run = Run(landscape, self.settings, path[-1], self.goal)
        last = replace(self.points[index], number=number, loss=run.points[0].loss, ending=None)
        run.path, run.points = path, [*(self.points[each] for each in kept[:-1]), last]
        return run

    def work(self, seconds: float = math.inf) -> list[Point]:
        """The points reached in about `seconds`, for `record`."""
        self._ahead = self._ahead or self._walk(self.path[-1], self.points[-1].number)
        deadline, found = time.perf_counter() + seconds, list[Point]()
        with np.errstate(all="ignore"):  # a diverging run overflows, and is then named as such
            for point in self._ahead:
                found += [point] if point else []
                if time.perf_counter() > deadline:
                    break
        return found

    def record(self, points: list[Point]) -> None:
        path = np.vstack([self.path, *(point.step.weights for point in points if point.step)])
        if points and points[-1].ending == "diverged":  # it may have overflowed, and must still be drawn
            far = 1e12 * (np.abs(path[0]) + self.landscape.unit / np.abs(self.landscape.to_standard.diagonal()))
            path[-1] = np.nan_to_num(path[-1], nan=np.inf).clip(-far, far)
        self.path = path
        self.points += points  # last, so that a reader on another thread never finds a point without its weights

    def finish(self) -> "Run":
        self.record(self.work())
        return self

    def _walk(self, start: Floats, first: int) -> Iterator[Point | None]:
        """Yields None part of the way through a long stride, so that `work` can keep to its time."""
        landscape, fit, taken, most = self.landscape, self.landscape.fit, 0, self._most_steps()
        steps = self.solver.steps(Setup(landscape, self.settings, start, self.rate, (fit.document.spec.seed, first)))
        ceiling = BLOW_UP * max(landscape.lowest + float(landscape.excess(start)), landscape.unit**2)
        epoch = math.ceil(fit.count / self.batch_size) if self.batch_size else 1
        ending = None
        while not ending:
            checkpoint()
            stride = 1 if taken < EVERY_STEP_UNTIL else taken // 100
            if stride >= epoch:
                stride += -(taken + stride) % epoch  # the rows' pulls cancel best when each has had its turn
            stride = min(stride, most - taken)
            for done in range(0, stride, BREATH):
                if done:
                    yield None
                step = deque(islice(steps, min(BREATH, stride - done)), maxlen=1)[0]
            taken += stride
            excess = float(landscape.excess(step.weights))
            ending = self._ending(step.weights, excess, taken, most) if excess <= ceiling else "diverged"
            if step.rows is not None:
                step = replace(step, rows=step.rows.copy())  # a view would keep its whole pool alive
            yield Point(first + taken, landscape.lowest + excess, step, landscape.coordinates, ending)

    def _most_steps(self) -> int:
        """Fewer where each one costs more, so that a hopeless run still ends."""
        fit, width = self.landscape.fit, len(self.landscape.best)
        if self.batch_size:
            return min(MOST_STOCHASTIC_STEPS, max(int(1e9 / (self.batch_size * width)), 1000))
        cells = 1e5 + fit.count * width if fit.design.is_logistic else width * width / 2
        return min(MOST_STEPS, max(int(4e9 / cells), 1000))

    def _ending(self, weights: Floats, excess: float, taken: int, most: int) -> Ending | None:
        landscape, goal, distance = self.landscape, self.goal, self.landscape.distance(weights)
        if landscape.has_lowest_point:
            patient = taken < min(goal.patience, most)
            if distance <= (goal.distance if patient else CLOSE_WEIGHTS):
                return "converged"
            if self.batch_size and excess <= (goal.loss_share if patient else CLOSE_LOSS) * landscape.lowest:
                if landscape.is_estimated:
                    loss = landscape.loss.expand(weights).value + float(landscape.penalty.value(weights))
                    excess = loss - landscape.lowest
                if excess <= CLOSE_LOSS * landscape.lowest:
                    return "converged"
        return "far" if taken >= most else None
