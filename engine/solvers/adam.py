"""Adam over all rows, in its AMSGrad form: plain Adam's steps grow again near the minimum, and it never settles."""

from collections.abc import Iterator
from itertools import count

import numpy as np

from .landscape import Landscape
from .settings import SolverSettings
from .solver import Rates, Setup, Solver, round_rate
from .step import Step

MEAN_KEPT, SQUARE_KEPT = 0.9, 0.999


def steps(setup: Setup) -> Iterator[Step]:
    landscape, weights, rate = setup.landscape, setup.start, setup.rate
    mean = square = largest = np.zeros(len(weights))
    floor = 1e-8 * landscape.unit * np.sqrt(landscape.squares.hessian.diagonal())  # epsilon, in the gradient's units
    for number in count(1):
        before, gradient = weights, landscape.gradient(weights)
        mean = MEAN_KEPT * mean + (1 - MEAN_KEPT) * gradient
        square = SQUARE_KEPT * square + (1 - SQUARE_KEPT) * gradient**2
        largest = np.maximum(largest, square)
        size = np.sqrt(largest / (1 - SQUARE_KEPT**number)) + floor
        direction = mean / (1 - MEAN_KEPT**number) / size
        weights = landscape.shrink(before - rate * direction, rate / size)
        yield Step(before, gradient, rate, weights, direction=direction)


def rates(landscape: Landscape, settings: SolverSettings) -> Rates:
    """Adam's rate is a distance, so it has the units of the weights."""
    return Rates(round_rate(0.2 * landscape.unit / float(landscape.to_standard.diagonal().max())))


ADAM = Solver(
    "Adam",
    "Each coefficient moves by its recent mean gradient over that gradient's usual size, so all move at a like pace.",
    steps,
    rates,
    direction="mean ÷ size",
)
