"""The mean loss of the training rows as a function of a basis's weights."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from ..arrays import Floats
from ..parallel import parallel_sum
from .basis import Basis
from .losses import LOG
from .moments import Moments
from .rows import Rows


@dataclass(frozen=True, eq=False)
class Expansion:
    """A loss and its first two derivatives at one point."""

    value: float
    gradient: Floats
    hessian: Floats


class MeanLoss(Protocol):
    basis: Basis

    def expand(self, weights: Floats) -> Expansion: ...


class MeanSquaredLoss:
    """RSS / 2n, from the moments alone: half the squared length of `columns @ weights - target`."""

    def __init__(self, moments: Moments, basis: Basis) -> None:
        self.basis = basis
        self.columns = moments.factor[:, :-1] @ basis.matrix / math.sqrt(moments.count)
        self.target = moments.factor[:, -1] / math.sqrt(moments.count)
        self.hessian = self.columns.T @ self.columns

    def expand(self, weights: Floats) -> Expansion:
        residuals = self.columns @ weights - self.target
        return Expansion(float(residuals @ residuals) / 2, residuals @ self.columns, self.hessian)


class MeanLogLoss:
    """A pass over `batches` for each expansion. `careful` changes basis before multiplying rows together,
    which an ill-conditioned design needs."""

    def __init__(self, rows: Rows, basis: Basis, careful: bool, batches: Sequence[range] | None = None) -> None:
        self.rows, self.basis, self.careful = rows, basis, careful
        self.batches = rows.batches() if batches is None else batches
        self._only = self._prepared(self.batches[0]) if len(self.batches) == 1 else None

    def _prepared(self, batch: range) -> tuple[Floats, Floats]:
        block = self.rows.block(batch)
        return self.basis.matrix.T @ block.terms if self.careful else block.terms, block.target

    def sums(self, weights: Floats) -> tuple[int, Expansion]:
        """The number of rows, and the expansion of their summed loss."""
        coefficients = weights if self.careful else self.basis.matrix @ weights
        size = len(coefficients)

        def sum_batch(batch: range) -> Floats:
            terms, target = self._only or self._prepared(batch)
            score = np.dot(coefficients, terms)
            mean = LOG.mean(score)
            gradient = np.dot(terms, mean - target)
            weighted = np.multiply(terms, np.sqrt(LOG.curvature(mean)), out=None if self._only else terms)
            totals = (len(target), LOG.value(score, target).sum())
            return np.concatenate([totals, gradient, np.dot(weighted, weighted.T).ravel()])

        sums = parallel_sum(sum_batch, self.batches)
        gradient, hessian = sums[2 : 2 + size], sums[2 + size :].reshape(size, size)
        if not self.careful:
            gradient, hessian = gradient @ self.basis.matrix, self.basis.matrix.T @ hessian @ self.basis.matrix
        return int(sums[0]), Expansion(float(sums[1]), gradient, hessian)

    def expand(self, weights: Floats) -> Expansion:
        count, sums = self.sums(weights)
        count = max(count, 1)
        return Expansion(sums.value / count, sums.gradient / count, sums.hessian / count)
