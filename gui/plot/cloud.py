"""The scatter's points: markers, or a density image when there are many."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Signal
from PySide6.QtGui import QImage, QPainter

from engine.views.frame import Frame
from engine.views.picture import Density, Picture, is_small, picture_of
from engine.views.scene import GROUPS, ROLES, Scene

from ..runner import Runner
from .chart import Chart
from .layer import Layer
from .markers import style_colour, style_marker

LANE = "cloud"
# A lone point must be plain to see, so the faintest shade is already strong.
FAINTEST = 0.4
SHADES = 9  # of each style, the first being empty: as many as fit an indexed image
MOST_COUNTED = 4095


class Cloud(Layer):
    changed = Signal()  # by itself: a picture came from the background

    def __init__(self, chart: Chart, runner: Runner) -> None:
        super().__init__(chart, height=20)
        self._runner = runner
        self.picture: Picture | None = None
        self._scene: Scene | None = None
        self._asked: tuple[object, ...] | None = None
        self._image: QImage | None = None
        self._colours: list[int] = []
        self.theme.changed.connect(self._recolour)
        self._recolour()

    def show_scene(self, scene: Scene | None) -> None:
        """Edits are patched in at once. While a new picture is made, the old one moves with the view."""
        self._scene, picture, frame = scene, self.picture, self.chart.view_frame()
        if scene is None or is_small(scene):
            self._runner.cancel(LANE)
            self._asked = None
            self._set(picture_of(scene, frame) if scene else None)
            return
        if picture and _layout(picture.scene) != _layout(scene):
            picture = None
        edited = picture.edited(scene.document) if picture else None
        self._set(edited or picture)
        if edited and edited.frame == frame and not _model_moved(edited.scene, scene):
            return
        wanted = (scene.document, scene.fit if scene.uses_model else None, scene.held, _layout(scene), frame)
        if wanted != self._asked or not self._runner.is_busy(LANE):
            self._asked = wanted
            self._runner.submit(LANE, lambda: picture_of(scene, frame), self._arrived, label="Drawing")

    def _arrived(self, picture: Picture) -> None:
        if self._scene and _layout(picture.scene) == _layout(self._scene):
            self._set(picture)
            if not self._runner.is_busy(LANE):
                self.show_scene(self._scene)
            self.changed.emit()

    def _set(self, picture: Picture | None) -> None:
        if picture is None or self.picture is None or picture.density is not self.picture.density:
            self._image = None
        self.picture = picture
        self.update()

    def draw(self, painter: QPainter, frame: Frame) -> None:
        if self.picture is None:
            return
        if density := self.picture.density:
            self._image = self._image or self._shade(density)
            made = density.frame
            (left, right), (top, bottom) = frame.to_pixels(np.array(made.extent[:2]), np.array([made.top, made.bottom]))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            painter.drawImage(QRectF(QPointF(left, top), QPointF(right, bottom)), self._image)
            return
        points = self.picture.points
        x, y = frame.to_pixels(points.x, points.y)
        for style in np.flatnonzero(np.bincount(points.styles)).tolist():
            these = points.styles == style
            style_marker(self.theme, style, len(points)).stamp(painter, x[these], y[these])

    def _shade(self, density: Density) -> QImage:
        fullest = min(max(int(density.counts.max()), 8), MOST_COUNTED)
        shade_of = np.zeros(fullest + 1, np.uint8)
        shade_of[1:] = 1 + np.log(np.arange(1, fullest + 1)) * ((SHADES - 1.01) / np.log(fullest))
        indexes = shade_of.take(density.counts, mode="clip") + density.styles * SHADES
        rows, columns = density.shape
        image = QImage(indexes.data, columns, rows, columns, QImage.Format.Format_Indexed8)
        image.setColorTable(self._colours)
        return image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)

    def _recolour(self) -> None:
        self._colours, self._image = [], None
        for style in range((GROUPS + 1) * ROLES):
            self._colours.append(0)
            for share in np.linspace(0, 1, SHADES - 1):
                colour = self.theme.colour(style_colour(style), min(1, FAINTEST + share))
                strength = 100 + round(max(0, share - 0.5) * 110)
                self._colours.append((colour.lighter if self.theme.is_dark else colour.darker)(strength).rgba())
        self.update()


def _layout(scene: Scene) -> tuple[object, ...]:
    data = scene.document.data
    kinds = [(name, data[name].kind) for name in scene.column_names]
    return scene.axes, scene.colour, kinds, scene.document.spec.fill_blanks


def _model_moved(drawn: Scene, wanted: Scene) -> bool:
    """Points that depend on the model are redone once the fit has settled, not at every edit."""
    settled = wanted.fit is not None and not wanted.fit.provisional
    return wanted.uses_model and settled and (drawn.fit, drawn.held) != (wanted.fit, wanted.held)
