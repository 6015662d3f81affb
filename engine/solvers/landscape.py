"""The loss of a fit's model as ground to walk on: its coordinates, slope, curvature and lowest point."""

import math
from functools import cached_property

import numpy as np

from ..arrays import Floats
from ..fit import Fit
from ..model.basis import Basis, standardised, unscaled
from ..model.losses import LOG
from ..model.model import Model
from ..model.objective import Expansion, MeanLogLoss, MeanSquaredLoss
from ..model.penalties import Penalty
from ..problems import SlopewiseError
from .coordinates import Coordinates

SAMPLE_ROWS = 2048
SAMPLE_CHUNKS = 16
# Past this spread in an unscaled column, the squares of its gradients could overflow.
EXTREME = 1e50


def why_scaling_is_needed(fit: Fit) -> str | None:
    if fit.alpha and fit.design.intercept and any(feature.degree > 1 for feature in fit.design.features):
        return "A penalty on powers is defined on the scaled columns, so scaling has to stay on."
    return None


def is_heavy(fit: Fit) -> bool:
    """Whether laying out this fit's landscape takes more than a millisecond or two."""
    return fit.design.width > 60 or (fit.design.is_logistic and fit.count > 200)


class Landscape:
    """The objective over the terms that the exact fit kept. That fit is the yardstick: it says how far a run
    still is and how curved the ground is, but no solver is told where it lies."""

    def __init__(self, fit: Fit, scaled: bool = True) -> None:
        if not scaled and (reason := why_scaling_is_needed(fit)):
            raise SlopewiseError("scaling-needed", reason)
        design, terms = fit.design, fit.solution.terms
        self.fit, self.scaled = fit, scaled
        standard = fit.solution.basis if fit.alpha else _within(standardised(design, fit.moments), fit)
        self.basis = standard if scaled else _within(unscaled(design, terms), fit)
        self.coordinates = Coordinates(design, self.basis, scaled)
        self.to_standard: Floats = np.eye(len(terms))
        if not scaled:
            self.to_standard = np.linalg.solve(standard.matrix[terms], self.basis.matrix[terms]).astype(float)
            spreads = np.abs(self.to_standard.diagonal())
            if not (np.isfinite(self.to_standard).all() and 1 / EXTREME < spreads.min() <= spreads.max() < EXTREME):
                raise SlopewiseError("scaling-needed", "These columns are too large or too small. Turn scaling on.")
        penalty, sizes = Penalty.of(standard, fit.alpha, fit.document.spec.l1_share), self.to_standard.diagonal()
        self.penalty = Penalty(penalty.l1 * sizes, penalty.l2 * sizes**2)
        self.has_l1, self.has_l2 = bool(penalty.l1.any()), bool(penalty.l2.any())
        self.squares = MeanSquaredLoss(fit.moments, self.basis)
        self.best = self.coordinates.weights_of(fit.model)
        # A typical size for a standardised weight.
        self.unit = 1.0 if design.is_logistic else float(fit.moments.deviations[-1] or abs(fit.moments.means[-1]) or 1)
        slopes = (self.to_standard @ self.best)[terms > 0]
        self._size = max(math.sqrt(slopes @ slopes), self.unit / 1000)

    @cached_property
    def loss(self) -> MeanSquaredLoss | MeanLogLoss:
        tally = self.fit.tally
        return MeanLogLoss(tally.rows, self.basis, tally.by_qr) if self.fit.design.is_logistic else self.squares

    @cached_property
    def at_best(self) -> Expansion:
        """Without the penalty."""
        return self.loss.expand(self.best)

    @cached_property
    def lowest(self) -> float:
        return self.at_best.value + float(self.penalty.value(self.best))

    @property
    def is_noiseless(self) -> bool:
        return self.lowest <= 1e-20 * self.unit**2

    @property
    def has_lowest_point(self) -> bool:
        return self.fit.solution.outcome != "separated"

    @cached_property
    def steepest_hessian(self) -> Floats:
        """No point of the landscape is more curved than this."""
        return self.fit.model.loss.largest_curvature * self.squares.hessian + np.diag(self.penalty.l2)

    @cached_property
    def hessian(self) -> Floats:
        """Around the lowest point."""
        return self.at_best.hessian + np.diag(self.penalty.l2) if self.has_lowest_point else self.steepest_hessian

    @cached_property
    def curvatures(self) -> tuple[float, float]:
        """The least and the greatest, around the lowest point."""
        found = np.linalg.eigvalsh(self.hessian)
        return float(max(found[0], found[-1] * 1e-16)), float(found[-1])

    @cached_property
    def steepest_curvature(self) -> float:
        if not self.fit.design.is_logistic:
            return self.curvatures[1]
        return float(np.linalg.eigvalsh(self.steepest_hessian)[-1])

    @cached_property
    def sample(self) -> Floats:
        """Evenly spread training rows, or all if they are few: a column of basis terms for each."""
        rows = self.fit.tally.rows
        picked = rows.chunk_indexes[:: math.ceil(len(rows.chunk_indexes) / SAMPLE_CHUNKS)]
        terms = np.concatenate([rows.block(index).terms for index in picked], axis=1)
        if terms.shape[1] < min(self.fit.count, SAMPLE_ROWS):  # most rows are left out, so the picks hold too few
            terms = np.concatenate(rows.map(lambda block: block.terms), axis=1)
        return self.basis.matrix.T @ terms[:, :: math.ceil(terms.shape[1] / SAMPLE_ROWS)]

    @property
    def is_estimated(self) -> bool:
        """Whether `excess` comes from `sample` rather than all rows."""
        return self.fit.design.is_logistic and self.fit.count > SAMPLE_ROWS

    def gradient(self, weights: Floats) -> Floats:
        """Of the loss and the ridge part of the penalty. The lasso part has none: see `shrink`."""
        gradient = self.loss.expand(weights).gradient
        return gradient + self.penalty.l2 * weights if self.has_l2 else gradient

    def shrink(self, weights: Floats, rate: float | Floats) -> Floats:
        """The proximal step for the lasso part of the penalty: towards zero, and never past it."""
        if not self.has_l1:
            return weights
        reach = rate * self.penalty.l1
        return weights - np.minimum(np.maximum(weights, -reach), reach)

    def excess(self, weights: Floats) -> Floats:
        """The objective less its lowest value, for one vector of weights or each along the last axis.
        Taken about the lowest point, so that it keeps its digits there and a sample cannot move that point."""
        away = weights - self.best
        if self.fit.design.is_logistic:
            scores = self.best @ self.sample
            means = LOG.mean(scores)
            bend = (LOG.value(weights @ self.sample, means) - LOG.value(scores, means)).mean(axis=-1)
        else:
            bend = np.square(away @ self.squares.columns.T).sum(axis=-1) / 2
        if self.fit.alpha:
            bend = bend + away @ self.at_best.gradient + self.penalty.value(weights) - self.penalty.value(self.best)
        excess: Floats = np.maximum(bend, 0)
        return excess

    def distance(self, weights: Floats) -> float:
        """From the exact coefficients: standardised, and relative to the size of the exact slopes."""
        away = self.to_standard @ (weights - self.best) / self._size
        return math.sqrt(away @ away)

    def model(self, weights: Floats) -> Model:
        return Model(self.fit.design, self.basis.matrix @ weights, confidence=self.fit.model.confidence)

    def default_start(self) -> Floats:
        """A flat line that is too low, tilted if the best line is nearly flat too: the same with scaling off."""
        best, first = self.to_standard @ self.best, int(self.fit.design.intercept)
        start = np.zeros(len(best))
        if self.fit.design.intercept:
            start[0] = (best[0] if self.has_lowest_point else 0) - self.unit
        if abs(best[first]) < 0.3 * self.unit:
            start[first] = -math.copysign(0.6 * self.unit, best[first])
        return start if self.scaled else np.linalg.solve(self.to_standard, start).astype(float)


def _within(basis: Basis, fit: Fit) -> Basis:
    """With no share in the terms that the exact fit left out as redundant."""
    terms = fit.solution.terms
    if len(terms) == fit.design.width == len(basis.terms):
        return basis
    matrix = np.zeros((fit.design.width, len(terms)))
    matrix[terms, np.arange(len(terms))] = 1  # for a term that varies too little to be standardised
    _, ours, theirs = np.intersect1d(terms, basis.terms, return_indices=True)
    matrix[np.ix_(terms, ours)] = basis.matrix[np.ix_(terms, theirs)]
    return Basis(matrix, terms)
