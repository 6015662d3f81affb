"""What a column holds, in a few figures."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ..arrays import Ints
from ..files.cells import quoted
from ..formatting import counted, show
from .column import Kind, date_text, sorted_levels
from .dataset import DELETED, Dataset

_LISTED_LEVELS = 5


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


def in_words(summary: ColumnSummary) -> str:
    if summary.levels:
        more = ", …" if len(summary.levels) > _LISTED_LEVELS else ""
        return (
            f"{counted(len(summary.levels), 'level')}: {', '.join(map(quoted, summary.levels[:_LISTED_LEVELS]))}{more}"
        )
    if summary.min is None or summary.max is None:
        return "no values"
    if summary.kind == "date":
        return f"{date_text(summary.min)} to {date_text(summary.max)}"
    return f"mean {show(summary.mean)}, sd {show(summary.sd)}, {show(summary.min)} to {show(summary.max)}"
