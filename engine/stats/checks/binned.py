"""Linearity of a logistic model's log-odds: binned residuals, and RESET as a score test."""

import math

from .check import Check
from .groups import Groups
from .linearity import judge_shape
from .plot import Band, Plot, level_line
from .subject import Subject

MEANING = (
    "Each point averages rows of like probability. If the log-odds have the right shape, "
    "the points show no pattern, and about 95% lie within the band."
)
# The score statistic per row. A 0 or 1 is mostly noise, so a smaller share matters than for a linear model.
DOUBTFUL_SHARE, FAILED_SHARE = 0.005, 0.03
MOST_BINS = 60


def check(subject: Subject) -> Check:
    bins = Groups.of(subject.table, min(math.isqrt(subject.count), MOST_BINS))
    band = Band(bins.probability, -bins.margin, bins.margin)
    lines = (level_line(bins.probability),)
    plot = Plot("fitted probability", "mean residual", bins.probability, bins.residual, lines=lines, band=band)
    return judge_shape(subject, MEANING, plot, (DOUBTFUL_SHARE, FAILED_SHARE))
