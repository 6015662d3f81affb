"""Numbers as people read them."""

import math

UNDEFINED = "–"


def show(value: float | None, digits: int = 5) -> str:
    """`digits` significant digits, but never a cut whole part, a small number shown as 0, or `nan`."""
    if value is None or not math.isfinite(value):
        return UNDEFINED
    if 10**digits - 0.5 <= abs(value) < 1e12:
        return f"{value:.0f}"
    return f"{value + 0.0:.{digits}g}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
