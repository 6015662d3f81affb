"""Numbers as people read them."""

import math
from collections.abc import Iterable

from .data.column import Column

UNDEFINED = "–"


def show(value: float | None, digits: int = 5) -> str:
    """`digits` significant digits, but never a cut whole part, a small number shown as 0, or `nan`."""
    if value is None or not math.isfinite(value):
        return UNDEFINED
    if 10**digits - 0.5 <= abs(value) < 1e12:
        return f"{value:.0f}"
    return f"{value + 0.0:.{digits}g}"


def show_cell(column: Column, value: float, digits: int = 5) -> str:
    if column.kind == "number" and not math.isnan(value):
        return show(value, digits)
    return column.text(round(value) if math.isfinite(value) else value)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def tick_labels(values: Iterable[float], spacing: float) -> list[str]:
    """With just the digits that tell ticks `spacing` apart."""
    ticks = [0.0 if abs(value) < spacing * 1e-6 else value for value in values]
    largest = max(map(abs, ticks), default=0.0)
    digits = math.ceil(math.log10(largest / spacing)) + 2 if largest else 1
    return [show(tick, min(max(digits, 1), 17)) for tick in ticks]
