"""The loss of one row as a function of its score, the sum of its terms times their coefficients."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats


@dataclass(frozen=True)
class Loss:
    """The derivative of either loss is `mean(score) - target`, and its second derivative `curvature(mean)`."""

    value: Callable[[Floats, Floats], Floats]  # of score and target
    mean: Callable[[Floats], Floats]
    curvature: Callable[[Floats], Floats]
    largest_curvature: float


def sigmoid(score: Floats) -> Floats:
    with np.errstate(over="ignore"):
        probability: Floats = 1 / (1 + np.exp(-score))
    return probability


def _log_loss(score: Floats, target: Floats) -> Floats:
    losses: Floats = np.maximum(score, 0) - score * target + np.log1p(np.exp(-np.abs(score)))
    return losses


SQUARED = Loss(lambda score, target: (score - target) ** 2 / 2, lambda score: score, np.ones_like, 1.0)
LOG = Loss(_log_loss, sigmoid, lambda mean: mean * (1 - mean), 0.25)
