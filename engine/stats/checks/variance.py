"""Constant variance: the scale-location plot, and Koenker's form of the Breusch-Pagan test."""

import math
from dataclasses import replace

import numpy as np

from ...arrays import Floats
from ...model.rows import Block
from ...problems import Remedy
from ..row_table import FULL_LEVERAGE
from .check import Check, Evidence
from .plot import smoother
from .remedies import log_target
from .subject import Subject

MEANING = "If the errors are as large in one place as in another, the trend of their size is flat."
# How much the error variance differs among rows: its standard deviation over its mean.
DOUBTFUL_VARIATION, FAILED_VARIATION = 0.2, 0.5


def check(subject: Subject) -> Check:
    fitted, sizes = subject.table.fitted, np.sqrt(np.abs(np.nan_to_num(subject.table.standardised)))
    at = subject.shown(fitted, sizes)
    plot = subject.scatter(subject.fitted_label, "√|std. resid.|", at, fitted[at], sizes[at], *smoother(fitted, sizes))
    evidence = breusch_pagan(subject)
    figures = {"breusch_pagan": evidence.record}
    found = subject.judged(
        Check("variance", "Constant variance", MEANING, plot, figures, evidence.text("Breusch-Pagan")),
        evidence,
        evidence.status(DOUBTFUL_VARIATION, FAILED_VARIATION),
        fault="The errors are larger for some values of the predictors than for others.",
        clear="The errors are about equally large throughout",
        slight="The size of the errors varies, but too little to matter.",
    )
    if not found.is_alarm:
        return found
    found = replace(found, remedies=log_target(subject))
    if subject.fit.alpha:
        return replace(found, advice="Some predictions are much less certain than others." + subject.penalty_caveat)
    if subject.spec.errors != "classical":
        verdict = f"The size of the errors varies, and the robust ({subject.spec.errors}) standard errors allow for it."
        return replace(found, status="fine", verdict=verdict, advice="Prediction intervals still assume one size.")
    robust = replace(subject.spec, errors="HC3" if subject.table.leverage.max() < FULL_LEVERAGE else "HC1")
    advice = "The coefficients stand, but their standard errors and p-values mislead. Robust errors correct them."
    return replace(found, advice=advice, remedies=(Remedy("Use robust errors", robust), *found.remedies))


def breusch_pagan(subject: Subject) -> Evidence:
    """n times the R² of the squared residuals on the model's terms and a constant."""
    from scipy import special  # slow to import, and not needed until p-values are

    span, count = subject.span_with_constant, subject.count
    if not subject.has_residuals or span is None or len(span.terms) >= count:
        return Evidence()

    def sums(block: Block) -> Floats:
        residuals = block.target - subject.fit.model.coefficients @ block.terms
        excess = (residuals / subject.table.typical_residual) ** 2 - 1
        return np.append(block.terms @ excess, excess @ excess)

    totals, slopes = subject.fit.tally.rows.sum(sums), len(span.terms) - 1
    if not slopes or totals[-1] < 1e-20 * count:  # nothing to vary with, or residuals all of one size
        return Evidence(0.0, 1.0, 0.0)
    explained = float(np.sum((totals[:-1] @ span.root) ** 2))
    statistic = count * explained / totals[-1] if explained > 1e-26 * totals[-1] else 0.0  # else only rounding
    beyond_chance = max(explained - slopes * totals[-1] / count, 0)
    return Evidence(statistic, float(special.chdtrc(slopes, statistic)), math.sqrt(beyond_chance / count))
