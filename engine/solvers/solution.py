"""What an exact solver finds."""

from dataclasses import dataclass
from typing import Literal

from ..arrays import Floats, Ints
from ..model.basis import Basis
from ..model.objective import Expansion

Outcome = Literal["converged", "separated", "unconverged"]


@dataclass(frozen=True, eq=False)
class Solution:
    basis: Basis
    weights: Floats
    total_loss: float  # the residual sum of squares, or the summed log-loss
    root: Floats | None = None  # `root @ root.T` inverts the summed loss's Hessian; None if penalised or unconverged
    outcome: Outcome = "converged"
    around: tuple[Floats, Expansion] | None = None  # log-loss: weights close by, and the summed loss there

    @property
    def coefficients(self) -> Floats:
        return self.basis.matrix @ self.weights

    @property
    def terms(self) -> Ints:
        return self.basis.terms
