"""The exact minimum of the log-loss, or the finding that the classes are separated and there is none."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from ..arrays import Floats
from ..data.edits import exclude_rows
from ..model.basis import Basis, independent_terms, whitened
from ..model.moments import Tally, triangle
from ..model.objective import Expansion, MeanLogLoss
from ..model.penalties import Penalty
from ..model.rows import Rows
from .newton import NewtonStep, newton
from .solution import Outcome, Solution

# Newton squares the error, so after a last jump this short about twelve digits are right.
CLOSE = 1e-6
# Up to this many chunks one more pass is cheap, and brings the standard errors to full precision too.
FEW_CHUNKS = 32
# A curvature of the mean log-loss, over whitened terms, so slight that the classes may be separated.
FLAT = 1e-9
# Log-odds on the right side past which a row no longer holds the fit in place.
SURE = 15


def logistic_path(tally: Tally, basis: Basis, penalties: Iterator[Penalty], start: Floats | None) -> Iterator[Solution]:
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
