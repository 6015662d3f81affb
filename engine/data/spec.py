"""What the user asks to have fitted."""

from dataclasses import dataclass, replace
from typing import Literal, Self

Family = Literal["linear", "logistic"]
PenaltyKind = Literal["none", "ridge", "lasso", "elastic-net"]
Errors = Literal["classical", "HC1", "HC3"]
DateUnit = Literal["second", "hour", "day", "week", "year"]

SECONDS_IN: dict[DateUnit, float] = {"second": 1, "hour": 3600, "day": 86400, "week": 604800, "year": 31557600}


@dataclass(frozen=True)
class Predictor:
    """A column and how it enters the model. Each option applies to one kind of column and is ignored for others."""

    name: str
    log: bool = False
    ordinal: bool = False
    reference: str | None = None
    unit: DateUnit = "day"


@dataclass(frozen=True)
class ModelSpec:
    target: str | None = None
    predictors: tuple[Predictor, ...] = ()
    family: Family = "linear"
    degree: int = 1
    intercept: bool = True
    log_target: bool = False
    fill_blanks: bool = False
    penalty: PenaltyKind = "none"
    alpha: float | None = None  # None: chosen by cross-validation
    l1_ratio: float = 0.5  # of the elastic net only
    errors: Errors = "classical"
    confidence: float = 0.95
    threshold: float = 0.5
    test_size: float = 0.0  # with `seed`, what made the rows' TEST flags: change both through `split`
    seed: int = 0
    folds: int = 5

    @classmethod
    def of(cls, target: str, *predictors: str) -> Self:
        return cls(target, tuple(Predictor(name) for name in predictors))

    @property
    def predictor_names(self) -> list[str]:
        return [predictor.name for predictor in self.predictors]

    @property
    def column_names(self) -> list[str]:
        """The predictors, then the target."""
        return self.predictor_names + ([] if self.target is None else [self.target])

    @property
    def l1_share(self) -> float:
        """r in the objective."""
        return {"lasso": 1.0, "elastic-net": self.l1_ratio}.get(self.penalty, 0.0)

    def without(self, name: str) -> Self:
        return replace(self, predictors=tuple(kept for kept in self.predictors if kept.name != name))

    def with_predictor(self, predictor: Predictor) -> Self:
        """Replace the predictor of the same name, or add this one at the end."""
        predictors = {kept.name: kept for kept in self.predictors} | {predictor.name: predictor}
        return replace(self, predictors=tuple(predictors.values()))
