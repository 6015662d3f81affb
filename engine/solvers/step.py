"""What an iterative solver yields."""

from dataclasses import dataclass

from ..arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Step:
    """One move of a solver, in the weights of its basis."""

    before: Floats
    gradient: Floats  # at `before`, as the solver saw it
    rate: float
    weights: Floats
    rows: Ints | None = None  # the rows that the step used; None for all
    direction: Floats | None = None  # what the rate multiplies, where that is not the gradient itself
