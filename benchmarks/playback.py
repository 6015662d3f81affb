"""Frames a second while the Solver tab plays in the real window."""

import time
from collections.abc import Iterator

from PySide6.QtCore import QEvent, QEventLoop, QObject, QTimer

from engine.practice import Recipe, generate
from gui.plot.scatter import Scatter
from gui.solver.panel import SolverPanel
from gui.solver.player import SPEEDS

from .common import Row
from .stage import open_window

# Low enough that the run is long, and that the line moves in every frame.
SLOW_RATE = 0.0005


class _PaintCounter(QObject):
    count = 0

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        self.count += event.type() == QEvent.Type.Paint
        return False


def playback_fps(rows: int, solver: str = "gd", seconds: float = 2.0) -> float:
    """Repaints of the scatter a second, each with a new step in it and in both charts. The player's clock, which
    holds playback to about 66 frames a second, is let run free for `seconds` or until the run ends."""
    with open_window(generate(Recipe(rows=rows)).document) as window:
        window.workspace.set_solver(solver=solver, learning_rate=SLOW_RATE)
        paints, player = _PaintCounter(), window.findChild(SolverPanel).player
        window.findChild(Scatter).viewport().installEventFilter(paints)
        player.speed = max(SPEEDS.values())
        player.clock.setInterval(0)
        loop, began = QEventLoop(), time.perf_counter()
        QTimer.singleShot(round(seconds * 1000), loop.quit)
        player.play()
        player.changed.connect(lambda: player.is_playing or loop.quit())
        loop.exec()
        assert paints.count >= 100, "the run was too short to measure"
        return paints.count / (time.perf_counter() - began)


def run() -> Iterator[Row]:
    for rows, size in ((1000, "1,000"), (10**6, "1M")):
        for solver, title in (("gd", "gradient descent"), ("sgd", "SGD")):
            frame = 1000 / playback_fps(rows, solver)
            yield Row(f"A frame of {title}, {size} rows", frame, "60 frames a second", 1000 / 60, 1)
