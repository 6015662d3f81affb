"""What the formats print: a measured fit, its tables, and where it came from."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from ..data.dataset import DELETED, EXCLUDED
from ..fit import Fit
from ..formatting import counted
from ..problems import Problem
from ..stats.cross_validation import Curve, fold_errors
from ..stats.summary import ModelTable, model_table
from ..stats.terms import Term, term_table
from ..views.settings import ViewSettings

if TYPE_CHECKING:
    from ..stats.checks import Check


@dataclass(frozen=True)
class CrossValidation:
    metric: str  # a key of METRICS
    mean: float
    std_error: float
    folds: list[float]


@dataclass(frozen=True, eq=False)
class Results:
    """Each part is worked out when a format first asks for it, and then kept."""

    fit: Fit
    source: str  # the name of the file or sample
    reading_problems: tuple[Problem, ...] = ()
    with_checks: bool = False
    with_cross_validation: bool = False
    view: ViewSettings = field(default_factory=ViewSettings)  # for the report's first plot

    @property
    def problems(self) -> tuple[Problem, ...]:
        return (*self.reading_problems, *self.fit.problems)

    @cached_property
    def terms(self) -> list[Term]:
        return term_table(self.fit)

    @cached_property
    def metrics(self) -> ModelTable:
        return model_table(self.fit)

    @cached_property
    def checks(self) -> "tuple[Check, ...]":
        from ..stats.checks import run_checks

        return run_checks(self.fit)

    @cached_property
    def cross_validation(self) -> CrossValidation | None:
        if not self.with_cross_validation:
            return None
        fit = self.fit
        curve = Curve(np.array([fit.alpha]), fold_errors(fit.document, fit.tally, [fit.alpha]))
        metric = "log_loss" if fit.design.is_logistic else "mse"
        folds = curve.fold_errors[:, 0].tolist()
        return CrossValidation(metric, float(curve.errors[0]), float(curve.standard_errors[0]), folds)

    @cached_property
    def rows_used(self) -> str:
        fit, flags = self.fit, self.fit.document.data.flags.to_array()
        live = flags[flags < DELETED]
        excluded = int(np.count_nonzero(live & EXCLUDED))
        tested = fit.measures.test.count if fit.measures and fit.measures.test else 0
        others = {
            f"held out for testing (seed {fit.document.spec.seed})": tested,
            "excluded": excluded,
            "left out as blank or unusable": len(live) - fit.count - tested - excluded,
        }
        parts = [f"{count:,} {what}" for what, count in others.items() if count]
        return ", ".join([f"{fit.count:,} of {counted(len(live), 'row')} fitted", *parts])
