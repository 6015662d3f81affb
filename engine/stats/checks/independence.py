"""Independent errors: residuals in row order, and the Durbin-Watson statistic."""

from dataclasses import replace

import numpy as np

from ...formatting import show
from .check import Check, Evidence
from .plot import level_line, smoother
from .subject import Subject

MEANING = (
    "If one row's error says nothing of the next one's, the residuals show no runs or waves. "
    "This means something only if the rows are in a real order, such as time."
)
# The correlation of neighbouring residuals.
DOUBTFUL_CORRELATION, FAILED_CORRELATION = 0.1, 0.3
# Past this size the design no longer moves the statistic's distribution.
EXACT_MOMENT_CELLS = 500_000


def check(subject: Subject) -> Check:
    rows, residuals = (subject.table.ids + 1).astype(np.float64), subject.residuals
    at = subject.shown(residuals)
    lines = (level_line(rows), *smoother(rows, residuals))
    plot = subject.scatter("row", "residual", at, rows[at], residuals[at], *lines)
    evidence = durbin_watson(subject)
    figures = {"durbin_watson": evidence.record}
    found = Check("independence", "Independent errors", MEANING, plot, figures, evidence.text("Durbin-Watson"))
    habit = "err alike" if evidence.statistic < 2 else "err in opposite directions"
    found = subject.judged(
        found,
        evidence,
        evidence.status(DOUBTFUL_CORRELATION, FAILED_CORRELATION),
        fault=f"Neighbouring rows {habit}, with a correlation of about {show(1 - evidence.statistic / 2, 2)}.",
        clear="Neighbouring rows' errors look unrelated",
        slight="Neighbouring rows' errors are related, but too weakly to matter.",
    )
    if not found.is_alarm:
        return found
    if _sorted_by_target(subject):
        verdict = f"The rows are sorted by “{subject.spec.target}”, which by itself makes neighbours err alike."
        return replace(found, status="unknown", verdict=verdict)
    advice = (
        "If the rows are in time order, the standard errors mislead: add a trend or last period's y as a predictor. "
        "If they are merely sorted, look for a missed curve."
    )
    return replace(found, advice=advice + subject.penalty_caveat)


def durbin_watson(subject: Subject) -> Evidence:
    """The two-sided p-value is that of the beta distribution with the statistic's mean and variance."""
    from scipy import special  # slow to import, and not needed until p-values are

    if not subject.has_residuals:
        return Evidence()
    steps = np.diff(subject.table.residual) / subject.table.typical_residual
    statistic = float(steps @ steps) / subject.count
    mean, variance = _null_moments(subject)
    if not variance > 1e-12:
        return Evidence(statistic)
    total = mean * (4 - mean) / variance - 1
    below, above = total * mean / 4, total * (1 - mean / 4)
    tail = min(special.betainc(below, above, statistic / 4), special.betaincc(below, above, statistic / 4))
    return Evidence(statistic, 2 * float(tail), abs(mean - statistic) / 2)


def _null_moments(subject: Subject) -> tuple[float, float]:
    count = subject.count
    if subject.span is None or count * subject.fit.design.width > EXACT_MOMENT_CELLS:
        return 2.0, 4 / (count + 2)
    spare = count - len(subject.span.terms)
    if spare < 2:
        return 2.0, 0.0
    steps = np.diff(subject.span.root.T @ subject.fit.tally.rows.take(subject.table.ids)[:-1])
    bends = np.diff(steps, prepend=0, append=0)
    trace = 2 * (count - 1) - np.sum(steps**2)
    trace_of_square = 2 * (3 * count - 4) - 2 * np.sum(bends**2) + np.sum((steps @ steps.T) ** 2)
    return float(trace / spare), float(2 * (trace_of_square - trace**2 / spare) / (spare * (spare + 2)))


def _sorted_by_target(subject: Subject) -> bool:
    """And not merely rising with a predictor, as a steady trend over time does."""
    rows, ids = subject.fit.tally.rows, subject.table.ids
    ids = ids[:: len(ids) // 2000 + 1]
    steps = [np.diff(column.values.take(ids)) for column in rows.columns]
    ordered = [bool((each >= 0).all() or (each <= 0).all()) for each in steps]
    return ordered[-1] and not any(ordered[:-1])
