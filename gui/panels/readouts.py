"""The term and model tables as rows of cells."""

import math
import re
from collections.abc import Sequence

from engine.fit import Fit
from engine.stats.describe import SUPERSCRIPTS
from engine.stats.summary import METRICS, ModelTable, why_undefined
from engine.stats.terms import Term

from .figures import Cell, heading, number

SMALLEST_P = 1e-300
LARGEST_PLAIN = 1e9  # past it a term's figures take an exponent, to leave room for its name
ROUNDS_TO_ONE, PERFECT = 0.999995, 1 - 1e-10

# For each field of a Term: its heading, significant digits and meaning.
TERM_COLUMNS = {
    "estimate": ("estimate", 5, "The coefficient, in the data's own units."),
    "std_error": ("std error", 3, "The standard error: how much the estimate would vary from sample to sample."),
    "statistic": ("t", 3, "The estimate divided by its standard error."),
    "p_value": ("p", 2, "The chance of an estimate this far from zero if the true coefficient were zero."),
    "ci_low": ("from", 4, "The lower end of the confidence interval."),
    "ci_high": ("to", 4, "The upper end of the confidence interval."),
    "standardised": ("standardised", 3, "The coefficient per standard deviation, which compares across terms."),
    "odds_ratio": ("odds ×", 4, "The odds ratio: one more unit multiplies the odds of the positive class by this."),
}


def term_label(name: str) -> str:
    """With its power raised, as in the equation."""
    return re.sub(r"\^(\d+)$", lambda power: power[1].translate(SUPERSCRIPTS), name)


def term_rows(fit: Fit, terms: list[Term], fields: Sequence[str], colour: str, name_slope: bool) -> list[list[Cell]]:
    titles = {"statistic": "z" if fit.design.is_logistic else "t", "ci_low": f"{fit.model.confidence * 100:g}% from"}
    rows = [[heading(""), *(heading(titles.get(key, TERM_COLUMNS[key][0]), TERM_COLUMNS[key][2]) for key in fields)]]
    no_inference = why_undefined(fit, "p_value")
    for term in terms:
        is_slope = name_slope and fit.design.width == 2 and term is terms[-1] and not fit.design.features[0].levels
        reason = "Redundant: left out of the fit." if term.estimate is None else no_inference
        cells = [_figure(key, getattr(term, key), TERM_COLUMNS[key][1], reason, colour) for key in fields]
        rows.append([Cell("slope" if is_slope else term_label(term.name), term.name), *cells])
    return rows


def metric_rows(
    fit: Fit, table: ModelTable, keys: Sequence[str], colour: str, earlier: ModelTable | None = None
) -> list[list[Cell]]:
    """Figures that the fit does not have yet come from `earlier`, dimmed."""
    waiting, rows = fit.measures is None, []
    with_test = bool(fit.document.spec.test_size) and "n" in keys
    for key in keys:
        row = [Cell(METRICS[key].label, METRICS[key].meaning)]
        if waiting and METRICS[key].per_row:
            row.append(number(earlier.train.get(key) if earlier else None, reason="Being measured.", colour="faint"))
        else:
            row.append(_figure(key, table.train[key], 2 if key == "f_p_value" else 5, why_undefined(fit, key), colour))
        if with_test:
            test = (earlier.test if earlier else None) if waiting else table.test
            reason = why_undefined(fit, key) if test else "There are no usable test rows."
            row.append(_figure(key, test.get(key) if test else None, 5, reason, "faint" if waiting else colour))
        rows.append(row)
    return [[heading(""), heading("train"), heading("test")], *rows] if with_test else rows


def _figure(key: str, value: float | None, digits: int, reason: str, colour: str) -> Cell:
    if key.endswith("p_value") and value is not None and value < SMALLEST_P:
        return Cell(f"<{SMALLEST_P:g}", colour=colour, exact=value)
    if key in TERM_COLUMNS and value is not None and LARGEST_PLAIN <= abs(value) < math.inf:
        return Cell(f"{value:.{digits}g}", colour=colour, exact=value)
    if key.endswith("r2") and value is not None and ROUNDS_TO_ONE <= value < PERFECT:
        digits = 1 - math.floor(math.log10(1 - value))  # so that only a perfect fit reads 1
    return number(value, digits, reason, colour)
