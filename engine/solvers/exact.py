"""The default solver: the exact minimum for any loss and penalty."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..arrays import Floats, Ints
from ..model.basis import Basis, independent_terms, standardised, whitened
from ..model.design import Design
from ..model.moments import Moments, Tally
from ..model.objective import MeanSquaredLoss
from ..model.penalties import Penalty
from ..progress import checkpoint
from .active_set import minimise_quadratic
from .logistic import logistic_path
from .solution import Solution


def solve(tally: Tally, alpha: float, l1_share: float, start: Floats | None = None) -> Solution:
    """`start` holds working coefficients near the answer, if any are known."""
    design = tally.rows.design
    # Solving a penalised quadratic again, from its answer, removes the trace of the active set's jitter.
    alphas = [alpha, alpha] if alpha and not design.is_logistic else [alpha]
    return list(solve_path(design, tally.moments, alphas, l1_share, tally, start))[-1]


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
        yield from logistic_path(tally, basis, penalties, start)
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
