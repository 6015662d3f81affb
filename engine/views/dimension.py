"""How one column maps onto an axis, or onto colours."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ..arrays import Floats
from ..data.column import Column, Kind, sorted_levels
from ..limits import MAX_LEVELS
from ..model.rows import level_numbers
from .frame import round_to_pixel


@dataclass(frozen=True)
class Dimension:
    name: str
    kind: Kind = "number"
    levels: tuple[str, ...] = ()  # drawn at 0, 1, 2 and so on; a number column has them as logistic classes

    @classmethod
    def of(cls, column: Column) -> Self:
        few = len(column.levels) <= MAX_LEVELS
        return cls(column.name, column.kind, tuple(sorted_levels(column.levels)) if few else ())

    def positions(self, column: Column, stored: Floats) -> Floats:
        return level_numbers(self.levels, column, stored) if self.levels else stored

    def level_at(self, position: float) -> str:
        return self.levels[int(np.clip(round(position), 0, len(self.levels) - 1))]

    def value_at(self, position: float, pixel: float) -> float | str:
        """What a click at `position` means: a level, or a stored value."""
        if self.levels:
            return self.level_at(position)
        if self.kind == "date":
            step = next((step for step in (86400, 3600, 60) if pixel > step / 8), 1)
            return float(round(position / step) * step)
        return round_to_pixel(position, pixel)


def stored(column: Column, value: float | str) -> float:
    """What `column` holds for a level or a value; NaN for a level that it lacks."""
    if column.kind != "category":
        return float(value)
    return float(column.levels.index(value)) if value in column.levels else np.nan
