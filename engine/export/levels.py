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


def has_truth_levels(feature: Feature) -> bool:
    """Spreadsheets, pandas and databases each respell true and false, so these match in any case."""
    return sorted(level.upper() for level in feature.levels) in (["FALSE", "TRUE"], ["FALSE"], ["TRUE"])


def own_spelling(feature: Feature, text: str) -> str:
    """The level that a cell's text stands for, or else that text."""
    if has_truth_levels(feature):
        meant = {"1": "TRUE", "0": "FALSE"}.get(text, text.upper())
        return next((level for level in feature.levels if level.upper() == meant), text)
    return as_number_level(text) or text
