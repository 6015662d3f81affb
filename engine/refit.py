"""Updates a Fit after a small edit, at a cost that does not grow with the number of rows."""

from dataclasses import replace

import numpy as np

from .data.document import Document
from .data.spec import ModelSpec
from .fit import Fit, assemble, check_rows, fixed_alpha
from .model.basis import standardised
from .model.learn import check_spec
from .model.moments import Tally
from .model.objective import Expansion, MeanLogLoss
from .model.penalties import Penalty
from .model.rows import Rows
from .problems import SlopewiseError
from .solvers.active_set import minimise_quadratic
from .solvers.exact import solve
from .solvers.logistic import logistic_solution
from .solvers.solution import Solution

# Multiplications that take a few milliseconds.
FRAME_BUDGET = 3e7
QUICK_CELLS = 20_000
QUICK_TERMS = 40


def is_quick(document: Document) -> bool:
    """Whether fitting and measuring from scratch takes well under a frame."""
    data, spec = document.data, document.spec
    terms = 2 + sum(max(spec.degree, len(data[name].levels)) for name in spec.predictor_names if name in data)
    cross_validates = spec.penalty != "none" and spec.alpha is None
    return terms <= QUICK_TERMS and data.size * terms <= QUICK_CELLS and not cross_validates


def refit(previous: Fit, document: Document) -> Fit | None:
    """A provisional fit of `document`, or None if it takes a full `fit`. A cross-validated alpha is kept."""
    spec, design = document.spec, previous.design
    if document.data is previous.document.data and replace(previous.document.spec, threshold=spec.threshold) == spec:
        return replace(previous, document=document)
    if _design_part(spec) != _design_part(previous.document.spec) or design.width > 100:
        return None
    try:
        check_spec(spec)
        rows = Rows(design, document.data)
        changed = document.data.changed_chunks(previous.document.data, spec.column_names)
        tally = None if changed and design.follows_rows else previous.tally.updated(rows, changed, FRAME_BUDGET)
        alpha = _alpha(previous, document)
        if tally is None or alpha is None or _lost_a_level(tally):
            return None
        check_rows(document, tally)
        if design.is_logistic and len(rows.chunk_indexes) > 1:
            solution = _one_newton_step(previous, tally, changed, alpha, spec.l1_share)
        else:
            solution = solve(tally, alpha, spec.l1_share)
        return replace(assemble(document, tally, solution, alpha), provisional=True) if solution else None
    except SlopewiseError:
        return None  # the full fit learns a new design, and words whatever is still wrong


def _design_part(spec: ModelSpec) -> tuple[object, ...]:
    return spec.target, spec.predictors, spec.family, spec.degree, spec.intercept, spec.log_target, spec.fill_blanks


def _alpha(previous: Fit, document: Document) -> float | None:
    if document.spec.penalty == "none" or document.spec.alpha is not None:
        return fixed_alpha(document)
    return previous.alpha if document.spec == previous.document.spec else None


def _lost_a_level(tally: Tally) -> bool:
    design, count = tally.rows.design, tally.moments.count
    if not count:
        return True
    totals = tally.moments.means * count
    groups = [totals[place] for feature, place in design.placed_features() if feature.is_dummies]
    if design.is_logistic:
        groups.append(totals[-1:])
    return any(np.append(group, count - group.sum()).min() < 0.5 for group in groups)


def _one_newton_step(previous: Fit, tally: Tally, changed: set[int], alpha: float, l1_share: float) -> Solution | None:
    """Swap the edited chunks' share of the expansion, then step once: among many rows the minimum barely moves."""
    old = previous.solution
    same_penalty = (alpha, l1_share) == (previous.alpha, previous.document.spec.l1_share)
    if old.around is None or old.outcome != "converged" or not same_penalty or len(changed) > 2:
        return None
    if alpha:  # the penalty acts on standardised terms, so it moves with their spread
        basis = standardised(previous.design, tally.moments)
        if not np.array_equal(basis.terms, old.terms):
            return None
        if np.abs(basis.matrix[basis.terms].diagonal() / old.basis.matrix[old.terms].diagonal() - 1).max() > 0.01:
            return None
    centre, sums = old.around
    for sign, rows in ((-1, previous.tally.rows), (1, tally.rows)):
        if chunks := [range(index, index + 1) for index in changed if index in rows.chunk_indexes]:
            part = MeanLogLoss(rows, old.basis, tally.by_qr, chunks).sums(centre)[1]
            value, gradient = sums.value + sign * part.value, sums.gradient + sign * part.gradient
            sums = Expansion(value, gradient, sums.hessian + sign * part.hessian)
    if (sums.hessian.diagonal() < old.around[1].hessian.diagonal() / 2).any():  # a row that held the fit has gone
        return None
    penalty, count = Penalty.of(old.basis, alpha, l1_share), tally.moments.count
    weights = minimise_quadratic(sums.hessian / count, sums.gradient / count, penalty, centre)
    if np.linalg.norm(weights - centre) > 0.01:
        return None
    return logistic_solution(old.basis, penalty, weights, (centre, sums), "converged")
