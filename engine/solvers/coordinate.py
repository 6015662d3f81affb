"""Cyclic coordinate descent."""

from collections.abc import Iterator
from itertools import cycle

import numpy as np

from .solver import Setup, Solver
from .step import Step


def steps(setup: Setup) -> Iterator[Step]:
    """For squared loss each step lands on the lowest point of its line; for log-loss it safely stops short."""
    landscape, weights = setup.landscape, setup.start
    for index, curvature in cycle(enumerate(landscape.steepest_hessian.diagonal().tolist())):
        before, gradient, moving = weights, landscape.gradient(weights), np.zeros(len(weights))
        moving[index] = 1
        weights = landscape.shrink(before - moving * gradient / curvature, moving / curvature)
        yield Step(before, gradient, 1 / curvature, weights, direction=moving * gradient)


COORDINATE = Solver(
    "Coordinate descent", "Each step moves one coefficient towards its best value and holds the others still.", steps
)
