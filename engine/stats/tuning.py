"""How error and coefficients change with alpha or with the degree."""

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats
from ..fit import Fit, check_rows
from ..model.learn import learn_design
from ..model.moments import Tally
from ..model.rows import Rows
from ..problems import SlopewiseError
from ..solvers.exact import solve, solve_path
from .cross_validation import Curve, alpha_curve, fold_errors

USUAL_DEGREES = 10


@dataclass(frozen=True, eq=False)
class Tuning:
    curve: Curve
    training_errors: Floats
    paths: dict[str, Floats]  # each term's standardised coefficient along the curve, the largest first


def against_alpha(fit: Fit) -> Tuning:
    curve = fit.alpha_curve or alpha_curve(fit.document, fit.tally)
    path = list(solve_path(fit.design, fit.moments, curve.settings.tolist(), fit.document.spec.l1_share, fit.tally))
    weights, names = np.transpose([solution.weights for solution in path]), fit.design.term_names
    order = np.argsort(-np.abs(weights).mean(axis=1), kind="stable")
    paths = {names[term]: weights[index] for index in order if (term := path[0].terms[index])}
    return Tuning(curve, np.array([solution.total_loss for solution in path]) / fit.count, paths)


def against_degree(fit: Fit) -> Tuning:
    """At the fit's own alpha, up to the highest degree that every fold can support."""
    spec, held_out, training = fit.document.spec, [], []
    for degree in range(1, max(USUAL_DEGREES, spec.degree) + 1):
        trial = fit.document.with_spec(replace(spec, degree=degree))
        try:
            tally = Tally.of(Rows(learn_design(trial), trial.data))
            check_rows(trial, tally)
            held_out.append(fold_errors(trial, tally, [fit.alpha])[:, 0])
        except SlopewiseError:
            if not held_out:
                raise
            break
        training.append(solve(tally, fit.alpha, spec.l1_share).total_loss / fit.count)
    return Tuning(Curve(np.arange(1.0, len(held_out) + 1), np.transpose(held_out)), np.array(training), {})


def cross_validate(fit: Fit) -> Curve:
    """The held-out error of this very model."""
    return Curve(np.array([fit.alpha]), fold_errors(fit.document, fit.tally, [fit.alpha]))
