"""Influence: leverage and Cook's distance, and the fit without some rows."""

from dataclasses import replace

import numpy as np

from ...arrays import Floats, Ints
from ...data.edits import exclude_rows
from ...fit import Fit, fit
from ...formatting import show
from ...model.model import Model
from ...problems import SlopewiseError
from ...refit import refit
from ..row_table import FULL_LEVERAGE
from ..terms import defined
from .check import Check, Status
from .plot import Line, Plot, level_line
from .subject import Subject, largest

MEANING = (
    "Leverage is how unusual a row's predictors are, and Cook's distance how far "
    "the fit moves without it: beyond the dashed curves it exceeds 0.5."
)
DOUBTFUL_COOK, FAILED_COOK = 0.5, 1.0
# Among few rows some Cook's distance is often large, so one counts only if chance rarely gives it.
RARE = 0.025
HIGH_LEVERAGE = 0.8
MOST_ROWS = 200
MOST_PLOTTED = 20


def check(subject: Subject) -> Check:
    table = subject.table
    most_distant, most_levered = largest(table.cooks_distance, MOST_ROWS), largest(table.leverage, MOST_ROWS)
    cook = float(table.cooks_distance[most_distant[-1]]) if len(most_distant) else np.nan
    leverage = float(table.leverage[most_levered[-1]]) if len(most_levered) else np.nan
    distant_row, levered_row = (int(table.ids[at[-1]]) + 1 if len(at) else None for at in (most_distant, most_levered))
    figures = {
        "max_cooks_distance": defined(cook),
        "max_cooks_distance_row": distant_row,
        "max_leverage": defined(leverage),
        "max_leverage_row": levered_row,
    }
    statistic = f"Largest Cook's D = {show(cook, 2)}, leverage = {show(leverage, 2)}" if distant_row else ""
    if leverage >= FULL_LEVERAGE:  # that row has no Cook's distance, and the others' would mislead
        statistic = "Largest leverage = 1"
    found = Check("influence", "Influence", MEANING, _plot(subject, most_distant), {"influence": figures}, statistic)
    high = max(HIGH_LEVERAGE, 3 * table.parameters / subject.count)
    status: Status
    if leverage > high:
        status, rows = "doubtful", most_levered[table.leverage[most_levered] > high]
        verdict = f"Row {levered_row} lies so far from the rest that the fit must pass close to it, right or wrong."
        if leverage >= FULL_LEVERAGE:
            status, verdict = "failed", f"Row {levered_row} alone fixes a coefficient, and no other row can check it."
    elif obstacle := subject.obstacle():
        return replace(found, verdict=obstacle)
    elif cook >= DOUBTFUL_COOK and _chance_of(cook, subject) < RARE:
        status = "failed" if cook >= FAILED_COOK else "doubtful"
        rows = most_distant[table.cooks_distance[most_distant] >= DOUBTFUL_COOK]
        verdict = f"Row {distant_row} pulls the fit far from where the other rows would put it."
    elif cook >= DOUBTFUL_COOK:
        verdict = f"Row {distant_row} pulls hardest, but no harder than chance would among rows like these."
        return replace(found, status="fine", verdict=verdict, rows=table.ids[most_distant[-1:]])
    else:
        return replace(found, status="fine", verdict="No single row moves the fit much.")
    advice = "Check it for a mistake. Exclude it only if it is wrong or does not belong."
    return replace(found, status=status, verdict=verdict, advice=advice, rows=table.ids[np.sort(rows)])


def _chance_of(cook: float, subject: Subject) -> float:
    """Bonferroni's bound on the chance that some row of a sound model has this Cook's distance."""
    from scipy import special  # slow to import, and not needed until p-values are

    table = subject.table
    at = largest(table.leverage, 5000)
    at = at[(table.leverage[at] > 1e-100) & (table.leverage[at] < FULL_LEVERAGE)]
    needed = cook * table.parameters * (1 - table.leverage[at]) / table.leverage[at]  # squared standardised residual
    if subject.fit.design.is_logistic:
        surprise = np.abs(table.scores[at])  # the log of the unlikelier class's squared Pearson residual
        reached = np.log(needed * (1 - table.leverage[at])) - 1e-9
        return float(
            special.expit(-surprise) @ (surprise >= reached) + special.expit(surprise) @ (-surprise >= reached)
        )
    spare = subject.count - table.parameters
    return float(special.betaincc(0.5, (spare - 1) / 2, np.minimum(needed / spare, 1)).sum())


def _plot(subject: Subject, most_distant: Ints) -> Plot:
    leverage, residuals = subject.table.leverage, np.nan_to_num(subject.table.standardised)
    if np.isnan(leverage[0]):
        return Plot()
    at = np.union1d(subject.shown(leverage, residuals), most_distant[-MOST_PLOTTED:])
    x, y = leverage[at], residuals[at]
    lines = (level_line(np.append(x, 0)), *_contours(x, y, subject.table.parameters))
    return subject.scatter("leverage", "std. residual", at, x, y, *lines)


def _contours(leverage: Floats, residuals: Floats, parameters: float) -> tuple[Line, ...]:
    """Where Cook's distance turns doubtful, as far as that is near the points."""
    product, top = DOUBTFUL_COOK * parameters, max(np.abs(residuals).max(), 2.5)
    start = product / (product + top**2)
    if not 0 < start < leverage.max():
        return ()
    x = np.geomspace(start, leverage.max(), 40)
    y = np.sqrt(product * np.maximum(1 - x, 0) / x)
    return Line(x, y), Line(x, -y)


def model_without(fitted: Fit, rows: Ints) -> Model | None:
    """The same model, at the same alpha, without `rows`. None if they were not used, or nothing fits the rest."""
    document = fitted.document
    document = document.with_data(exclude_rows(document.data, rows))
    if fitted.alpha:
        document = document.with_spec(replace(document.spec, alpha=fitted.alpha))
    try:
        without = refit(fitted, document) or fit(document, fitted)
    except SlopewiseError:
        return None
    return without.model if without.count < fitted.count else None
