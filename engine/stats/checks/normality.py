"""Normal errors: a Q-Q plot with an envelope, and the Shapiro-Wilk and Jarque-Bera tests."""

import math
from dataclasses import replace

import numpy as np

from ...arrays import Floats, Ints
from .check import Check, Evidence
from .plot import Band, Line, Plot
from .remedies import log_target
from .subject import Subject, largest

MEANING = "If the errors follow a bell curve, the points lie along the line, about 95% of them within the band."
# Shapiro-Wilk's p-value is accurate up to this many rows.
MOST_SHAPIRO_ROWS = 5000
# The larger of |skewness| and half of |excess kurtosis|.
DOUBTFUL_SHAPE, FAILED_SHAPE = 0.5, 1.0
MOST_OUTLIERS = 200


def check(subject: Subject) -> Check:
    shapiro = jarque_bera = Evidence()
    skewness = kurtosis = 0.0
    if subject.has_residuals and subject.count > 2:
        centred = (subject.table.residual - subject.table.residual.mean()) / subject.table.typical_residual
        if centred.any():
            skewness, kurtosis = _shape(centred)
            shapiro, jarque_bera = _tests(centred, skewness, kurtosis)
    evidence, name = (shapiro, "Shapiro-Wilk W") if shapiro.exists else (jarque_bera, "Jarque-Bera")
    figures = {"shapiro_wilk": shapiro.record, "jarque_bera": jarque_bera.record}
    if abs(skewness) > abs(kurtosis) / 2:
        fault = f"The errors are lopsided, with a long tail {'above' if skewness > 0 else 'below'} the fit."
    elif kurtosis > 0:
        fault = "Some errors are far larger than a bell curve allows."
    else:
        fault = "The errors are flatter than a bell curve, or fall into groups."
    found = subject.judged(
        Check("normality", "Normal errors", MEANING, _quantile_plot(subject), figures, evidence.text(name)),
        evidence,
        evidence.status(DOUBTFUL_SHAPE, FAILED_SHAPE),
        fault=fault,
        clear="The errors are consistent with a bell curve",
        slight="The errors depart from a bell curve, but too little to matter.",
    )
    if not found.is_alarm:
        return found
    advice = "Prediction intervals mislead" + (", and so may p-values." if subject.count < 100 else ".")
    rows = _outliers(subject) if kurtosis > 0 or abs(skewness) > DOUBTFUL_SHAPE else found.rows
    advice += " Look for mistakes in the outliers." if len(rows) else " A predictor may be missing."
    remedies = log_target(subject) if skewness > DOUBTFUL_SHAPE else ()
    return replace(found, advice=advice + subject.penalty_caveat, rows=rows, remedies=remedies)


def _shape(centred: Floats) -> tuple[float, float]:
    """Skewness and excess kurtosis."""
    squares = centred * centred
    variance = float(squares.mean())
    third, fourth = float(squares @ centred) / len(centred), float(squares @ squares) / len(centred)
    return third / variance**1.5, fourth / variance**2 - 3


def _tests(centred: Floats, skewness: float, kurtosis: float) -> tuple[Evidence, Evidence]:
    size = max(abs(skewness), abs(kurtosis) / 2)
    statistic = len(centred) / 6 * (skewness**2 + kurtosis**2 / 4)
    jarque_bera = Evidence(statistic, math.exp(-statistic / 2), size)
    if len(centred) > MOST_SHAPIRO_ROWS:
        return Evidence(), jarque_bera
    from scipy.stats import shapiro  # slow to import

    result = shapiro(centred)
    return Evidence(float(result.statistic), float(result.pvalue), size), jarque_bera


def _outliers(subject: Subject) -> Ints:
    """The rows beyond where a bell curve would put one in half of all samples, or else the farthest."""
    from scipy import special

    sizes = np.abs(subject.table.standardised)
    farthest = largest(sizes, MOST_OUTLIERS)
    beyond = farthest[sizes[farthest] > -special.ndtri(0.25 / subject.count)]
    return subject.table.ids[np.sort(beyond if len(beyond) else farthest[-1:])]


def _quantile_plot(subject: Subject) -> Plot:
    from scipy import special

    count, values = subject.count, np.nan_to_num(subject.table.standardised)
    at = subject.shown(values)
    at = at[np.argsort(values[at], kind="stable")]
    drawn, everything = values[at], np.sort(values)
    # Tied rows share out the ranks of their tie.
    below, through = (np.searchsorted(everything, drawn, side) for side in ("left", "right"))
    first, last = (np.searchsorted(drawn, drawn, side) for side in ("left", "right"))
    ranks = below + (through - below) * (np.arange(len(at)) - first + 0.5) / (last - first)
    quantiles = special.ndtri(ranks / count)
    end = -special.ndtri(0.5 / count)
    orders = np.unique(np.round(special.ndtr(np.linspace(-end, end, 41)) * count + 0.5).clip(1, count))
    lower, upper = (special.ndtri(special.betaincinv(orders, count + 1 - orders, share)) for share in (0.025, 0.975))
    band, ends = Band(special.ndtri((orders - 0.5) / count), lower, upper), np.array([-end, end])
    return subject.scatter("normal quantile", "std. residual", at, quantiles, drawn, Line(ends, ends), band=band)
