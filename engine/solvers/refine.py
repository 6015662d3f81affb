"""Polishes least-squares coefficients in double-double arithmetic, to the limit of the float64 input.

A double-double is a pair of arrays, high and low, whose exact sum is the value.
"""

import numpy as np

from ..arrays import Floats
from ..model.rows import Rows

Pair = tuple[Floats, Floats]


def refine(rows: Rows, root: Floats, coefficients: Floats) -> tuple[Pair, float]:
    """The better coefficients and their residual sum of squares. `root @ root.T` inverts the cross-products."""
    high, low = _exact_values(rows)
    halves = _halves(high)
    weights, weights_low = np.append(-coefficients, 1.0), np.zeros(len(high))
    for _ in range(4):
        products, errors = _product(high, halves, weights[:, None])
        residuals, residuals_low = _sum(products, errors + low * weights[:, None] + high * weights_low[:, None], 0)
        products, errors = _product(high, halves, residuals)
        gradient = _sum(products, errors + low * residuals + high * residuals_low, 1)[0][:-1]
        step = root @ (gradient @ root)
        weights[:-1], weights_low[:-1] = _two_sum(weights[:-1], weights_low[:-1] - step)
        moved = step @ high[:-1]
        if moved @ moved <= 1e-26 * (high[-1] @ high[-1]):
            break
    residuals = residuals - moved + residuals_low
    return (-weights[:-1], -weights_low[:-1]), float(residuals @ residuals)


def _exact_values(rows: Rows) -> Pair:
    """The block again, without the rounding in its differences and powers."""
    design, block = rows.design, rows.block(rows.chunk_indexes)
    high = block.values
    low = np.zeros_like(high)
    starts = [*(place.start for place in design.places), design.width]
    for number, (feature, start) in enumerate(zip(design.columns, starts, strict=True)):
        if feature.is_dummies:
            continue
        numbers = rows.numbers(number, block.select(rows.columns[number].values))
        low[start] = _two_sum(numbers, np.array(-feature.anchor))[1] / feature.scale
        for term in range(start + 1, start + feature.degree):
            product, error = _product(high[term - 1], _halves(high[term - 1]), high[start])
            high[term], low[term] = _two_sum(product, error + low[term - 1] * high[start] + high[term - 1] * low[start])
    return high, low


def _two_sum(a: Floats, b: Floats) -> Pair:
    """Knuth's sum with its rounding error."""
    total = a + b
    from_b = total - a
    return total, (a - (total - from_b)) + (b - from_b)


def _halves(a: Floats) -> Pair:
    """Two parts of 26 bits, whose products are exact."""
    spread = a * (2.0**27 + 1)
    upper = spread - (spread - a)
    return upper, a - upper


def _product(a: Floats, a_halves: Pair, b: Floats) -> Pair:
    """Dekker's product with its rounding error."""
    (a_upper, a_lower), (b_upper, b_lower), product = a_halves, _halves(b), a * b
    return product, (a_upper * b_upper - product) + a_upper * b_lower + a_lower * b_upper + a_lower * b_lower


def _sum(high: Floats, low: Floats, axis: int) -> Pair:
    """Rounds the addends to a grid so coarse that they add exactly, then adds what was cut off."""
    ceiling = np.ldexp(4.0, np.frexp(np.abs(high).sum(axis, keepdims=True))[1])
    coarse = (high + ceiling) - ceiling
    return _two_sum(coarse.sum(axis), ((high - coarse) + low).sum(axis))
