"""A slice of the landscape through its lowest point, in the data's units, for drawing."""

import math

import numpy as np

from ..arrays import Floats
from ..model import problems
from ..model.losses import LOG
from ..model.moments import column_norms, triangle
from ..views.frame import Extent, padded
from .landscape import Landscape

Pair = tuple[int, ...]  # the weights across and up; just one if the model has no other

# The rings, by how far out they lie: the default start is near 1.
RINGS = np.arange(1, 10) / 5
RADII_TRIED = 14


def _circle(count: int) -> Floats:
    angles = np.linspace(0, 2 * math.pi, count + 1)
    return np.column_stack([np.cos(angles), np.sin(angles)])


FINE, COARSE = _circle(64), _circle(40)


def default_pair(landscape: Landscape) -> Pair:
    """Slope across and height up for a line; else two slopes, the largest if a penalty may have zeroed others."""
    slopes = np.flatnonzero(landscape.basis.terms > 0)
    if len(slopes) == 1:
        return (1, 0) if len(landscape.best) == 2 else (0,)
    if landscape.fit.alpha:
        slopes = np.sort(slopes[np.argsort(-np.abs(landscape.to_standard @ landscape.best)[slopes], kind="stable")[:2]])
    return int(slopes[0]), int(slopes[1])


class Surface:
    """Every weight outside `pair` is held at the exact fit. Curves are arrays of (x, y) along the last axis.
    With one weight, y is the loss itself and the only curve is its graph."""

    def __init__(self, landscape: Landscape, pair: Pair) -> None:
        self.landscape, self.pair, self._at = landscape, pair, list(pair)
        coordinates, best = landscape.coordinates, landscape.best
        self._units, self._offsets = coordinates.units[self._at], coordinates.offsets[self._at]
        if not all(1e-250 < abs(unit) < 1e250 for unit in self._units.tolist()):
            raise problems.too_large()
        self.labels = [*(coordinates.names[index] for index in pair), "loss"][:2]
        away = (landscape.default_start() - best)[self._at]
        least = 0.4 * landscape.unit / np.abs(landscape.to_standard.diagonal()[self._at])
        reach = np.copysign(np.maximum(np.abs(away), least), away)
        self.best = self.place(best)
        self.budget: Floats | None = None  # where the penalty is what it is at the exact fit
        self.touching: Floats | None = None  # the contour of the loss alone that touches `budget` there
        if len(pair) == 1:
            self.curves = self.place(self._moved(np.linspace(-3, 3, 121)[:, None] * reach))[None]
        else:
            self.curves = self.place(self._moved(self._rings(reach)))
        self._landmarks = self.place(self._moved(np.array([[1.0], [0.0], [-0.8]]) * reach))
        if landscape.fit.alpha and len(pair) == 2:
            self._draw_penalty(reach)

    @property
    def aspect(self) -> float | None:
        """Units of y to one of x at which scaled weights are drawn true, so that downhill is square to a contour."""
        return float(self._units[1] / self._units[0]) if self.landscape.scaled and len(self.pair) == 2 else None

    def extent(self, *others: Floats) -> Extent:
        """Around the default start, the lowest point, the penalty's outline and the places `others`."""
        places = np.vstack([self._landmarks, *others])
        low, high = places.min(axis=0).tolist(), places.max(axis=0).tolist()
        return *padded(low[0], high[0], 0.12), *padded(low[1], high[1], 0.12)

    def place(self, weights: Floats) -> Floats:
        with np.errstate(over="ignore", invalid="ignore"):
            places: Floats = weights[..., self._at] * self._units + self._offsets
            if len(self.pair) == 2:
                return places
            return np.stack([places[..., 0], self.landscape.lowest + self.landscape.excess(weights)], axis=-1)

    def weights_at(self, x: float, y: float, others: Floats) -> Floats:
        weights = others.copy()
        weights[self._at] = (np.array([x, y])[: len(self.pair)] - self._offsets) / self._units
        return weights

    def _moved(self, away: Floats) -> Floats:
        weights = np.tile(self.landscape.best, (*away.shape[:-1], 1))
        weights[..., self._at] += away
        return weights

    def _rings(self, reach: Floats) -> Floats:
        """A convex loss crosses each level once along every ray from its lowest point. Rays are spread evenly
        where the bowl is round, which makes them exact for a quadratic one."""
        landscape, logistic = self.landscape, self.landscape.fit.design.is_logistic
        radii = RINGS * math.sqrt(2 * float(landscape.excess(self._moved(reach))))
        columns = landscape.squares.columns[:, self._at]
        if logistic:
            curvature = LOG.curvature(LOG.mean(landscape.best @ landscape.sample)) + 1e-3
            columns = (landscape.sample[self._at] * np.sqrt(curvature / len(curvature))).T
        if landscape.fit.alpha:  # the trace of each column keeps two equal ones apart
            columns = np.vstack(
                [columns, np.diag(np.sqrt(landscape.penalty.l2[self._at]) + column_norms(columns) / 1e3)]
            )
        rays = (COARSE if logistic else FINE) @ np.linalg.inv(triangle(columns)).T
        if not (logistic or landscape.has_l1) or not radii[0]:
            return radii[:, None, None] * rays
        tried = np.linspace(math.log(radii[0] / 8), math.log(radii[-1] * 8), RADII_TRIED)
        heights = np.log(landscape.excess(self._moved(np.exp(tried)[:, None, None] * rays)) + 1e-300)
        levels, each = np.log(radii**2 / 2)[:, None], np.arange(len(rays))
        above = (heights[:, None] < levels).sum(axis=0).clip(1, RADII_TRIED - 1)
        low, high = heights[above - 1, each], heights[above, each]
        share = ((levels - low) / np.maximum(high - low, 1e-9)).clip(-5, 5)
        rings: Floats = np.exp(tried[above - 1] + share * (tried[1] - tried[0]))[..., None] * rays
        return rings

    def _draw_penalty(self, reach: Floats) -> None:
        landscape, best = self.landscape, self.landscape.best[self._at]
        l1, l2 = landscape.penalty.l1[self._at], landscape.penalty.l2[self._at]
        spent = float(np.abs(best) @ l1 + best**2 @ l2 / 2)
        if (free := l1 + l2 == 0).any():  # the intercept goes free, so the circle or diamond opens into a band
            corners = np.array([[1, 1], [1, -1], [-1, -1], [-1, 1], [1, 1]])
            self.budget = self.place(self._moved(corners * np.where(free, 30 * reach, best) - best * ~free))
        elif spent:
            rays = FINE / landscape.to_standard.diagonal()[self._at]
            linear, square = np.abs(rays) @ l1, rays**2 @ l2
            lengths = 2 * spent / (linear + np.sqrt(linear**2 + 2 * square * spent))
            self.budget = self.place(self._moved(lengths[:, None] * rays - best))
            self._landmarks = np.vstack([self._landmarks, self.budget])
        factor = triangle(landscape.squares.columns[:, self._at])
        if not landscape.fit.design.is_logistic and abs(factor[1, 1]) > 1e-6 * abs(factor[0, 1]):
            inverse = np.linalg.inv(factor)
            pull = landscape.at_best.gradient[self._at] @ inverse
            self.touching = self.place(self._moved((FINE * math.hypot(*pull) - pull) @ inverse.T))
