"""Gradient descent with Polyak's heavy ball."""

import math
from collections.abc import Iterator

import numpy as np

from . import gradient_descent
from .landscape import Landscape
from .settings import SolverSettings
from .solver import Rates, Setup, Solver, round_rate
from .step import Step


def kept_share(landscape: Landscape) -> float:
    """How much of its velocity the ball keeps: more in a narrower valley, where it has further to roll."""
    ideal = (1 - math.sqrt(landscape.curvatures[0] / landscape.steepest_curvature / 2)) ** 2
    return min(max(round(ideal, 3), 0.7), 0.999)


def steps(setup: Setup) -> Iterator[Step]:
    landscape, weights, rate = setup.landscape, setup.start, setup.rate
    kept, velocity = kept_share(landscape), np.zeros(len(weights))
    while True:
        before, gradient = weights, landscape.gradient(weights)
        velocity = kept * velocity + gradient
        weights = landscape.shrink(before - rate * velocity, rate)
        yield Step(before, gradient, rate, weights, direction=velocity)
        if landscape.has_l1:
            velocity = (before - weights) / rate  # the move as it was made, shrinking included


def rates(landscape: Landscape, settings: SolverSettings) -> Rates:
    plain = gradient_descent.rates(landscape, settings).automatic
    return Rates(round_rate(plain / 2), 2 * (1 + kept_share(landscape)) / landscape.curvatures[1])


MOMENTUM = Solver(
    "Momentum",
    "Like a rolling ball: the velocity is the gradient plus most of the last velocity, so it overshoots and returns.",
    steps,
    rates,
    direction="velocity",
)
