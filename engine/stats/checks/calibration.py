"""Calibration of a logistic model: observed shares against fitted probabilities, and the Hosmer-Lemeshow test."""

from dataclasses import replace

import numpy as np

from ...formatting import show
from ...model.losses import LOG
from ...problems import Remedy
from .check import Check, Evidence
from .groups import Groups
from .plot import Band, Line, Plot
from .remedies import raise_degree
from .subject import Subject

MEANING = "Of the rows given a probability of 70%, about 70% should be positive: the points then lie along the line."
GROUPS = 10
# The mean gap between observed share and probability, over the share of the rarer class.
DOUBTFUL_GAP, FAILED_GAP = 0.04, 0.1


def check(subject: Subject) -> Check:
    groups = Groups.of(subject.table, min(GROUPS, max(subject.count // 5, 1)))
    expected, observed = groups.probability, groups.probability + groups.residual
    band = Band(expected, np.maximum(expected - groups.margin, 0), np.minimum(expected + groups.margin, 1))
    ends = expected[[0, -1]]
    plot = Plot("fitted probability", "observed", expected, observed, lines=(Line(ends, ends),), band=band)
    gap = float(np.abs(groups.residual) @ groups.counts) / subject.count
    evidence = _hosmer_lemeshow(subject, groups, gap)
    figures = {"hosmer_lemeshow": evidence.record}
    found = Check("calibration", "Calibration", MEANING, plot, figures, evidence.text("Hosmer-Lemeshow"))
    if not evidence.exists and not subject.obstacle():
        return replace(found, verdict="The probabilities take too few different values to test.")
    found = subject.judged(
        found,
        evidence,
        evidence.status(DOUBTFUL_GAP, FAILED_GAP),
        fault=f"The probabilities miss the observed shares by {show(100 * gap, 2)} percentage points on average.",
        clear="The probabilities match the observed shares",
        slight="The probabilities miss the observed shares, but by too little to matter.",
    )
    if not found.is_alarm:
        return found
    advice, remedies = (
        "The model may rank rows well, but do not take its probabilities as given.",
        raise_degree(subject),
    )
    if subject.fit.alpha:
        advice += " A penalty pulls them towards the average."
        remedies = (Remedy("Weaken the penalty", replace(subject.spec, alpha=subject.fit.alpha / 10)), *remedies)
    return replace(found, advice=advice, remedies=remedies)


def _hosmer_lemeshow(subject: Subject, groups: Groups, gap: float) -> Evidence:
    from scipy import special  # slow to import, and not needed until p-values are

    if len(groups.counts) < 3 or not subject.has_residuals:
        return Evidence()
    variances = np.maximum(LOG.curvature(groups.probability), 1e-16)
    statistic, share = float(groups.counts @ (groups.residual**2 / variances)), subject.fit.moments.means[-1]
    return Evidence(statistic, float(special.chdtrc(len(variances) - 2, statistic)), gap / min(share, 1 - share))
