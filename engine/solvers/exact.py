"""The default solver: the exact minimum for any loss and penalty."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Literal

import numpy as np

from ..arrays import Floats, Ints
from ..data.edits import exclude_rows
from ..model.basis import Basis, independent_terms, standardised, whitened
from ..model.design import Design
from ..model.moments import Moments, Tally, triangle
from ..model.objective import Expansion, MeanLogLoss, MeanSquaredLoss
from ..model.penalties import Penalty
from ..model.rows import Rows
from ..progress import checkpoint
from .active_set import minimise_quadratic
from .newton import NewtonStep, newton

Outcome = Literal["converged", "separated", "unconverged"]

# Newton squares the error, so after a last jump this short about twelve digits are right.
CLOSE = 1e-6
# Up to this many chunks one more pass is cheap, and brings the standard errors to full precision too.
FEW_CHUNKS = 32
# A curvature of the mean log-loss, over whitened terms, so slight that the classes may be separated.
FLAT = 1e-9
# Log-odds on the right side past which a row no longer holds the fit in place.
SURE = 15


@dataclass(frozen=True, eq=False)
class Solution:
    basis: Basis
    weights: Floats
    total_loss: float  # the residual sum of squares, or the summed log-loss
    root: Floats | None = None  # `root @ root.T` inverts the summed loss's Hessian; None if penalised or unconverged
    outcome: Outcome = "converged"
    around: tuple[Floats, Expansion] | None = None  # log-loss: weights close by, and the summed loss there

    @property
    def coefficients(self) -> Floats:
        return self.basis.matrix @ self.weights

    @property
    def terms(self) -> Ints:
        return self.basis.terms


def solve(tally: Tally, alpha: float, l1_share: float, start: Floats | None = None) -> Solution:
    """`start` holds working coefficients near the answer, if any are known."""
    return next(solve_path(tally.rows.design, tally.moments, [alpha], l1_share, tally, start))


def solve_path(
    design: Design,
    moments: Moments,
    alphas: Sequence[float],
    l1_share: float,
    tally: Tally | None = None,
    start: Floats | None = None,
) -> Iterator[Solution]:
    """A solution for each alpha, each starting from the last. Alphas are all positive, or a single zero.
    Only log-loss needs the rows, which `tally` holds."""
    if alphas[0]:
        basis = standardised(design, moments)
    else:
        terms, factor = independent_terms(design, moments)
        if not design.is_logistic:
            yield _least_squares(design, terms, factor)
            return
        basis = whitened(design, moments, terms, factor)
    unit = Penalty.of(basis, 1.0, l1_share)
    penalties = (Penalty(unit.l1 * alpha, unit.l2 * alpha) for alpha in alphas)
    if tally and design.is_logistic:
        yield from _logistic_path(tally, basis, penalties, start)
    else:
        yield from _squared_path(moments, basis, penalties)


def _least_squares(design: Design, terms: Ints, factor: Floats) -> Solution:
    root = np.zeros((design.width, len(terms)))
    root[terms] = np.linalg.inv(factor[:-1, :-1])
    weights = np.linalg.solve(factor[:-1, :-1], factor[:-1, -1]).astype(float)
    return Solution(Basis(np.eye(design.width)[:, terms], terms), weights, float(factor[-1, -1]) ** 2, root)


def _squared_path(moments: Moments, basis: Basis, penalties: Iterator[Penalty]) -> Iterator[Solution]:
    loss = MeanSquaredLoss(moments, basis)
    weights = np.zeros(len(basis.terms))
    here = loss.expand(weights)
    for penalty in penalties:
        checkpoint()
        weights = minimise_quadratic(here.hessian, here.gradient, penalty, weights)
        here = loss.expand(weights)
        yield Solution(basis, weights, 2 * moments.count * here.value)


def _logistic_path(
    tally: Tally, basis: Basis, penalties: Iterator[Penalty], start: Floats | None
) -> Iterator[Solution]:
    rows, count = tally.rows, tally.moments.count
    loss, large = MeanLogLoss(rows, basis, tally.by_qr), len(rows.chunk_indexes) > FEW_CHUNKS
    weights: Floats | None = None if start is None else np.linalg.lstsq(basis.matrix, start)[0].astype(float)
    for penalty in penalties:
        if weights is None:
            weights = np.zeros(len(basis.terms))
            if large:
                sample = MeanLogLoss(
                    rows, basis, tally.by_qr, [range(index, index + 1) for index in rows.chunk_indexes[8::16]]
                )
                rough, outcome = _converge(sample, penalty, weights, 0.1)
                weights = rough.weights + rough.next_jump if outcome == "converged" else weights
        step, outcome = _converge(loss, penalty, weights, CLOSE if large or penalty.l1.any() else CLOSE * 1e-4)
        solution = _solution_at(step, outcome, basis, penalty, count)
        weights = solution.weights
        if not (penalty.l1 + penalty.l2).any() and np.linalg.eigvalsh(step.expansion.hessian).min(initial=1) < FLAT:
            solution = _judged_by_unsure_rows(tally, solution, penalty)
        yield solution


def _solution_at(step: NewtonStep, outcome: Outcome, basis: Basis, penalty: Penalty, count: int) -> Solution:
    weights, mean = step.weights + step.next_jump if outcome == "converged" else step.weights, step.expansion
    sums = Expansion(count * mean.value, count * mean.gradient, count * mean.hessian)
    return logistic_solution(basis, penalty, weights, (step.weights, sums), outcome)


def _judged_by_unsure_rows(tally: Tally, solution: Solution, penalty: Penalty) -> Solution:
    """The loss is flat in some direction. That is separation if the rows still in doubt leave a term free.
    Otherwise a few far rows have distorted the basis, and one made from the rest finds the minimum."""
    rows, design, coefficients = tally.rows, tally.rows.design, solution.coefficients
    sure = rows.map(lambda block: block.ids[(coefficients @ block.terms) * (2 * block.target - 1) > SURE])
    rest = Tally.of(Rows(design, exclude_rows(rows.data, np.concatenate(sure))))
    terms = solution.terms
    if not np.isin(terms, independent_terms(design, rest.moments)[0]).all():
        return replace(solution, root=None, outcome="separated")
    basis = whitened(design, rest.moments, terms, triangle(rest.moments.factor[:, np.append(terms, design.width)]))
    loss = MeanLogLoss(rows, basis, careful=True)
    starts = (
        _converge(MeanLogLoss(rest.rows, basis, careful=True), penalty, np.zeros(len(terms)), CLOSE)[0].weights,
        np.linalg.solve(basis.matrix[terms], coefficients[terms]).astype(float),
    )
    step, outcome = _converge(loss, penalty, min(starts, key=lambda start: loss.expand(start).value), CLOSE * 1e-4)
    return _solution_at(step, outcome, basis, penalty, tally.moments.count)


def logistic_solution(
    basis: Basis, penalty: Penalty, weights: Floats, around: tuple[Floats, Expansion], outcome: Outcome
) -> Solution:
    jump, sums, root = weights - around[0], around[1], None
    if outcome == "converged" and not (penalty.l1 + penalty.l2).any():
        curvatures, directions = np.linalg.eigh(sums.hessian)
        root = basis.matrix @ directions / np.sqrt(curvatures) if (curvatures > 0).all() else None
    total = sums.value + jump @ (sums.gradient + sums.hessian @ jump / 2)
    return Solution(basis, weights, float(total), root, outcome, around)


def _converge(loss: MeanLogLoss, penalty: Penalty, start: Floats, tolerance: float) -> tuple[NewtonStep, Outcome]:
    penalised = bool((penalty.l1 + penalty.l2).any())
    for step in islice(newton(loss, penalty, start), 200):
        jump = step.next_jump
        length, gain = math.sqrt(jump @ jump), float(jump @ step.expansion.hessian @ jump)
        if length <= tolerance * max(1, math.sqrt(step.weights @ step.weights) / 10):
            return step, "converged"
        if gain < 1e-13 and not penalised and length > 1e-3 and gain < 1e-11 * length**2:
            # Long jumps that gain nothing: some rows' probabilities are running off to 0 and 1.
            return step, "separated"
        if gain < 1e-24:
            return step, "converged"
    return step, "unconverged"
