"""How close predictions come to a set of rows."""

import math
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats


@dataclass(frozen=True)
class Errors:
    """Of a linear model, on the scale it was fitted on. R² is `1 - squares / total_squares`."""

    count: int
    squares: float
    total_squares: float
    mae: float | None = None

    @property
    def mse(self) -> float:
        return self.squares / self.count

    @property
    def rmse(self) -> float:
        return math.sqrt(self.mse)

    @property
    def r2(self) -> float | None:
        return 1 - self.squares / self.total_squares if self.total_squares else None


@dataclass(frozen=True)
class Confusion:
    true_negative: int
    false_positive: int
    false_negative: int
    true_positive: int

    @property
    def rates(self) -> tuple[float, float]:
        """The false and the true positive rate. Both classes must be present."""
        negatives, positives = self.true_negative + self.false_positive, self.false_negative + self.true_positive
        return self.false_positive / negatives, self.true_positive / positives

    @property
    def accuracy(self) -> float:
        right = self.true_negative + self.true_positive
        return right / (right + self.false_negative + self.false_positive)


@dataclass(frozen=True, eq=False)
class Ranking:
    """Of a logistic model: each class's sorted scores, from which any threshold's results follow at once."""

    negatives: Floats
    positives: Floats
    log_loss: float
    auc: float | None

    @property
    def count(self) -> int:
        return len(self.negatives) + len(self.positives)

    def confusion(self, threshold: float) -> Confusion:
        """A row is called positive when its probability is at least `threshold`."""
        with np.errstate(divide="ignore"):
            cut = np.log(threshold) - np.log1p(-threshold)
        rejected, missed = (int(np.searchsorted(scores, cut)) for scores in (self.negatives, self.positives))
        return Confusion(rejected, len(self.negatives) - rejected, missed, len(self.positives) - missed)

    def roc(self) -> tuple[Floats, Floats]:
        """False and true positive rates, at every threshold for small data and at a few hundred for large."""
        classes = (self.negatives, self.positives)
        cuts = np.unique(np.concatenate([[-np.inf, np.inf], *(each[:: len(each) // 300 + 1] for each in classes)]))
        false, true = (1 - np.searchsorted(scores, cuts[::-1]) / max(len(scores), 1) for scores in classes)
        return false, true


def area_under_roc(negatives: Floats, positives: Floats) -> float | None:
    """The chance that a positive row outscores a negative one, a tie counting half. Both are sorted."""
    pairs = len(negatives) * len(positives)
    beaten = np.searchsorted(negatives, positives, "left").sum() + np.searchsorted(negatives, positives, "right").sum()
    return float(beaten / (2 * pairs)) if pairs else None


@dataclass(frozen=True, eq=False)
class Measures:
    train: Errors | Ranking
    test: Errors | Ranking | None
    test_blank: int  # test rows left out for a blank
    rows: int  # in the table, used or not
    excluded: int
