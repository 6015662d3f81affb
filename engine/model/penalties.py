"""Ridge, lasso and the elastic net as one penalty."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ..arrays import Floats
from .basis import Basis


@dataclass(frozen=True, eq=False)
class Penalty:
    """`sum(l1 * |w| + l2 * w² / 2)`, with a strength for each weight so that the intercept can go free."""

    l1: Floats
    l2: Floats

    @classmethod
    def of(cls, basis: Basis, alpha: float = 0.0, l1_share: float = 0.0) -> Self:
        strength = alpha * (basis.terms > 0)
        return cls(strength * l1_share, strength * (1 - l1_share))

    def value(self, weights: Floats) -> Floats:
        """Of one vector of weights, or of each along the last axis."""
        return np.abs(weights) @ self.l1 + weights**2 @ self.l2 / 2
