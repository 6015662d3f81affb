"""The fit under examination, with what several checks need of it worked out once."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...arrays import Floats, Ints
from ...fit import Fit
from ...formatting import counted
from ...model.basis import independent_terms, whitened
from ..row_table import row_table
from .check import Check, Evidence, Status
from .plot import Band, Line, Plot

# With fewer rows than this beyond the coefficients, or in the rarer class, a test is close to a coin toss.
FEWEST_SPARE_ROWS = 8
# Below this many, a pass rules out only gross faults.
FEW_SPARE_ROWS = 28
SAMPLED_POINTS = 1500
EXTREME_POINTS = 60
MOST_KEPT_POINTS = 500


@dataclass(frozen=True, eq=False)
class Span:
    """A design's independent terms. `root.T @ terms` are orthonormal over the training rows."""

    terms: Ints
    root: Floats


class Subject:
    def __init__(self, fit: Fit, keep: Ints) -> None:
        self.fit, self.spec, self.count = fit, fit.document.spec, fit.count
        self.table = row_table(fit)
        self._kept = self.positions(keep[:: len(keep) // MOST_KEPT_POINTS + 1])

    def positions(self, ids: Ints) -> Ints:
        """Where in the row table those of `ids` that were used lie."""
        found = np.minimum(np.searchsorted(self.table.ids, ids), self.count - 1)
        return np.compress(self.table.ids[found] == ids, found)

    @cached_property
    def span(self) -> Span | None:
        """Of the model's terms, with no penalty. None if there are more terms than rows."""
        return self._span(self.fit.design.intercept)

    @property
    def span_with_constant(self) -> Span | None:
        return self.span if self.fit.design.intercept else self._span(intercept=True)

    def _span(self, intercept: bool) -> Span | None:
        design, moments = replace(self.fit.design, intercept=intercept), self.fit.moments
        if self.count < design.width - design.first_term:
            return None
        basis = whitened(design, moments, *independent_terms(design, moments))
        return Span(basis.terms, basis.matrix / np.sqrt(self.count))

    @cached_property
    def has_residuals(self) -> bool:
        return bool(self.table.typical_residual) and self.fit.solution.outcome == "converged"

    @cached_property
    def residuals(self) -> Floats:
        """For plots: zero where they are only rounding."""
        return self.table.residual if self.table.typical_residual else np.zeros(self.count)

    @cached_property
    def spare_rows(self) -> float:
        if self.fit.design.is_logistic:
            positives = round(self.fit.moments.means[-1] * self.count)
            return min(positives, self.count - positives, self.count - self.table.parameters)
        return self.count - self.table.parameters

    @property
    def fitted_label(self) -> str:
        return f"fitted {self.fit.design.target.label}"

    def obstacle(self) -> str:
        """Why no residual can be judged, if so."""
        if self.fit.solution.outcome != "converged":
            return "The fit has no finite best coefficients, so its residuals say nothing."
        if not self.has_residuals:
            return "The fit passes through every point, so there are no errors to examine."
        if self.spare_rows < FEWEST_SPARE_ROWS:
            each = " of each class" if self.fit.design.is_logistic else " more rows than coefficients"
            return f"Too few rows: it takes {FEWEST_SPARE_ROWS}{each}."
        return ""

    def all_clear(self, finding: str) -> str:
        if self.spare_rows < FEW_SPARE_ROWS:
            return f"{finding}, though {counted(self.count, 'row')} would show only a gross fault."
        return f"{finding}."

    def judged(self, check: Check, evidence: Evidence, status: Status, fault: str, clear: str, slight: str) -> Check:
        """With the verdict for an alarm, for no sign of a fault, or for one that is real but too small to matter."""
        if obstacle := self.obstacle():
            return replace(check, verdict=obstacle)
        if not evidence.exists:
            return replace(check, verdict="The model has too many terms for this test on so few rows.")
        verdict = fault if status != "fine" else slight if evidence.is_significant else self.all_clear(clear)
        return replace(check, status=status, verdict=verdict)

    @property
    def penalty_caveat(self) -> str:
        return " A penalty leaves some of the trend in the residuals, which can cause this." if self.fit.alpha else ""

    def shown(self, *measures: Floats) -> Ints:
        """The positions of the rows to plot: all, or a sample with the extremes of each measure."""
        if self.count <= 2 * SAMPLED_POINTS:
            return np.arange(self.count)
        sample = np.random.default_rng(0).choice(self.count, SAMPLED_POINTS, replace=False)
        extremes = [_tail(sign * values, sample) for values in measures for sign in (1, -1)]
        return np.unique(np.concatenate([sample, self._kept, *extremes]))

    def scatter(
        self, x_label: str, y_label: str, at: Ints, x: Floats, y: Floats, *lines: Line, band: Band | None = None
    ) -> Plot:
        """`x` and `y` are of the rows at the positions `at`."""
        return Plot(x_label, y_label, x, y, self.table.ids[at], lines, band, is_sample=len(at) < self.count)


def _tail(values: Floats, sample: Ints) -> Ints:
    """The very largest values, and ever fewer of the next ones down to where the sample takes over.
    The largest alone would show as a false cluster, with a gap below it."""
    beyond = np.flatnonzero(values > np.sort(values[sample])[-5])
    beyond = beyond[np.argsort(-values[beyond])]
    if len(beyond) <= EXTREME_POINTS:
        return beyond
    return beyond.take(np.geomspace(1, len(beyond), EXTREME_POINTS).astype(np.int64) - 1)


def largest(values: Floats, count: int) -> Ints:
    """The positions of the `count` largest values, NaN aside. A sample sets a floor, so that few are sorted."""
    sample = values[:: max(1, len(values) // (50 * count))]
    sample = np.sort(sample[~np.isnan(sample)])
    floor = sample[-count] if len(sample) >= count else -np.inf
    candidates = np.concatenate([np.flatnonzero(values > floor), np.flatnonzero(values == floor)[:count]])
    return candidates[np.argsort(values[candidates])[-count:]]
