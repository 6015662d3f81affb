"""How the user has set up the scatter and the table. Saved with a project."""

from dataclasses import dataclass, field
from typing import Literal

ViewKind = Literal["raw", "adjusted", "predicted", "regions"]


@dataclass(frozen=True)
class ViewSettings:
    kind: ViewKind | None = None  # None: the first that suits the model
    x: str | None = None  # None: the first predictor that is not a category
    second: str | None = None  # the predictor on the vertical axis of the decision regions
    colour_by: str | None = None  # None: the first category predictor with few levels; "": no colours
    held: dict[str, float | str] = field(default_factory=dict)  # stored values or levels; others are held at the mean
    paint_positive: bool = True
    residuals: bool = False
    confidence_band: bool = False
    prediction_band: bool = False
    best_line: bool = True
    fitted_columns: bool = False
    extent: tuple[float, float, float, float] | None = None  # left, right, bottom, top; None frames the data
