"""Every iterative solver, by the name that settings and the command line use."""

from . import adam, coordinate, gradient_descent, momentum, newton_method, stochastic
from .solver import Solver

SOLVERS: dict[str, Solver] = {
    "gd": gradient_descent.GRADIENT_DESCENT,
    "sgd": stochastic.SGD,
    "minibatch": stochastic.MINI_BATCH,
    "momentum": momentum.MOMENTUM,
    "adam": adam.ADAM,
    "newton": newton_method.NEWTON,
    "coordinate": coordinate.COORDINATE,
}
