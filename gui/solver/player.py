"""Plays a race: keeps it in step with the fit, works ahead without holding up the window, and moves along it."""

from bisect import bisect_right
from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QElapsedTimer, QObject, Qt, QTimer, Signal

from engine.model.model import Model
from engine.problems import Problem, SlopewiseError
from engine.solvers.landscape import is_heavy
from engine.solvers.race import Race, surface_of
from engine.solvers.run import Point
from engine.solvers.settings import SolverSettings
from engine.solvers.surface import Pair

from ..workspace import Workspace

T = TypeVar("T")

LANE = "solver"
SPEEDS = {"Slow": 2, "Normal": 10, "Fast": 60, "Fastest": 600}  # steps a second
FRAME_MS = 15
# After an edit the path ahead waits this long, so that a click or a drag on the scatter pays nothing for it.
SETTLE_MS = 120
REDRAW_MS = 100  # while only the path ahead is growing
SLICE_SECONDS, BACKGROUND_SECONDS = 0.004, 0.05


class Player(QObject):
    changed = Signal()

    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        super().__init__(parent)
        self._workspace = workspace
        self.race: Race | None = None
        self.problem: Problem | None = None  # why the chosen solver cannot run
        self.number = 0  # of the step shown
        self.start: Model | None = None  # None: the default
        self.speed = SPEEDS["Normal"]
        self.shows_line = False  # a second line on the scatter would puzzle until the user asks for one
        self.is_settling = False
        self._pair: Pair | None = None
        self._asked: tuple[object, ...] = ()  # what the race was last built from
        self._built: tuple[SolverSettings, Model | None] | None = None
        self._building = self._is_fresh = False
        self._owed = 0.0  # steps that playing or stepping has asked for and not yet taken
        self.clock = QTimer(self, interval=FRAME_MS, timerType=Qt.TimerType.PreciseTimer)
        self.clock.timeout.connect(self._tick)
        self._since_tick, self._since_shown = QElapsedTimer(), QElapsedTimer()
        self._ahead = QTimer(self, singleShot=True)
        self._ahead.timeout.connect(self._work_ahead)
        workspace.opened.connect(self._forget)

    @property
    def is_playing(self) -> bool:
        return self.clock.isActive()

    @property
    def stop_index(self) -> int:
        return bisect_right(self.race.stops, self.number) - 1 if self.race else 0

    @property
    def is_at_end(self) -> bool:
        return self.race is not None and self.race.has_ended and self.number >= self.race.stops[-1]

    def follow(self) -> None:
        """Catch up with the fit and the settings. An edit carries the descent on; a new setting starts it afresh."""
        fit, settings, start, pair = self._workspace.fit, self._workspace.solver, self.start, self._pair
        if (fit, settings, start, pair) == self._asked:
            if self.race and not self.race.has_ended:
                self._ahead.start(SETTLE_MS)
            self.changed.emit()
            return
        self._asked, earlier, number = (fit, settings, start, pair), self.race, self.number
        self._ahead.stop()
        if fit is None:
            self._fail(None)
            return
        same_walk = self._built == (settings, start)

        def build() -> Race:
            surface = surface_of(fit, settings.scaled, pair, earlier.surface if earlier else None)
            if earlier and same_walk and surface.landscape is earlier.landscape:
                return Race(surface, earlier.runs)
            carried = earlier.carried_to(surface, number) if earlier and same_walk and number else None
            return carried or Race.of(surface, settings, start)

        def begin(race: Race) -> None:
            # Along a new rate's path the user stays at the same step, to compare.
            same_solver = self._built is not None and self._built[0].solver == settings.solver
            keeps_place = earlier and not same_walk and same_solver and race.landscape is earlier.landscape
            self.number = number if keeps_place or race.stops[-1] >= number else 0
            self.race, self.problem, self._built, self._pair = race, None, (settings, start), None
            self._asked, self._building = (*self._asked[:3], None), False
            self._is_fresh = True
            self.is_settling = same_walk and not race.has_ended
            if self.is_settling:
                self._ahead.start(SETTLE_MS)
                self.changed.emit()
            else:
                self._work_ahead()
                if is_heavy(fit):
                    self.changed.emit()

        self._building = True
        self._perform(build, begin, is_heavy(fit))

    def set_start(self, start: Model | None) -> None:
        self.start, self.number, self.shows_line = start, 0, True
        self.follow()

    def set_pair(self, pair: Pair) -> None:
        self._pair = pair
        self.follow()

    def show_line(self, on: bool) -> None:
        self.shows_line = on
        self.changed.emit()

    def play(self) -> None:
        if self.race:
            self.number, self._owed = 0 if self.is_at_end else self.number, 0.0
            self._since_tick.start()
            self.clock.start()
            self.show_line(True)

    def pause(self) -> None:
        self.clock.stop()
        self._owed = 0.0
        self.changed.emit()

    def rest(self) -> None:
        """Do nothing more until the next `follow`."""
        self.clock.stop()
        self._ahead.stop()
        self._workspace.runner.cancel(LANE)
        if self._building or self._workspace.runner.is_busy(LANE):  # a cancelled run cannot be taken up again
            self._asked, self._built = (), None

    def step(self) -> None:
        self.clock.stop()
        self._owed, self.shows_line = self._owed // 1 + 1, True
        self._advance()

    def go_to(self, stop_index: int) -> None:
        if self.race:
            self.number, self.shows_line = self.race.stops[min(max(stop_index, 0), len(self.race.stops) - 1)], True
        self.pause()

    def reset(self) -> None:
        """Back to the start, with any history from before an edit forgotten."""
        self.clock.stop()
        self._asked, self._built, self._owed = (), None, 0.0
        self.set_start(self.start)

    def _tick(self) -> None:
        seconds = self._since_tick.nsecsElapsed() / 1e9  # whole milliseconds would lose a little of every tick
        self._since_tick.start()
        self._owed = min(self._owed + self.speed * seconds, max(self.speed / 10, 1.9))
        if self._owed >= 1:
            self._advance()

    def _advance(self) -> None:
        race = self.race
        if race and not race.has_ended and self.stop_index + self._owed >= len(race.stops):
            self._work_ahead()
        else:
            self._move()

    def _move(self) -> None:
        """Take the steps that are owed, as far as they have been worked out."""
        if self.race and not self._building:
            index, stops = self.stop_index, self.race.stops
            if taken := min(int(self._owed), len(stops) - 1 - index):
                self.number, self._owed = stops[index + taken], self._owed - taken
            if self.is_at_end:
                self.clock.stop()
                self.number, self._owed = stops[-1], 0.0
        self._since_shown.start()
        self.changed.emit()

    def _work_ahead(self) -> None:
        if (race := self.race) is None or self._building:
            return
        heavy = is_heavy(race.landscape.fit) or any(run.is_heavy for run in race.runs)

        def record(found: list[list[Point]]) -> None:
            race.record(found)
            if race is not self.race:
                return
            # Long work on large data waits until the user has shown an interest.
            if not race.has_ended and (self.shows_line or not heavy):
                self._ahead.start(REDRAW_MS // 2 if self.is_playing else 0)
            is_first, self._is_fresh, self.is_settling = self._is_fresh, False, False
            if is_first or race.has_ended or self._owed >= 1 or self._since_shown.elapsed() > REDRAW_MS:
                self._move()

        if heavy and self._workspace.runner.is_busy(LANE):
            self._ahead.start(FRAME_MS)
        else:
            self._perform(lambda: race.work(BACKGROUND_SECONDS if heavy else SLICE_SECONDS), record, heavy)

    def _perform(self, work: Callable[[], T], done: Callable[[T], None], heavy: bool) -> None:
        if heavy:
            self._workspace.runner.submit(LANE, work, done, self._fail)
            return
        self._workspace.runner.cancel(LANE)
        try:
            result = work()
        except SlopewiseError as error:
            self._fail(error.problem)
        else:
            done(result)

    def _fail(self, problem: Problem | None) -> None:
        self._workspace.runner.cancel(LANE)
        self._ahead.stop()
        self.race, self.problem, self.number, self._built, self._building = None, problem, 0, None, False
        self.is_settling = False
        self.pause()

    def _forget(self) -> None:
        self.start, self._pair, self._asked, self.shows_line = None, None, (), False
        self._fail(None)
