"""What a column holds, in a few figures."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ..arrays import Ints
from .column import Kind, sorted_levels
from .dataset import DELETED, Dataset


@dataclass(frozen=True)
class ColumnSummary:
    """Figures are None where undefined. Those of dates are in stored seconds."""

    name: str
    kind: Kind
    count: int  # of cells with a value
    blanks: int
    mean: float | None = None
    sd: float | None = None  # divides by n - 1
    min: float | None = None
    max: float | None = None
    levels: tuple[str, ...] = ()  # those in use, sorted


def summarise_column(data: Dataset, name: str) -> ColumnSummary:
    column = data[name]
    live = data.flags.to_array() < DELETED
    values = column.values.to_array()
    values = values[live & ~np.isnan(values)]
    counts = (name, column.kind, len(values), int(np.count_nonzero(live)) - len(values))
    if not len(values):
        return ColumnSummary(*counts)
    if column.kind == "category":
        used = np.flatnonzero(np.bincount(values.astype(np.int64))).tolist()
        return ColumnSummary(*counts, levels=tuple(sorted_levels(column.levels[code] for code in used)))
    low, high = float(values.min()), float(values.max())
    # Dividing by a power of two is exact, and keeps the squares from overflowing.
    scale = math.ldexp(0.5, math.frexp(max(-low, high))[1])
    values /= scale
    mean = min(max(float(values.mean()) * scale, low), high)
    sd = 0.0 if low == high else float(values.std(ddof=1)) * scale
    return ColumnSummary(*counts, mean, sd if len(values) > 1 and math.isfinite(sd) else None, low, high)


def blank_rows(data: Dataset, names: Iterable[str]) -> Ints:
    """The ids of the live rows with a blank in any of the named columns."""
    blank = np.zeros(data.size, bool)
    for name in names:
        blank |= np.isnan(data[name].values.to_array())
    return np.flatnonzero(blank & (data.flags.to_array() < DELETED))
