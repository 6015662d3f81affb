"""A check's plot as a few small arrays, which the window and the report both draw."""

from dataclasses import dataclass, field

import numpy as np

from ...arrays import Floats, Ints
from ...views.frame import Extent, Frame, inside, padded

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
    def extent(self) -> Extent:
        """A frame around all that is drawn."""
        xs, ys = [self.x, *(line.x for line in self.lines)], [self.y, *(line.y for line in self.lines)]
        if self.band:
            xs, ys = [*xs, self.band.x], [*ys, self.band.lower, self.band.upper]
        return (*_around(np.concatenate(xs)), *_around(np.concatenate(ys)))

    def positions(self, rows: Ints) -> Ints:
        """Which of the points are among the sorted ids `rows`."""
        if self.ids is None or not len(rows):
            return rows[:0]
        return np.flatnonzero(rows.take(np.searchsorted(rows, self.ids), mode="clip") == self.ids)

    def rows_inside(self, box: Extent) -> Ints:
        return np.empty(0, np.int64) if self.ids is None else np.sort(self.ids[inside(box, self.x, self.y)])

    def row_near(self, x: float, y: float, frame: Frame, pixels: float) -> Ints:
        """The nearest point's row, or no row if none is within `pixels`."""
        if self.ids is None:
            return np.empty(0, np.int64)
        distances = np.hypot((self.x - x) / frame.pixel_size[0], (self.y - y) / frame.pixel_size[1])
        nearest = np.argmin(distances, keepdims=True)
        row: Ints = self.ids[nearest[distances[nearest] <= pixels]]
        return row


def _around(values: Floats) -> tuple[float, float]:
    low, high = float(values.min(initial=np.inf)), float(values.max(initial=-np.inf))
    is_one_value = 0 <= high - low <= 1e-13 * abs(high)
    return padded(low, low if is_one_value else high, 0.07)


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
    heights = means if len(counts) < 5 else _local_lines(centres, means, counts)
    return (Line(low + centres * width, heights, is_guide=False),)


def _local_lines(centres: Floats, means: Floats, counts: Ints) -> Floats:
    """At each centre, the height of a line through the nearest bins, weighted by the tricube of distance."""
    offsets, each = centres - centres[:, None], np.arange(len(centres))
    order, span = np.argsort(np.abs(offsets)), SMOOTHER_SPAN if counts.sum() < 1000 else SMOOTHER_SPAN / 2
    nearest = np.maximum((np.cumsum(counts[order], axis=1) < span * counts.sum()).sum(axis=1), 4)
    reach = 1.1 * offsets[each, order[each, nearest]]
    weights = counts * np.maximum(1 - np.abs(offsets / reach[:, None]) ** 3, 0) ** 3
    weights /= weights.sum(axis=1, keepdims=True)
    middles = (weights * offsets).sum(axis=1)
    centred = offsets - middles[:, None]
    heights: Floats = weights @ means - middles * (weights * centred @ means) / (weights * centred**2).sum(axis=1)
    return heights
