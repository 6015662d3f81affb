"""What the contours and the loss chart share: each run's colour, and its line so far and still to come."""

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from engine.arrays import Floats
from engine.solvers.catalogue import SOLVERS
from engine.solvers.race import Race
from engine.solvers.run import Run
from engine.views.frame import FAR, Frame

from ..plot.layer import path_through
from ..plot.markers import Marker
from ..theme import Theme, series

# Series 2 and 3 come last: they look like My line and like the chosen solver.
RIVAL_SERIES = (0, 1, 4, 5, 6, 7, 2, 3)
# Qt strokes a wide line slowly where it crosses itself, and a hairline fast.
LONGEST_WIDE = 60
MOST_DOTS = 40


def colour_of(race: Race, run: Run) -> str:
    if run is race.runs[0]:
        return "descent"
    return series(RIVAL_SERIES[list(SOLVERS).index(run.settings.solver) % len(RIVAL_SERIES)])


def draw_trail(painter: QPainter, frame: Frame, theme: Theme, places: Floats, colour: str, ahead: bool) -> None:
    """`places` has an (x, y) for each step."""
    if len(places) < 2:
        return
    pixels = np.column_stack(frame.to_pixels(places[:, 0], places[:, 1]))
    moves = np.append(True, (np.diff(pixels // 1.5, axis=0) != 0).any(axis=1))
    places, pixels, opacity = places[moves], pixels[moves], 0.4 if ahead else 1.0
    outside = np.abs(pixels).max(axis=1) > FAR / 10
    places[1:][outside[1:] & outside[:-1]] = np.nan  # pixels are clipped out there, which would bend a stroke
    pen = theme.pen(colour, 1.8, opacity=opacity)
    if ahead or len(places) > LONGEST_WIDE:
        pen.setWidthF(1)
    painter.strokePath(path_through(frame, places[:, 0], places[:, 1]), pen)
    apart = np.flatnonzero(np.abs(np.diff(pixels[: MOST_DOTS + 1], axis=0)).sum(axis=1) > 5)
    dot = Marker("disc", 2.6 * theme.scale, theme.colour(colour, opacity).rgba())
    dot.stamp(painter, pixels[apart, 0], pixels[apart, 1])


def draw_marker(painter: QPainter, frame: Frame, marker: Marker, place: Floats) -> QPointF:
    """Returns the pixel."""
    (x, y), (across, up) = place.tolist(), frame.pixel_size
    at = QPointF((x - frame.left) / across, (frame.top - y) / up)
    if abs(at.x()) < FAR and abs(at.y()) < FAR:
        marker.draw(painter, at)
    return at
