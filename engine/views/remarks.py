"""Explanations for a fit that is right but looks like a fault on the plot."""

from dataclasses import replace

from ..fit import Fit
from ..formatting import show
from ..problems import Problem, Remedy
from ..stats.measure import training_errors

FLAT_R2 = 0.02
FAINT_RIDGE, WIGGLY_DEGREE = 1e-4, 5
MILD_RIDGE = 0.1  # ridge's alpha has no unit, while lasso's has the target's


def remarks(fit: Fit) -> list[Problem]:
    spec = fit.document.spec
    if not fit.alpha or spec.alpha is not None or fit.design.is_logistic:
        return []
    is_ridge, r2 = spec.penalty == "ridge", training_errors(fit).r2
    alpha = MILD_RIDGE if is_ridge else float(f"{fit.alpha / 10:.1g}")
    remedy = Remedy(f"Try α = {show(alpha)}", replace(spec, alpha=alpha))
    if r2 is not None and r2 < FLAT_R2:
        message = "Cross-validation chose a nearly flat fit, since weaker penalties predicted the held-out rows worse."
        return [Problem("flat-fit", message, remedy)]
    if is_ridge and fit.alpha < FAINT_RIDGE and spec.degree >= WIGGLY_DEGREE:
        return [
            Problem(
                "faint-penalty", "Cross-validation chose almost no penalty. A stronger one smooths the curve.", remedy
            )
        ]
    return []
