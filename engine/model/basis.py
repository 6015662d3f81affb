"""The coordinates in which a solver moves."""

import math
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from .design import Design
from .moments import Moments, column_norms, triangle
from .raw import raw_to_working, shifted_powers

# A column that earlier ones explain this closely is examined; R's lm drops it outright.
SUSPECT = 1e-7
# Rounding in a column: from our arithmetic, and from a file written with 15 digits.
ARITHMETIC_NOISE = 1e-13
INPUT_NOISE = 5e-15


@dataclass(frozen=True, eq=False)
class Basis:
    """`matrix @ weights` gives working coefficients. Weight i stands for the design's term `terms[i]`."""

    matrix: Floats
    terms: Ints


def standardised(design: Design, moments: Moments) -> Basis:
    """Columns of deviation 1, with powers taken about the mean: where penalties apply. Constant columns are
    left out. Without an intercept nothing is centred, since that would bring one in."""
    matrix = np.eye(design.width)
    if design.intercept and any(feature.degree > 1 for feature in design.features):
        means = np.array([moments.means[place.start] for place in design.places])
        matrix = shifted_powers(design, -means, np.ones(len(means)))
    columns = moments.factor[:, :-1] @ matrix
    spreads, sizes = column_norms(columns[1:]), column_norms(columns)
    varies = spreads > ARITHMETIC_NOISE * sizes
    if design.intercept:
        matrix[0, 1:] -= columns[0, 1:] / columns[0, 0]
    kept = varies.copy() if design.intercept else sizes > 0
    kept[0] = design.intercept
    terms = np.flatnonzero(kept)
    return Basis(matrix[:, terms] * math.sqrt(moments.count) / np.where(varies, spreads, sizes)[terms], terms)


def independent_terms(design: Design, moments: Moments) -> tuple[Ints, Floats]:
    """The terms that no earlier terms explain, and the triangular factor of those and the target."""
    terms = np.arange(design.first_term, design.width)
    terms = terms[moments.factor[:, terms].any(axis=0)]
    factor = moments.factor
    if len(terms) < design.width:
        factor = triangle(factor[:, np.append(terms, design.width)])
    position = 0
    while True:
        sizes = column_norms(factor[:, position:-1])
        suspects = np.flatnonzero(np.abs(factor.diagonal()[position:-1]) <= SUSPECT * sizes)
        if not len(suspects):
            return terms, factor
        position += int(suspects[0])
        if _is_rounding(factor[: position + 1, : position + 1], _noise(design, moments)[terms[: position + 1]]):
            terms, factor = np.delete(terms, position), triangle(np.delete(factor, position, axis=1))
        else:
            position += 1


def _noise(design: Design, moments: Moments) -> Floats:
    """How large an error each working column may carry."""
    sizes = column_norms(moments.factor[:, :-1])
    noise = ARITHMETIC_NOISE * sizes
    for feature, place in design.placed_features():
        if not feature.is_dummies:
            lower_powers = np.append(sizes[0], sizes[place][:-1]) * np.arange(1, feature.degree + 1)
            noise[place] += INPUT_NOISE * abs(feature.anchor / feature.scale) * lower_powers
    return noise


def _is_rounding(factor: Floats, noise: Floats) -> bool:
    """Whether errors of size `noise` could account for all that sets the last column apart from the others."""
    weights = np.linalg.solve(factor[:-1, :-1], factor[:-1, -1])
    return bool(abs(factor[-1, -1]) <= np.linalg.norm(np.append(weights, 1) * noise))


def whitened(design: Design, moments: Moments, terms: Ints, factor: Floats) -> Basis:
    """Uncorrelated columns of mean square 1, from what `independent_terms` gives."""
    matrix = np.zeros((design.width, len(terms)))
    matrix[terms] = np.linalg.inv(factor[:-1, :-1]) * math.sqrt(moments.count)
    return Basis(matrix, terms)


def unscaled(design: Design, terms: Ints) -> Basis:
    """The raw powers themselves."""
    return Basis(raw_to_working(design)[:, terms], terms)
