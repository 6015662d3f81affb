"""How columns become terms. A Design is learnt from training rows and kept for prediction.

The working terms are 1, powers of `u = (number - anchor) / scale` and 0/1 dummies. They stay well
conditioned where raw powers would not; `raw.py` converts their coefficients to the data's units.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Floats
from ..data.column import Kind
from ..data.names import unused_name
from ..data.spec import SECONDS_IN, DateUnit


@dataclass(frozen=True)
class Feature:
    """One column's encoding. Its *number* is the value, its logarithm, a date in `unit`s since 1970,
    or the position of its level in `levels`."""

    name: str
    kind: Kind
    degree: int = 1
    log: bool = False
    unit: DateUnit | None = None
    levels: tuple[str, ...] = ()  # sorted; for a logistic target, the negative and the positive class
    reference: str | None = None  # set for dummies; levels without it are coded 0, 1, 2
    fill: float | None = None  # the stored value, or position in `levels`, that stands in for a blank
    anchor: float = 0.0
    scale: float = 1.0  # a power of two, so that dividing is exact

    @property
    def is_dummies(self) -> bool:
        return self.reference is not None

    @property
    def dummy_levels(self) -> list[str]:
        return [level for level in self.levels if level != self.reference]

    @property
    def width(self) -> int:
        return len(self.levels) - 1 if self.is_dummies else self.degree

    @property
    def label(self) -> str:
        return f"log({self.name})" if self.log else self.name

    @property
    def term_names(self) -> list[str]:
        if self.is_dummies:
            return [f"{self.name}[{level}]" for level in self.dummy_levels]
        return [self.label if power == 1 else f"{self.label}^{power}" for power in range(1, self.degree + 1)]

    def to_numbers(self, values: Floats) -> Floats:
        """NaN where the logarithm does not exist."""
        if self.unit:
            return values / SECONDS_IN[self.unit]
        return np.log(np.where(values > 0, values, np.nan)) if self.log else values

    def from_numbers(self, numbers: Floats) -> Floats:
        if self.unit:
            return numbers * SECONDS_IN[self.unit]
        with np.errstate(over="ignore"):
            return np.exp(numbers) if self.log else numbers


@dataclass(frozen=True)
class Design:
    features: tuple[Feature, ...]
    target: Feature
    intercept: bool

    @cached_property
    def places(self) -> tuple[slice, ...]:
        """Where each feature's terms lie. Place 0 is the constant, whether or not the model uses it."""
        places, start = [], 1
        for feature in self.features:
            places.append(slice(start, start + feature.width))
            start += feature.width
        return tuple(places)

    @property
    def width(self) -> int:
        """The number of working terms, the constant included."""
        return self.places[-1].stop if self.places else 1

    @property
    def first_term(self) -> int:
        return 0 if self.intercept else 1

    @property
    def term_names(self) -> list[str]:
        """All different, even with a column called intercept or x^2."""
        names = {"intercept": None}
        for name in (name for feature in self.features for name in feature.term_names):
            names[unused_name(name, names)] = None
        return list(names)

    @property
    def columns(self) -> tuple[Feature, ...]:
        return (*self.features, self.target)

    @property
    def is_logistic(self) -> bool:
        return bool(self.target.levels)

    @property
    def follows_rows(self) -> bool:
        """Whether one row coming or going can change how the other rows are encoded."""
        return any(each.fill is not None or (each.levels and not each.is_dummies) for each in self.features)

    def placed_features(self) -> "zip[tuple[Feature, slice]]":
        return zip(self.features, self.places, strict=True)
