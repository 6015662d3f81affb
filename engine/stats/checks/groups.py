"""A logistic fit's rows in groups of like probability, since one 0 or 1 says little by itself."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ...arrays import Floats
from ...model.losses import LOG
from ..row_table import RowTable


@dataclass(frozen=True, eq=False)
class Groups:
    counts: Floats
    probability: Floats  # the mean fitted probability
    residual: Floats  # the share of positive rows, less `probability`
    margin: Floats  # 1.96 standard errors of `residual`

    @classmethod
    def of(cls, table: RowTable, wanted: int) -> Self:
        """Of equal size, but for ties, which stay together."""
        ordered = np.sort(table.scores)
        edges = np.unique(ordered[np.arange(1, wanted) * len(ordered) // wanted])
        groups = np.searchsorted(edges, table.scores, "right")
        counts = np.bincount(groups).astype(np.float64)
        probability, residual, variance = (
            np.bincount(groups, values)[counts > 0] / counts[counts > 0]
            for values in (table.fitted, table.residual, LOG.curvature(table.fitted))
        )
        counts = counts[counts > 0]
        return cls(counts, probability, residual, 1.96 * np.sqrt(variance / counts))
