"""One step written out with its real numbers."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..formatting import show
from .run import Point
from .solver import Solver

ROWS_NAMED = 4


@dataclass(frozen=True)
class Update:
    title: str  # the weight that moved
    sum: str


def signed(value: float, digits: int = 4) -> str:
    text = show(value, digits)
    return f"−{text[1:]}" if text.startswith("-") else text


def bracketed(value: float, digits: int = 4) -> str:
    """For after an operator."""
    return f"({signed(value, digits)})" if value < 0 else signed(value, digits)


def rule(solver: Solver, point: Point) -> str:
    text = f"old − rate × {solver.direction} = new"
    if point.step is None or (rows := point.step.rows) is None:
        return text
    named = ", ".join(f"{row + 1:,}" for row in sorted(rows.tolist())) if len(rows) <= ROWS_NAMED else ""
    used = f"row{'s' * (len(rows) > 1)} {named}" if named else f"{len(rows):,} rows"
    return f"From {used} only:\n{text}"


@np.errstate(all="ignore")  # a diverged step shows dashes
def updates(point: Point, indexes: Sequence[int]) -> list[Update]:
    """For the weights `indexes`, or for the one that moved if it was not among them."""
    if (step := point.step) is None:
        return []
    coordinates, found = point.coordinates, []
    direction = step.gradient if step.direction is None else step.direction
    moved = np.flatnonzero(direction).tolist()
    for index in moved if len(moved) == 1 and moved[0] not in indexes else sorted(indexes):
        name, unit, offset = coordinates.names[index], coordinates.units[index], coordinates.offsets[index]
        before, after = step.before[index], step.weights[index]
        plain = before - step.rate * direction[index]
        text = f"{signed(before + offset)} − {show(step.rate, 4)} × {bracketed(direction[index])}"
        text += f" = {signed(plain + offset)}"
        if abs(plain - after) > 1e-9 * (abs(before) + abs(after)):
            text += f"\nlasso shrinks it to {signed(after)}"
        title = name
        if abs(unit - 1) > 1e-9:
            title = f"{name} × {show(1 / unit, 4)} (scaled)"
            text += f"\nso {name if name == 'slope' else 'unscaled it'} is {signed(after * unit, 5)}"
        if direction[index] and direction[index] != step.gradient[index]:
            title += f", gradient {signed(step.gradient[index])}"
        found.append(Update(title, text))
    return found
