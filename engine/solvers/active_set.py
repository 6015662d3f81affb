"""The exact minimum of a quadratic plus a penalty, found by guessing which weights are zero."""

import numpy as np

from ..arrays import Floats
from ..model.penalties import Penalty

# Keeps a singular system solvable; the long step that results stops where a weight reaches zero.
JITTER = 1e-14


def minimise_quadratic(hessian: Floats, gradient: Floats, penalty: Penalty, start: Floats) -> Floats:
    """`hessian` and `gradient` are the unpenalised loss's at `start`, which should be near the answer."""
    curvature = hessian.copy()
    curvature.ravel()[:: len(start) + 1] += penalty.l2 + JITTER * hessian.diagonal() + 1e-300
    weights, slope, l1 = start.copy(), gradient + penalty.l2 * start, penalty.l1
    free = l1 == 0
    if free.all():
        return weights - np.linalg.solve(curvature, slope)
    signs, may_enter, settled = np.sign(weights), True, False
    for _ in range(100 + 20 * len(weights)):
        if may_enter:
            entering = (weights == 0) & ~free & (np.abs(slope) > l1 * (1 + 1e-9))
            if settled and not entering.any():
                break
            signs = np.sign(np.where(entering, -slope, weights))
        active = (free | (signs != 0)).nonzero()[0]
        rows = curvature.take(active, axis=0)
        step = -np.linalg.solve(rows.take(active, axis=1), (slope + l1 * signs)[active])
        crossing = ((weights[active] + step) * signs[active] < 0) & ~free[active]
        may_enter = settled = not crossing.any()
        stopped = active[:0]
        if not settled:
            reach = -weights[active[crossing]] / step[crossing]
            step *= reach.min()
            stopped = active[crossing][reach == reach.min()]
        weights[active] += step
        weights[stopped] = signs[stopped] = 0
        slope += step @ rows
    return weights
