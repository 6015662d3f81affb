"""A fitted model: all that prediction needs, with no tie to the training data."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Floats
from ..data.dataset import Dataset
from ..parallel import parallel_map
from .design import Design
from .losses import LOG, SQUARED, Loss
from .moments import column_norms
from .rows import Rows


@dataclass(frozen=True, eq=False)
class Prediction:
    """In the target's units, or as probabilities; NaN where there is none."""

    value: Floats
    mean_lower: Floats  # the confidence interval
    mean_upper: Floats
    lower: Floats  # the prediction interval; for a logistic model, the confidence interval again
    upper: Floats


@dataclass(frozen=True, eq=False)
class Model:
    design: Design
    coefficients: Floats  # of the working terms; 0 for one that is left out
    covariance_root: Floats | None = None  # times its transpose, the coefficients' covariance
    residual_variance: float = 0.0
    degrees_of_freedom: int | None = None  # None: normal rather than t intervals
    confidence: float = 0.95
    ranges: tuple[tuple[float, float], ...] = ()  # each feature's lowest and highest stored value in training

    @property
    def loss(self) -> Loss:
        return LOG if self.design.is_logistic else SQUARED

    @cached_property
    def critical_value(self) -> float:
        """How many standard errors an interval reaches to each side."""
        from scipy import special  # slow to import, and not needed until intervals are

        level = (1 + self.confidence) / 2
        freedom = self.degrees_of_freedom
        return float(special.ndtri(level) if freedom is None else special.stdtrit(freedom, level))

    def response(self, scores: Floats) -> Floats:
        """From sums of working terms to the target's units, or to probabilities."""
        target = self.design.target
        return target.from_numbers(self.loss.mean(scores) + target.anchor)

    def scores(self, terms: Floats) -> Floats:
        """NaN for any row that holds one, even in a term whose coefficient is 0."""
        with np.errstate(over="ignore", invalid="ignore"):
            scores: Floats = np.einsum("i,ij->j", self.coefficients, terms)
        return scores

    def score_rows(self, data: Dataset) -> Floats:
        return self._for_each_row(data, self.scores)

    def values(self, data: Dataset) -> Floats:
        """The prediction for every row id."""
        return self.response(self.score_rows(data))

    def predict(self, data: Dataset) -> Prediction:
        """The prediction and its intervals for every row id."""
        return Prediction(*self._for_each_row(data, self._bounds))

    def _for_each_row(self, data: Dataset, of_terms: Callable[[Floats], Floats]) -> Floats:
        rows = Rows(self.design, data, with_target=False)
        return np.concatenate(parallel_map(lambda batch: of_terms(rows.encode_chunks(batch)), rows.batches()), axis=-1)

    def _bounds(self, terms: Floats) -> Floats:
        scores = self.scores(terms)
        with np.errstate(over="ignore", invalid="ignore"):
            if self.covariance_root is None:
                of_mean = of_one = np.full(len(scores), np.nan)
            else:
                errors = column_norms(self.covariance_root.T @ terms)
                of_mean = self.critical_value * errors
                of_one = self.critical_value * np.sqrt(errors**2 + self.residual_variance)
            bounds = self.response(
                np.array([scores, scores - of_mean, scores + of_mean, scores - of_one, scores + of_one])
            )
        return np.where(np.isfinite(bounds), bounds, np.nan)
