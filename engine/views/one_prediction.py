"""One prediction in words."""

import math

from ..formatting import show, show_value
from ..model.model import Model
from .held import Held, held_rows


def subject(model: Model) -> str:
    target = model.design.target
    return f"P({target.name} = {target.levels[1]})" if model.design.is_logistic else target.name


def prediction_text(model: Model, values: Held) -> tuple[str, str, str]:
    """The prediction, its interval and a warning. Any may be empty."""
    predicted = model.predict(held_rows(model.design, values))
    value, lower, upper = predicted.value[0], predicted.lower[0], predicted.upper[0]
    if math.isnan(value):
        return "", "", "No prediction: a level is not one the model knows, or a value has no logarithm or is too large."
    kind = "confidence" if model.design.is_logistic else "prediction"
    interval = f"{model.confidence * 100:g}% {kind} interval: {show(lower)} to {show(upper)}"
    return f"{subject(model)} = {show(value, 6)}", "" if math.isnan(lower) else interval, _extrapolation(model, values)


def _extrapolation(model: Model, values: Held) -> str:
    beyond = [
        f"{feature.name} from {show_value(feature.kind, low)} to {show_value(feature.kind, high)}"
        for feature, (low, high) in zip(model.design.features, model.ranges, strict=False)
        if not isinstance(value := values[feature.name], str) and not low <= value <= high
    ]
    return f"This extrapolates: the training rows have {', and '.join(beyond[:3])}." if beyond else ""
