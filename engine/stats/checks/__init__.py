"""Whether a fit can be trusted: one file a check. docs/checks.md gives the methods and thresholds."""

import numpy as np

from ...arrays import Ints
from ...fit import Fit
from ...progress import checkpoint
from . import binned, calibration, collinearity, independence, influence, linearity, normality, variance
from .check import STATUS_WORDS, Check, Status
from .plot import Band, HeatMap, Line, Plot
from .subject import Subject

__all__ = ["STATUS_WORDS", "Band", "Check", "HeatMap", "Line", "Plot", "Status", "checks_record", "run_checks"]

LINEAR = (linearity, independence, variance, normality, collinearity, influence)
LOGISTIC = (binned, calibration, collinearity, influence)


def run_checks(fit: Fit, keep: Ints | None = None) -> tuple[Check, ...]:
    """Of the training rows. Plots of large data show a sample, which will include the row ids `keep`."""
    subject, checks = Subject(fit, np.empty(0, np.int64) if keep is None else keep), []
    for module in LOGISTIC if fit.design.is_logistic else LINEAR:
        checkpoint()
        checks.append(module.check(subject))
    return tuple(checks)


def checks_record(checks: tuple[Check, ...]) -> dict[str, object]:
    """The "checks" object of the JSON output. A test that does not apply to the model has null figures."""
    tests = ("durbin_watson", "breusch_pagan", "reset", "shapiro_wilk", "jarque_bera")
    record: dict[str, object] = {test: {"statistic": None, "p_value": None} for test in tests}
    for check in checks:
        record |= check.figures
    record["verdicts"] = {
        check.key: {"status": check.status, "verdict": check.verdict, "advice": check.advice or None}
        for check in checks
    }
    return record
