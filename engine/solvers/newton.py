"""Newton's method: jump to the minimum of the local quadratic, and shorten the jump if the loss rose."""

from collections.abc import Iterator
from dataclasses import dataclass

from ..arrays import Floats
from ..model.objective import Expansion, MeanLoss
from ..model.penalties import Penalty
from .active_set import minimise_quadratic
from .step import Step


@dataclass(eq=False, kw_only=True)
class NewtonStep(Step):
    expansion: Expansion  # at `weights`
    next_jump: Floats  # the full step from `weights`: the best estimate of the distance left


def newton(loss: MeanLoss, penalty: Penalty, start: Floats) -> Iterator[NewtonStep]:
    """The first step stays at `start`, so that a caller already near the minimum need pay for no other."""

    def arrive(before: Floats, gradient: Floats, rate: float, weights: Floats, there: Expansion) -> NewtonStep:
        jump = minimise_quadratic(there.hessian, there.gradient, penalty, weights) - weights
        return NewtonStep(before, gradient, rate, weights, expansion=there, next_jump=jump)

    here = loss.expand(start)
    step = arrive(start, here.gradient, 0.0, start, here)
    while True:
        yield step
        here, rate = step.expansion, 1.0
        ceiling = (here.value + penalty.value(step.weights)) * (1 + 1e-13)
        while True:
            weights = step.weights + rate * step.next_jump
            there = loss.expand(weights)
            if there.value + penalty.value(weights) <= ceiling:
                break
            rate = rate / 2 if rate > 1e-9 else 0.0
        step = arrive(step.weights, here.gradient + penalty.l2 * step.weights, rate, weights, there)
