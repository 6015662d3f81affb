"""A straight line that the user draws, to compare with the best one."""

import numpy as np

from ..arrays import Floats
from ..fit import Fit
from ..model.model import Model
from ..model.raw import raw_coefficients
from .scene import Scene


def allows_own_line(scene: Scene | None) -> bool:
    if scene is None or scene.fit is None or scene.kind != "raw":
        return False
    design = scene.fit.design
    bends = any(feature.log or feature.levels for feature in design.columns)
    return design.width == 2 and design.intercept and not bends


def line_through(fit: Fit, x: Floats, y: Floats) -> Model:
    """Through two points, in the fit's own design."""
    feature = fit.design.features[0]
    at = (feature.to_numbers(x) - feature.anchor) / feature.scale
    slope = (y[1] - y[0]) / (at[1] - at[0])
    return Model(fit.design, np.array([y[0] - fit.design.target.anchor - slope * at[0], slope]))


def own_estimates(line: Model) -> Floats:
    return raw_coefficients(line.design, line.coefficients)


def own_error(fit: Fit, line: Model) -> float:
    """The line's MSE on the training rows."""
    return fit.moments.residual_squares(line.coefficients) / fit.count
