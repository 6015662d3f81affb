"""The loss contours, on which every point is a line, with each run's path. A click or a drag sets the start."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPainterPath, QPolygonF
from PySide6.QtWidgets import QGraphicsItem

from engine.arrays import Floats
from engine.formatting import counted
from engine.solvers.coordinates import same_shape
from engine.solvers.race import Race
from engine.solvers.surface import Surface
from engine.views.frame import Extent, Frame, inside

from ..plot.chart import ARROWS
from ..plot.layer import Layer, path_through
from ..plot.markers import Marker, Shape
from ..plot.small_chart import Note, SmallChart, small_font
from ..theme import Theme
from ..workspace import MY_LINE, Workspace
from .player import Player
from .trails import colour_of, draw_marker, draw_trail

OUTLINES = {"ridge": "ridge's circle", "lasso": "lasso's diamond", "elastic-net": "elastic net's outline"}
TIP = (
    "Each point here is one line, and each ring joins lines of equal loss.\n"
    "Click or drag, or use the arrow keys, to choose where descent starts.\n"
    "With a penalty, the dashed ring is of the loss alone: it touches the penalty's outline at the best point."
)
# The frame stays still under edits until it is this many times too large.
SLACK = 3
# Or until it stretches the rings by this factor, or a marker comes within this share of its edge.
STRETCH, EDGE = 1.3, 0.06


class Contours(SmallChart):
    def __init__(self, workspace: Workspace, theme: Theme, player: Player) -> None:
        super().__init__(theme, "Loss contours", "solver_contours", TIP)
        self.viewport().setCursor(Qt.CursorShape.CrossCursor)
        self.workspace, self.player = workspace, player
        self._ground, self._paths = _Ground(self, 10), _Paths(self)
        self._ground.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
        self._needed: Extent = (0, 1, 0, 1)
        self._dragging = False
        self.box.sigResized.connect(self._fit_frame)
        theme.changed.connect(self._ground.update)

    def refresh(self) -> None:
        race, before = self.player.race, self._ground.surface
        surface = self._ground.surface = race.surface if race else None
        self._paths.update()
        if surface is not before and not (surface and self._ground.already_shows(surface)):
            self._ground.update()
        if race is None or surface is None:
            return
        if not self._dragging:
            self._keep_in_frame(race, before)
        if surface is not before:
            self.x_axis.describe(surface.labels[0])
            self.y_axis.describe(surface.labels[1])
            self.show_notes(self._remarks(surface))

    def my_place(self, surface: Surface) -> Floats | None:
        line, landscape = self.workspace.overlays.get(MY_LINE), surface.landscape
        if line is None or not same_shape(line.model.design, landscape.fit.design):
            return None
        return surface.place(landscape.coordinates.weights_of(line.model))

    def _remarks(self, surface: Surface) -> list[Note]:
        landscape, notes = surface.landscape, []
        if others := len(landscape.best) - len(surface.pair):
            notes.append((f"{counted(others, 'other')} held at best", "muted"))
        if landscape.is_estimated:
            notes.append((f"from a sample of {landscape.sample.shape[1]:,} rows", "muted"))
        if surface.budget is not None:
            is_band = landscape.fit.design.intercept and 0 in surface.pair
            name = "penalty's band" if is_band else OUTLINES[landscape.fit.document.spec.penalty]
            notes.append((name, "warning"))
        return notes

    def _keep_in_frame(self, race: Race, before: Surface | None) -> None:
        surface = race.surface
        mine = self.my_place(surface)
        places = np.array([surface.best, surface.place(race.runs[0].path[0]), *([] if mine is None else [mine])])
        hidden = not inside(self.view_frame().extent, places[:, 0], places[:, 1]).all()
        if surface is before and not hidden:
            return
        needed, old = surface.extent(places), self._needed
        ratios = [(old[at + 1] - old[at]) / (needed[at + 1] - needed[at]) for at in (0, 2)]
        same_axes = before is not None and before.labels == surface.labels
        if hidden or not same_axes or max(ratios) > SLACK or min(ratios) < 0.7 or self._has_drifted(surface, places):
            self._needed = needed
            self._fit_frame()

    def _has_drifted(self, surface: Surface, places: Floats) -> bool:
        frame = self.view_frame()
        across, up = frame.pixel_size
        if surface.aspect and not 1 / STRETCH < up / across / surface.aspect < STRETCH:
            return True
        shares = np.transpose(frame.to_pixels(places[:, 0], places[:, 1])) / (frame.width, frame.height)
        return bool((np.abs(shares - 0.5) > 0.5 - EDGE).any())

    def _fit_frame(self) -> None:
        left, right, bottom, top = self._needed
        frame, across, up = self.view_frame(), (right - left) / 2, (top - bottom) / 2
        if self._ground.surface and (aspect := self._ground.surface.aspect):
            shape = aspect * frame.height / frame.width
            across, up = max(across, up / shape), max(up, across * shape)
        x, y = (left + right) / 2, (bottom + top) / 2
        self.frame(x - across, x + across, y - up, y + up)
        self._ground.update()

    def _start_at(self, x: float, y: float) -> None:
        if race := self.player.race:
            frame = self.view_frame()
            across, up = frame.pixel_size
            x, y = (
                min(max(x, frame.left + across), frame.right - across),
                min(max(y, frame.bottom + up), frame.top - up),
            )
            self.player.set_start(race.landscape.model(race.surface.weights_at(x, y, race.runs[0].path[0])))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.setFocus()
        x, y = self.to_data(event.position())
        on_plot = inside(self.view_frame().extent, np.array(x), np.array(y))
        self._dragging = event.button() == Qt.MouseButton.LeftButton and bool(on_plot)
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._dragging:
            self._start_at(*self.to_data(event.position()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._dragging = False

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (race := self.player.race) and event.key() in ARROWS:
            x, y = race.surface.place(race.runs[0].path[0]).tolist()
            (across, up), (right, above) = self.view_frame().pixel_size, ARROWS[event.key()]
            self._start_at(x + 6 * across * right, y + 6 * up * above)
        else:
            event.ignore()


class _Ground(Layer):
    """Kept as an image, so that playing repaints only the paths."""

    surface: Surface | None = None
    _painted: Surface | None = None

    def already_shows(self, surface: Surface) -> bool:
        """Among many rows, one more seldom moves a contour by as much as half a pixel."""
        painted = self._painted
        if painted is None or painted.curves.shape != surface.curves.shape or painted.budget is not surface.budget:
            return False
        return bool((np.abs(surface.curves - painted.curves) < np.array(self.chart.view_frame().pixel_size) / 2).all())

    def draw(self, painter: QPainter, frame: Frame) -> None:
        surface = self._painted = self.surface
        if surface is None:
            return

        def line(curve: Floats) -> QPainterPath:
            return path_through(frame, curve[:, 0], curve[:, 1], "all")

        pixels = np.stack(frame.to_pixels(surface.curves[..., 0], surface.curves[..., 1]), axis=-1)
        theme, rings = self.theme, [_polygon(ring) for ring in pixels]
        if len(surface.pair) == 2:  # deeper in colour towards the lowest point
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.colour("points", 0.04))
            for ring in rings[:6]:
                painter.drawPolygon(ring)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        pen = theme.pen("points", opacity=0.45)
        pen.setWidthF(1)
        painter.setPen(pen)
        for ring in rings:
            painter.drawPolyline(ring)
        if surface.budget is not None:
            painter.fillPath(line(surface.budget), theme.colour("warning", 0.1))
            painter.strokePath(line(surface.budget), theme.pen("warning", 1.5))
        if surface.touching is not None:
            painter.strokePath(line(surface.touching), theme.pen("muted", style=Qt.PenStyle.DashLine))


def _polygon(pixels: Floats) -> QPolygonF:
    polygon: QPolygonF = pg.functions.create_qpolygonf(len(pixels))
    pg.functions.ndarray_from_qpolygonf(polygon)[:] = pixels
    return polygon


class _Paths(Layer):
    def __init__(self, chart: Contours) -> None:
        super().__init__(chart, height=20)
        self._contours = chart

    def draw(self, painter: QPainter, frame: Frame) -> None:
        contours = self._contours
        if (race := contours.player.race) is None:
            return
        surface, heads, shows_best = race.surface, [], contours.workspace.view.best_line
        for run in reversed(race.runs):
            places, index, colour = surface.place(run.path), run.index_at(contours.player.number), colour_of(race, run)
            if len(race.runs) == 1 and shows_best:  # the path ahead gives away the answer, or a race's winner
                draw_trail(painter, frame, self.theme, places[index:], colour, ahead=True)
            draw_trail(painter, frame, self.theme, places[: index + 1], colour, ahead=False)
            heads.append((places[index], colour))
        painter.setFont(small_font())
        mine = contours.my_place(surface)
        # The two names point away from each other, since a good guess puts their markers together.
        mine_is_right = mine is not None and bool(mine[0] >= surface.best[0])
        if shows_best and race.landscape.has_lowest_point:
            self._mark(painter, frame, surface.best, "diamond", "fit", "best", leftwards=mine_is_right)
        if mine is not None:
            self._mark(painter, frame, mine, "triangle", "mine", "my line", leftwards=not mine_is_right)
        self._mark(painter, frame, surface.place(race.runs[0].path[0]), "ring", "descent", "start")
        for place, colour in heads:
            draw_marker(painter, frame, Marker("disc", 4 * self.theme.scale, self.theme.colour(colour).rgba()), place)

    def _mark(
        self,
        painter: QPainter,
        frame: Frame,
        place: Floats,
        shape: Shape,
        colour: str,
        name: str,
        leftwards: bool = False,
    ) -> None:
        radius = (6.5 if shape == "ring" else 5) * self.theme.scale
        at = draw_marker(painter, frame, Marker(shape, radius, self.theme.colour(colour).rgba()), place)
        x, y = at.x(), at.y()
        width, gap = painter.fontMetrics().horizontalAdvance(name), radius + 4
        painter.setPen(self.theme.colour(colour))
        left = x - gap - width if (leftwards and x > gap + width) or x + gap + width > frame.width else x + gap
        painter.drawText(QPointF(left, y + painter.fontMetrics().ascent() / 3), name)
