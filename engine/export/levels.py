"""How a cell finds its level."""

import math

from ..data.column import exact_text
from ..model.design import Feature


def as_number_level(text: str) -> str | None:
    """The level that a column of numbers would have made of `text`, or None if it is no number."""
    try:
        number = float(text)
    except ValueError:
        return None
    return exact_text(number) if math.isfinite(number) else None


def has_number_levels(feature: Feature) -> bool:
    """Such levels match by value, so that 2.0 finds the level 2. All others match as written."""
    return bool(feature.levels) and all(as_number_level(level) == level for level in feature.levels)
