"""What a solver's weights mean: their names, their values in the data's units, and the same line after an edit."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..arrays import Floats
from ..model.basis import Basis
from ..model.design import Design, Feature
from ..model.model import Model
from ..model.raw import shifted_powers
from ..stats.describe import SUPERSCRIPTS


def same_shape(one: Design, other: Design) -> bool:
    """Whether the two have the same terms, though perhaps anchored and scaled differently."""

    def shape(design: Design) -> list[Feature]:
        return [replace(feature, anchor=0.0, scale=1.0, fill=None) for feature in design.columns]

    return one is other or (one.intercept == other.intercept and shape(one) == shape(other))


@dataclass(frozen=True, eq=False)
class Coordinates:
    design: Design
    basis: Basis
    scaled: bool

    def weights_of(self, model: Model) -> Floats:
        """The weights that give the same curve as `model`, whose design has the same shape."""
        return self._recast(model.design, model.coefficients[None]).ravel()

    def carry(self, earlier: "Coordinates", weights: Floats) -> Floats:
        """The same curves as the rows of `weights` gave in `earlier`."""
        return self._recast(earlier.design, weights @ earlier.basis.matrix.T)

    def _recast(self, design: Design, coefficients: Floats) -> Floats:
        if design is not self.design:
            pairs = list(zip(design.features, self.design.features, strict=True))
            shifts = np.array([(new.anchor - old.anchor) / old.scale for old, new in pairs])
            scales = np.array([new.scale / old.scale for old, new in pairs])
            coefficients = coefficients @ shifted_powers(design, shifts, scales).T
            coefficients[:, 0] += design.target.anchor - self.design.target.anchor
        terms = self.basis.terms
        return np.linalg.solve(self.basis.matrix[terms], coefficients[:, terms].T).T.astype(float)

    @cached_property
    def units(self) -> Floats:
        """`weights * units + offsets` is in the data's units, and is what `names` describe."""
        terms = self.basis.terms
        with np.errstate(all="ignore"):
            powers = [feature.scale ** np.arange(1, feature.width + 1) for feature in self.design.features]
            units: Floats = self.basis.matrix[terms].diagonal() / np.concatenate([[1.0], *powers])[terms]
        return units

    @cached_property
    def offsets(self) -> Floats:
        return np.where(self.basis.terms == 0, self.design.target.anchor, 0.0)

    @cached_property
    def names(self) -> list[str]:
        design, centred = self.design, self.scaled and self.design.intercept
        height = "log-odds" if design.is_logistic else "height"
        if design.width == 2 and not design.features[0].is_dummies:
            names = [f"{height} at mean x" if centred else "intercept", "slope"]
        else:
            names = [f"mean {height}" if centred else "intercept"]
            for feature in design.features:
                names += feature.term_names if feature.is_dummies else _power_names(feature, centred)
        return [names[term] for term in self.basis.terms]


def _power_names(feature: Feature, centred: bool) -> list[str]:
    base = f"({feature.label} − mean)" if centred else feature.label
    higher = (base + str(power).translate(SUPERSCRIPTS) for power in range(2, feature.degree + 1))
    return [f"slope of {feature.label}", *higher]
