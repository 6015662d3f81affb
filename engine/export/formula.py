"""The one description of a prediction that every code format prints:
`link(constant + a part for each predictor)`, a part being a polynomial in the predictor's number."""

import math
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from ..arrays import Floats
from ..fit import Fit
from ..model.design import Feature
from ..model.raw import raw_coefficients
from ..stats.terms import estimates

# Raw powers are kept until they would cancel away three digits. Spreadsheets read only 15.
MOST_CANCELLATION = 1e3
# Past this power of two, a power or its coefficient nears the ends of the float range.
MOST_EXPONENT = 500

Link = Literal["identity", "exp", "sigmoid"]


@dataclass(frozen=True)
class Part:
    """`sum(coefficients[k - 1] * ((number - centre) / scale) ** k)`. A category's number is its level's entry
    in `table`: an ordinal code, or for dummies the level's whole effect, which then needs no coefficient."""

    feature: Feature
    coefficients: tuple[float, ...]
    table: dict[str, float]
    centre: float = 0.0
    scale: float = 1.0

    @property
    def is_centred(self) -> bool:
        return (self.centre, self.scale) != (0, 1)

    @property
    def fill_level(self) -> str | None:
        return None if self.feature.fill is None else self.feature.levels[int(self.feature.fill)]

    def value(self, number: float) -> float:
        if self.feature.is_dummies:
            return number
        return float(np.polyval([*self.coefficients[::-1], 0], (number - self.centre) / self.scale))


@dataclass(frozen=True)
class Formula:
    constant: float
    parts: tuple[Part, ...]
    link: Link

    @property
    def is_centred(self) -> bool:
        return any(part.is_centred for part in self.parts)


def formula_of(fit: Fit) -> Formula:
    design, working = fit.design, fit.model.coefficients
    origins = [
        _origin(feature, working[place], extent)
        for (feature, place), extent in zip(design.placed_features(), fit.model.ranges, strict=True)
    ]
    # Seen from its origin, each feature has another anchor and scale, and its "raw" powers are the ones to print.
    moved = tuple(
        replace(feature, anchor=(feature.anchor - centre) / scale, scale=feature.scale / scale)
        for feature, (centre, scale) in zip(design.features, origins, strict=True)
    )
    values = raw_coefficients(replace(design, features=moved), working, fit.low)
    if moved == design.features and len(fit.solution.terms) == design.width - design.first_term:
        values = np.nan_to_num(estimates(fit))  # the same numbers, but for the rounding left on exact zeros
    parts = []
    for (feature, place), origin in zip(design.placed_features(), origins, strict=True):
        own = values[place].tolist()
        if feature.is_dummies:
            effects = dict.fromkeys(feature.levels, 0.0) | dict(zip(feature.dummy_levels, own, strict=True))
            parts.append(Part(feature, (), effects))
        else:
            codes = {level: float(code) for code, level in enumerate(feature.levels)}
            parts.append(Part(feature, tuple(own), codes, *origin))
    link: Link = "sigmoid" if design.is_logistic else "exp" if design.target.log else "identity"
    return Formula(float(values[0]), tuple(parts), link)


def _origin(feature: Feature, working: Floats, extent: tuple[float, float]) -> tuple[float, float]:
    """The centre and scale to print: none if raw powers will do, else a round number among the data."""
    if feature.is_dummies:
        return 0.0, 1.0
    ends = np.array([0, len(feature.levels) - 1]) if feature.levels else feature.to_numbers(np.array(extent))
    reach = float(np.abs(ends - feature.anchor).max())
    scale = feature.scale if abs(math.log2(feature.scale)) * feature.degree > MOST_EXPONENT else 1.0
    sizes = np.append(np.abs(working)[::-1], 0)
    raw, centred = (np.polyval(sizes, span / feature.scale) for span in (reach + 2 * abs(feature.anchor), reach))
    if not reach or raw <= MOST_CANCELLATION * centred:
        return 0.0, scale
    return round(feature.anchor, 1 - math.floor(math.log10(reach))), scale
