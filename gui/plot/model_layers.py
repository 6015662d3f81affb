"""The models on the scatter: bands, regions and residuals under the points, and curves over them."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPainter

from engine.model.model import Model
from engine.views.curves import Curve, boundary_distances, can_draw, curves, residual_ends
from engine.views.frame import Frame
from engine.views.scene import ROLES, UNUSED, Scene

from ..theme import series
from ..workspace import Overlay, Workspace
from .chart import Chart
from .cloud import Cloud
from .layer import Layer, area_between, path_through

STEPS_PER_PIXEL = 16


@dataclass(frozen=True)
class _Drawn:
    """What a model looks like in a frame, kept until either changes."""

    curves: list[Curve]
    regions: QImage | None


class ModelLayer(Layer):
    def __init__(self, chart: Chart, workspace: Workspace, height: int) -> None:
        super().__init__(chart, height)
        self.workspace = workspace
        self.shown: Scene | None = None

    def show_scene(self, scene: Scene | None) -> None:
        self.shown = scene
        self.update()

    @property
    def best(self) -> Model | None:
        """The fitted model, unless the user has hidden it."""
        return self.shown.fit.model if self.shown and self.shown.fit and self.workspace.view.best_line else None


class Underlay(ModelLayer):
    def __init__(self, chart: Chart, workspace: Workspace, cloud: Cloud) -> None:
        super().__init__(chart, workspace, height=10)
        self._cloud = cloud

    def draw(self, painter: QPainter, frame: Frame) -> None:
        scene, model, view = self.shown, self.best, self.workspace.view
        if scene is None or model is None or scene.kind == "regions":
            return
        if view.confidence_band or view.prediction_band:
            for curve in curves(scene, model, frame.left, frame.right, with_bands=True):
                self._draw_bands(painter, frame, curve)
        picture = self._cloud.picture
        if view.residuals and picture and len(picture.points):
            points = picture.points[picture.points.styles % ROLES != UNUSED]
            points = points[points.ids < scene.document.data.size]
            heights = np.column_stack([points.y, residual_ends(scene, model, points)])
            known = np.isfinite(heights[:, 1])
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            painter.setPen(self.theme.pen("fit", opacity=0.55 if len(points) < 300 else 0.25))
            painter.drawPath(path_through(frame, points.x[known].repeat(2), heights[known].ravel(), "pairs"))

    def _draw_bands(self, painter: QPainter, frame: Frame, curve: Curve) -> None:
        if bands := curve.bands:
            colour, view = "fit" if curve.level is None else series(curve.level), self.workspace.view
            if view.prediction_band:
                painter.fillPath(area_between(frame, curve.x, bands.lower, bands.upper), self.theme.colour(colour, 0.1))
            if view.confidence_band:
                area = area_between(frame, curve.x, bands.mean_lower, bands.mean_upper)
                painter.fillPath(area, self.theme.colour(colour, 0.2))


class Curves(ModelLayer):
    def __init__(self, chart: Chart, workspace: Workspace) -> None:
        super().__init__(chart, workspace, height=30)
        self._drawn: dict[Overlay | Model, _Drawn] = {}
        self._frame: Frame | None = None

    def show_scene(self, scene: Scene | None) -> None:
        self._drawn = {}
        super().show_scene(scene)

    def overlays(self) -> Iterator[Overlay]:
        """Those that belong on the present axes."""
        if (scene := self.shown) and scene.kind != "predicted":
            yield from (overlay for overlay in self.workspace.overlays.values() if can_draw(scene, overlay.model))

    def draw(self, painter: QPainter, frame: Frame) -> None:
        if (scene := self.shown) is None:
            return
        known, self._drawn, self._frame = self._drawn if frame == self._frame else {}, {}, frame
        if model := self.best:
            drawn = self._drawn[model] = known.get(model) or self._look(scene, frame, model, "fit", filled=True)
            painter.setOpacity(1 if self.workspace.fitter.is_current else 0.4)
            self._paint(painter, frame, drawn, None, 2.5, Qt.PenStyle.SolidLine)
            painter.setOpacity(1)
        for overlay in self.overlays():
            drawn = self._drawn[overlay] = known.get(overlay) or self._look(scene, frame, overlay.model, overlay.colour)
            self._paint(painter, frame, drawn, overlay.colour, 2, overlay.style)

    def _look(self, scene: Scene, frame: Frame, model: Model, colour: str, filled: bool = False) -> _Drawn:
        regions = self._regions(scene, frame, model, colour, filled) if scene.kind == "regions" else None
        return _Drawn(curves(scene, model, frame.left, frame.right), regions)

    def _paint(
        self, painter: QPainter, frame: Frame, drawn: _Drawn, colour: str | None, width: float, style: Qt.PenStyle
    ) -> None:
        if drawn.regions:
            painter.drawImage(QRectF(0, 0, frame.width, frame.height), drawn.regions)
        for curve in drawn.curves:
            pen = self.theme.pen(colour or ("fit" if curve.level is None else series(curve.level)), width, style)
            painter.strokePath(path_through(frame, curve.x, curve.y), pen)

    def _regions(self, scene: Scene, frame: Frame, model: Model, colour: str, filled: bool) -> QImage:
        """An image indexed by distance from the boundary, whose colour table draws the line and the two sides."""
        steps = boundary_distances(scene, model, frame) * STEPS_PER_PIXEL + 128
        indexes = np.nan_to_num(steps.clip(1, 255), copy=False).astype(np.uint8)
        table = [0]
        for distance in (np.arange(1, 256) - 128) / STEPS_PER_PIXEL:
            cover = min(1, 1.2 * self.theme.scale + 0.5 - abs(distance))
            side = self.theme.colour(series(int(distance > 0)), 0.13 * filled)
            table.append((self.theme.colour(colour, cover) if cover > 0.1 else side).rgba())
        rows, columns = indexes.shape
        image = QImage(indexes.data, columns, rows, columns, QImage.Format.Format_Indexed8)
        image.setColorTable(table)
        return image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)
