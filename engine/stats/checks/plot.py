"""A check's plot as a few small arrays, which the window and the report both draw."""

from dataclasses import dataclass, field

import numpy as np

from ...arrays import Floats, Ints

SMOOTHER_BINS = 120
SMOOTHER_SPAN = 0.6


@dataclass(frozen=True, eq=False)
class Line:
    x: Floats
    y: Floats
    is_guide: bool = True  # what a sound fit would show, or a limit; otherwise the trend of the points


@dataclass(frozen=True, eq=False)
class Band:
    """Where about 95% of a sound fit's points lie."""

    x: Floats
    lower: Floats
    upper: Floats


@dataclass(frozen=True, eq=False)
class HeatMap:
    names: tuple[str, ...]
    values: Floats  # square, from -1 to 1


@dataclass(frozen=True, eq=False)
class Plot:
    """Every number is finite. With no points and no heat map there is nothing to draw."""

    x_label: str = ""
    y_label: str = ""
    x: Floats = field(default_factory=lambda: np.empty(0))
    y: Floats = field(default_factory=lambda: np.empty(0))
    ids: Ints | None = None  # each point's row; None if the points are averages of many rows
    lines: tuple[Line, ...] = ()
    band: Band | None = None
    heat: HeatMap | None = None
    is_sample: bool = False  # whether rows were left out, to keep the plot small

    @property
    def extent(self) -> tuple[float, float, float, float]:
        """Left, right, bottom and top of a frame around all that is drawn."""
        xs, ys = [self.x, *(line.x for line in self.lines)], [self.y, *(line.y for line in self.lines)]
        if self.band:
            xs, ys = [*xs, self.band.x], [*ys, self.band.lower, self.band.upper]
        return (*_padded(np.concatenate(xs)), *_padded(np.concatenate(ys)))


def _padded(values: Floats) -> tuple[float, float]:
    low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 0.0)
    margin = max(0.06 * (high - low), 1e-13 * abs(high)) if high > low else 0.1 * abs(high) or 1.0
    return low - margin, high + margin


def level_line(x: Floats, height: float = 0.0) -> Line:
    return Line(np.array([x.min(), x.max()]), np.full(2, height))


def smoother(x: Floats, y: Floats) -> tuple[Line, ...]:
    """Loess through the means of narrow bins, so that every row counts at little cost. Empty if x barely varies."""
    low, width = x.min(), np.ptp(x)
    if len(x) < 8 or width <= 1e-13 * abs(low):
        return ()
    along = (x - low) / width
    bins = (along * SMOOTHER_BINS).astype(np.int64)
    counts = np.bincount(bins)
    centres, means = (np.bincount(bins, values)[counts > 0] / counts[counts > 0] for values in (along, y))
    counts = counts[counts > 0]
    heights = means if len(counts) < 5 else np.array([_local_line(centres - at, means, counts) for at in centres])
    return (Line(low + centres * width, heights, is_guide=False),)


def _local_line(offsets: Floats, means: Floats, counts: Ints) -> float:
    order = np.argsort(np.abs(offsets))
    span = SMOOTHER_SPAN if counts.sum() < 1000 else SMOOTHER_SPAN / 2
    nearest = max(int(np.searchsorted(np.cumsum(counts[order]), span * counts.sum())), 4)
    weights = counts * np.maximum(1 - np.abs(offsets / (1.1 * offsets[order[nearest]])) ** 3, 0) ** 3
    weights = weights / weights.sum()
    centred = offsets - weights @ offsets
    return float(weights @ means - (weights @ offsets) * (weights * centred @ means) / (weights @ centred**2))
