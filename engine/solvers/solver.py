"""What an iterative solver must offer to be listed in the catalogue."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from ..arrays import Floats
from .landscape import Landscape
from .settings import SolverSettings
from .step import Step


@dataclass(frozen=True)
class Rates:
    automatic: float
    limit: float | None = None  # the largest stable rate, if there is one


@dataclass(frozen=True, eq=False)
class Setup:
    landscape: Landscape
    settings: SolverSettings
    start: Floats
    rate: float
    seed: tuple[int, int]


@dataclass(frozen=True)
class Solver:
    title: str
    summary: str  # how it moves, for someone who is learning
    steps: Callable[[Setup], Iterator[Step]]  # never ends: the Run decides when to stop
    rates: Callable[[Landscape, SolverSettings], Rates] | None = None  # None: it takes no learning rate
    direction: str = "gradient"  # the name of what the rate multiplies
    batch_size: Callable[[Landscape, SolverSettings], int] | None = None  # None: every step uses all rows
    why_not: Callable[[Landscape], str | None] = lambda landscape: None


def round_rate(rate: float) -> float:
    """Down to one significant digit, so that a step can be checked by hand."""
    exponent = math.floor(math.log10(rate) + 1e-6)
    return float(f"{math.floor(rate / 10.0**exponent + 1e-5)}e{exponent}")
