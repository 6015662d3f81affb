"""The term table: a row for each coefficient, in the data's units. The screen and every export read it."""

import math
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..fit import REFINED_ZERO, Fit
from ..model.moments import column_norms
from ..model.raw import raw_coefficients, raw_to_working, working_to_raw


@dataclass(frozen=True)
class Term:
    """None stands for undefined."""

    name: str
    estimate: float | None = None
    std_error: float | None = None
    statistic: float | None = None  # t, or z for a logistic model
    p_value: float | None = None
    ci_low: float | None = None
    ci_high: float | None = None
    standardised: float | None = None  # per deviation of the term; for a linear model, in deviations of the target
    odds_ratio: float | None = None


def defined(value: float) -> float | None:
    return float(value) if math.isfinite(value) else None


def estimates(fit: Fit) -> Floats:
    """The raw coefficient of every working term's place; NaN for one that is left out."""
    raw = raw_coefficients(fit.design, fit.model.coefficients, fit.low)
    if fit.low is not None:
        sizes = column_norms(fit.moments.factor)
        typical = sizes[-1] / np.where(sizes[:-1] > 0, sizes[:-1], np.inf)
        raw[np.abs(raw) <= REFINED_ZERO * np.abs(working_to_raw(fit.design)) @ typical] = 0
    return _without_redundant(fit, raw)


def _without_redundant(fit: Fit, raw: Floats) -> Floats:
    """Blank the rows of `raw` for left-out terms. A kept power can expand into a redundant lower one,
    whose share then goes to the terms that explain it."""
    kept = fit.solution.terms
    if len(kept) == fit.design.width:
        return raw
    left_out = np.setdiff1d(np.arange(fit.design.width), kept)
    if raw[left_out].any():
        to_raw, columns = working_to_raw(fit.design), fit.moments.factor[:, :-1]
        sizes = column_norms(columns[:, kept])
        no_change = np.eye(fit.design.width)[:, left_out]
        no_change[kept] = -np.linalg.lstsq(columns[:, kept] / sizes, columns[:, left_out])[0] / sizes[:, None]
        raw = raw - to_raw @ no_change @ np.linalg.lstsq((to_raw @ no_change)[left_out], raw[left_out])[0]
    raw[left_out] = np.nan
    return raw


def bare_terms(fit: Fit) -> list[Term]:
    """The estimates alone."""
    return list(map(Term, fit.design.term_names, map(defined, estimates(fit))))[fit.design.first_term :]


def term_table(fit: Fit) -> list[Term]:
    from scipy import special  # slow to import, and not needed until p-values are

    design, model, values = fit.design, fit.model, estimates(fit)
    errors = half_widths = np.full(design.width, np.nan)
    robust_pending = fit.measures is None and fit.document.spec.errors != "classical"
    with np.errstate(all="ignore"):
        if model.covariance_root is not None and not robust_pending:
            errors = np.hypot.reduce(_without_redundant(fit, working_to_raw(design) @ model.covariance_root), axis=1)
            errors = np.abs(errors)
            half_widths = model.critical_value * errors
        statistics = np.where(errors > 0, values / errors, np.nan)
        freedom, tail = model.degrees_of_freedom, -np.abs(statistics)
        p_values = 2 * (special.ndtr(tail) if freedom is None else special.stdtr(freedom, tail))
        spreads = np.hypot.reduce(fit.moments.factor[1:, :-1] @ raw_to_working(design)) / math.sqrt(fit.count)
        standardised = values * spreads / (1 if design.is_logistic else fit.moments.deviations[-1])
        standardised[0] = np.nan
        odds = np.exp(values) if design.is_logistic else np.full(design.width, np.nan)
    columns = (values, errors, statistics, p_values, values - half_widths, values + half_widths, standardised, odds)
    table = zip(design.term_names, np.transpose(columns).tolist(), strict=True)
    return [Term(name, *map(defined, numbers)) for name, numbers in table][design.first_term :]
