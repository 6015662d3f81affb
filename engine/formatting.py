"""Numbers as people read them."""

import math
from collections.abc import Iterable

from .data.column import Column, Kind, date_text

UNDEFINED = "–"


def show(value: float | None, digits: int = 5) -> str:
    """`digits` significant digits, but never a cut whole part, a small number shown as 0, or `nan`."""
    if value is None or not math.isfinite(value):
        return UNDEFINED
    if 10**digits - 0.5 <= abs(value) < 1e12:
        return f"{value:.0f}"
    return f"{value + 0.0:.{digits}g}"


def show_value(kind: Kind, value: float, digits: int = 5) -> str:
    """A number, or a date to the second."""
    return date_text(round(value)) if kind == "date" and math.isfinite(value) else show(value, digits)


def show_cell(column: Column, value: float, digits: int = 5) -> str:
    is_text = column.kind == "category" or math.isnan(value)
    return column.text(value) if is_text else show_value(column.kind, value, digits)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def tick_labels(values: Iterable[float], spacing: float) -> list[str]:
    """With just the digits that tell ticks `spacing` apart."""
    ticks = [0.0 if abs(value) < spacing * 1e-6 else value for value in values]
    largest = max(map(abs, ticks), default=0.0)
    digits = math.ceil(math.log10(largest / spacing)) + 2 if largest else 1
    return [show(tick, min(max(digits, 1), 17)) for tick in ticks]


def log_ticks(low: float, high: float, room: float) -> list[float]:
    """Round values between two logarithms, as logarithms, and about `room` of them at most."""
    decades = range(math.floor(max(low, -300)), math.ceil(min(high, 300)) + 1)
    steps = (1, 2, 5) if 3 * (high - low) <= room else (1,)
    ticks = [decade + math.log10(step) for decade in decades for step in steps]
    ticks = [tick for tick in ticks if low <= tick <= high]
    return ticks[:: max(1, math.ceil(len(ticks) / max(room, 1)))]
