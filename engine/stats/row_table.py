"""The row table: what the fit says of each training row. The checks, the screen and the exports read it."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Floats, Ints
from ..fit import Fit
from ..model.basis import ARITHMETIC_NOISE, INPUT_NOISE
from ..model.objective import MeanSquaredLoss
from ..model.penalties import Penalty
from ..model.rows import Block
from .measure import leverages

# A row whose leverage is this close to 1 fixes its own prediction, and has no residual to judge.
FULL_LEVERAGE = 1 - 1e-10


@dataclass(frozen=True, eq=False)
class RowTable:
    """In row order, on the scale that was fitted: log(y) under a log, probabilities for a logistic model.
    NaN stands for undefined."""

    fit: Fit
    ids: Ints
    scores: Floats  # the sum of the working terms times their coefficients
    residual: Floats
    leverage: Floats

    @cached_property
    def fitted(self) -> Floats:
        return self.fit.model.loss.mean(self.scores) + self.fit.design.target.anchor

    @cached_property
    def parameters(self) -> float:
        """The number of coefficients; under a penalty, their effective number."""
        return float(self.leverage.sum()) if self.fit.alpha else len(self.fit.solution.terms)

    @cached_property
    def typical_residual(self) -> float:
        """The root mean square, or 0 if the residuals are no more than rounding."""
        typical = math.sqrt(self.residual @ self.residual / len(self.ids))
        size = float(np.linalg.norm(self.fit.moments.factor[:, -1])) / math.sqrt(len(self.ids))
        rounding = ARITHMETIC_NOISE * size + INPUT_NOISE / 10 * abs(self.fit.design.target.anchor)
        return typical if typical > rounding and self.fit.solution.total_loss else 0.0

    @cached_property
    def standardised(self) -> Floats:
        """Each residual over its own standard error, estimated from all rows."""
        spare = len(self.ids) - self.parameters
        if self.fit.design.is_logistic:
            scaled = pearson_residuals(self.scores, self.residual)
        elif self.typical_residual and spare > 1e-6:
            scaled = self.residual / (self.typical_residual * math.sqrt(len(self.ids) / spare))
        else:
            return np.full(len(self.ids), np.nan)
        return scaled / np.sqrt(np.where(self.leverage < FULL_LEVERAGE, 1 - self.leverage, np.nan))

    @cached_property
    def cooks_distance(self) -> Floats:
        with np.errstate(divide="ignore", invalid="ignore"):
            distances: Floats = self.standardised**2 * self.leverage / ((1 - self.leverage) * self.parameters)
        return distances


def row_table(fit: Fit) -> RowTable:
    model, root = fit.model, _hat_root(fit)

    def describe(block: Block) -> tuple[Ints, Floats, Floats, Floats]:
        scores = model.coefficients @ block.terms
        leverage = np.full(len(scores), np.nan) if root is None else np.minimum(leverages(fit, block, root), 1)
        return block.ids, scores, block.target - model.loss.mean(scores), leverage

    ids, scores, residual, leverage = map(np.concatenate, zip(*fit.tally.rows.map(describe), strict=True))
    return RowTable(fit, ids, scores, residual, leverage)


def pearson_residuals(scores: Floats, residuals: Floats) -> Floats:
    """Of a logistic model, from the log-odds, which keep their digits where a probability rounds to 0 or 1."""
    signs = np.sign(residuals)
    scaled: Floats = signs * np.exp(np.minimum(-signs * scores / 2, 100))
    return scaled


def _hat_root(fit: Fit) -> Floats | None:
    """As `Solution.root`, for penalised fits too: ridge adds its curvature, and lasso holds its zeros."""
    solution = fit.solution
    if not fit.alpha or solution.outcome != "converged":
        return solution.root
    penalty = Penalty.of(solution.basis, fit.alpha, fit.document.spec.l1_share)
    if solution.around:
        hessian = solution.around[1].hessian
    else:
        hessian = fit.count * MeanSquaredLoss(fit.moments, solution.basis).hessian
    free = (solution.weights != 0) | (penalty.l1 == 0)
    return solution.basis.matrix[:, free] @ inverse_root((hessian + np.diag(fit.count * penalty.l2))[free][:, free])


def inverse_root(products: Floats) -> Floats:
    """Times its transpose, the pseudo-inverse of `products`."""
    sizes, directions = np.linalg.eigh(products)
    kept = sizes > 1e-13 * sizes.max(initial=0)
    root: Floats = directions[:, kept] / np.sqrt(sizes[kept])
    return root
