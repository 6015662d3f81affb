"""Linearity: residuals against fitted values, and RESET."""

from dataclasses import replace

from ...formatting import show
from .check import Check, Evidence
from .plot import Plot, level_line, smoother
from .remedies import log_predictor, log_target, raise_degree
from .reset import reset
from .subject import Subject

MEANING = "If the model has the right shape, the residuals scatter evenly about zero, with a flat trend."
# The share of the squared residuals that a curve would remove.
DOUBTFUL_SHARE, FAILED_SHARE = 0.01, 0.1


def check(subject: Subject) -> Check:
    fitted, residuals = subject.table.fitted, subject.residuals
    at = subject.shown(fitted, residuals)
    lines = (level_line(fitted[at]), *smoother(fitted, residuals))
    plot = subject.scatter(subject.fitted_label, "residual", at, fitted[at], residuals[at], *lines)
    return judge_shape(subject, MEANING, plot, (DOUBTFUL_SHARE, FAILED_SHARE))


def judge_shape(subject: Subject, meaning: str, plot: Plot, shares: tuple[float, float]) -> Check:
    tested, is_logistic = reset(subject), subject.fit.design.is_logistic
    evidence = tested or Evidence()
    statistic = evidence.text("RESET χ²" if is_logistic else "RESET F")
    found = Check("linearity", "Linearity", meaning, plot, {"reset": evidence.record}, statistic)
    if tested is None and not subject.obstacle():
        if all(feature.is_dummies for feature in subject.fit.design.features):
            return replace(found, status="fine", verdict="Each level has its own mean, so no shape is assumed.")
        return replace(found, verdict="The fitted values take too few different values to show a curve.")
    share = f"{show(100 * evidence.size, 2)}%"
    fault = f"The residuals follow a curve that the model misses, worth {share} of the squared error."
    found = subject.judged(
        found,
        evidence,
        evidence.status(*shares),
        fault="The log-odds follow a curve that the model misses." if is_logistic else fault,
        clear="No curve is left in the residuals",
        slight="A curve can be detected, but it is too slight to matter.",
    )
    if not found.is_alarm:
        return found
    advice = "Predictions are too high in some ranges and too low in others. Try a higher degree or a log."
    return replace(found, advice=advice, remedies=raise_degree(subject) + log_predictor(subject) + log_target(subject))
