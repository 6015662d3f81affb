"""Converts between working terms and the raw powers, in the data's units, that users read."""

from fractions import Fraction
from math import comb

import numpy as np

from ..arrays import Floats
from .design import Design


def shifted_powers(design: Design, shifts: Floats, scales: Floats) -> Floats:
    """Column j expands `(scale * t + shift) ** power`, for term j's feature and power, in the powers of t.
    Dummies stay as they are."""
    matrix = np.eye(design.width)
    with np.errstate(over="ignore", invalid="ignore"):
        for (feature, place), shift, scale in zip(design.placed_features(), shifts, scales, strict=True):
            for power in range(1, 0 if feature.is_dummies else feature.degree + 1):
                term = place.start + power - 1
                matrix[0, term] = shift**power
                for lower in range(1, power + 1):
                    matrix[place.start + lower - 1, term] = comb(power, lower) * scale**lower * shift ** (power - lower)
    return matrix


def _anchors_and_scales(design: Design) -> Floats:
    return np.array([(feature.anchor, feature.scale) for feature in design.features]).T


def working_to_raw(design: Design) -> Floats:
    """Takes working coefficients to raw ones, but for the target's anchor."""
    anchors, scales = _anchors_and_scales(design)
    return shifted_powers(design, -anchors / scales, 1 / scales)


def raw_to_working(design: Design) -> Floats:
    return shifted_powers(design, *_anchors_and_scales(design))


def has_raw_form(design: Design, coefficients: Floats) -> bool:
    """Whether the raw coefficients lie within the range of a float."""
    if all(feature.degree == 1 and feature.scale == 1 for feature in design.features):
        return True
    with np.errstate(over="ignore", invalid="ignore"):
        to_raw = working_to_raw(design)
        return bool(to_raw.diagonal().all() and (np.abs(to_raw) @ np.abs(coefficients) < 1e300).all())


def raw_coefficients(design: Design, coefficients: Floats, low: Floats | None = None) -> Floats:
    """Raw powers cancel heavily, so the sums are done in exact fractions and rounded once.
    `low` holds further digits of `coefficients`."""
    exact = [Fraction(value) for value in coefficients.tolist()]
    if low is not None:
        exact = [high + Fraction(rest) for high, rest in zip(exact, low.tolist(), strict=True)]
    exact[0] += Fraction(design.target.anchor)
    for feature, place in design.placed_features():
        if feature.is_dummies:
            continue
        terms, anchor = [exact[0], *exact[place]], Fraction(feature.anchor)
        if feature.scale != 1:
            terms = [term / Fraction(feature.scale) ** power for power, term in enumerate(terms)]
        for settled in range(feature.degree):  # Horner's shift of a polynomial
            for power in range(feature.degree - 1, settled - 1, -1):
                terms[power] -= anchor * terms[power + 1]
        exact[0], exact[place] = terms[0], terms[1:]
    return np.array([float(value) for value in exact])
