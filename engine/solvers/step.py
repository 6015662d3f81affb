"""What an iterative solver yields."""

from dataclasses import dataclass

from ..arrays import Floats, Ints


@dataclass(eq=False, slots=True)  # not frozen, which would cost a fifth of a one-row step
class Step:
    """One move of a solver, in the weights of its basis."""

    before: Floats
    gradient: Floats  # at `before`, as the solver saw it
    rate: float
    weights: Floats
    rows: Ints | None = None  # the rows that the step used; None for all
    direction: Floats | None = None  # what the rate multiplies, where that is not the gradient itself
