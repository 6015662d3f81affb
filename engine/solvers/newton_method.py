"""The exact solver's Newton iteration, offered as a solver to watch."""

from collections.abc import Iterator
from itertools import pairwise

from .landscape import Landscape
from .newton import newton
from .solver import Setup, Solver
from .step import Step


def steps(setup: Setup) -> Iterator[Step]:
    for last, step in pairwise(newton(setup.landscape.loss, setup.landscape.penalty, setup.start)):
        yield Step(step.before, step.gradient, step.rate, step.weights, direction=-last.next_jump)


def why_not(landscape: Landscape) -> str | None:
    if landscape.has_lowest_point:
        return None
    return "Newton's method jumps to the lowest point, and these classes are separated, so there is none. Use ridge."


NEWTON = Solver(
    "Newton's method",
    "Each step uses the curvature too, and jumps to the bottom of the matching bowl: one step for squared loss.",
    steps,
    direction="jump",
    why_not=why_not,
)
