"""Batch gradient descent."""

from collections.abc import Iterator

from .landscape import Landscape
from .settings import SolverSettings
from .solver import Rates, Setup, Solver, round_rate
from .step import Step

# The share of the way that one step covers on a round bowl. All of it is possible, but leaves nothing to watch.
PACE = 0.2


def steps(setup: Setup) -> Iterator[Step]:
    landscape, weights, rate = setup.landscape, setup.start, setup.rate
    while True:
        before, gradient = weights, landscape.gradient(weights)
        weights = landscape.shrink(before - rate * gradient, rate)
        yield Step(before, gradient, rate, weights)


def rates(landscape: Landscape, settings: SolverSettings) -> Rates:
    least, greatest = landscape.curvatures
    return Rates(round_rate(min(PACE / least, 1 / landscape.steepest_curvature)), 2 / greatest)


GRADIENT_DESCENT = Solver(
    "Gradient descent", "Each step goes straight downhill, by the gradient over all rows times the rate.", steps, rates
)
