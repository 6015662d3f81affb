"""A model drawn across a Scene: its curves and bands, or its decision regions."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..data.column import Column
from ..model.model import Model, Prediction
from ..model.rows import Rows
from .dimension import Dimension
from .frame import Frame
from .held import Held, held_rows
from .scene import Points, Scene

CURVE_POINTS = 161


@dataclass(frozen=True, eq=False)
class Curve:
    x: Floats
    y: Floats  # NaN where the model predicts nothing
    level: int | None = None  # the position of the colour level that this curve is for
    bands: Prediction | None = None


def can_draw(scene: Scene, model: Model) -> bool:
    """Whether `model`, which may have been pinned under other settings, belongs on these axes."""
    data, spec, design = scene.document.data, scene.document.spec, model.design
    return (
        design.target.name == spec.target
        and design.is_logistic == (spec.family == "logistic")
        and all(feature.name in data and data[feature.name].kind == feature.kind for feature in design.features)
    )


def curves(scene: Scene, model: Model, left: float, right: float, with_bands: bool = False) -> list[Curve]:
    """One curve, or one for each colour level if the model uses that column."""
    if scene.kind == "regions" or not can_draw(scene, model):
        return []
    if scene.kind == "predicted":
        is_own = scene.fit is not None and model is scene.fit.model and not model.design.is_logistic
        return [Curve(np.array([left, right]), np.array([left, right]))] if is_own else []
    design = model.design
    bends = design.is_logistic or any(feature.log or feature.degree > 1 for feature in design.columns)
    x = np.linspace(left, right, CURVE_POINTS if bends or with_bands else 2)
    at = x
    if scene.x.levels:  # a short level line for each
        at = np.repeat(np.arange(len(scene.x.levels), dtype=float), 3)
        x = at + np.tile([-0.3, 0.3, np.nan], len(scene.x.levels))

    def curve(held: Held, level: int | None) -> Curve:
        rows = held_rows(design, held, _column(scene.x, at))
        bands = model.predict(rows) if with_bands and model.covariance_root is not None else None
        return Curve(x, bands.value if bands else model.values(rows), level, bands)

    colour = scene.colour
    if colour and any(feature.name == colour.name for feature in design.features):
        return [curve({**scene.held, colour.name: level}, position) for position, level in enumerate(colour.levels)]
    return [curve(scene.held, None)]


def _column(dimension: Dimension, positions: Floats) -> Column:
    return Column.of(dimension.name, positions, dimension.kind, dimension.levels)


def residual_ends(scene: Scene, model: Model, points: Points) -> Floats:
    """The height to which each point's residual line runs: the row's own prediction."""
    if scene.kind == "predicted":
        return points.x
    if [feature.name for feature in model.design.features] == [scene.x.name]:
        return model.values(held_rows(model.design, {}, _column(scene.x, points.x)))
    rows = Rows(model.design, scene.document.data, with_target=False)
    scores = model.scores(rows.take(points.ids))
    if scene.kind == "adjusted":
        target = model.design.target
        scores += target.to_numbers(points.y) - target.to_numbers(rows.data[target.name].values.take(points.ids))
    return model.response(scores)


def boundary_distances(scene: Scene, model: Model, frame: Frame) -> Floats:
    """For each pixel, about how many pixels it lies on the positive side of the decision boundary.
    Terms add up, so one row and one column of scores give them all."""

    def scores(*varying: Column) -> Floats:
        return model.score_rows(held_rows(model.design, scene.held, *varying))

    across = scores(_column(scene.x, np.linspace(frame.left, frame.right, max(2, round(frame.width)))))
    down = scores(_column(scene.y, np.linspace(frame.top, frame.bottom, max(2, round(frame.height)))))
    threshold = scene.document.spec.threshold
    with np.errstate(all="ignore"):
        down = down - scores()[0] - np.log(threshold) + np.log1p(-threshold)
        distances: Floats = np.add.outer(down, across)
        distances /= np.sqrt(np.add.outer(np.gradient(down) ** 2, np.gradient(across) ** 2))
    return distances
