"""The values at which predictors are held, and tables of rows made from them."""

from collections.abc import Mapping

import numpy as np

from ..arrays import Floats
from ..data.column import Column
from ..data.dataset import Dataset
from ..data.document import Document
from ..fit import Fit
from ..formatting import show_cell
from ..model.design import Design, Feature
from ..model.model import Model

Held = Mapping[str, float | str]  # a stored value or a level for each predictor


def held_values(document: Document, fit: Fit | None, chosen: Held) -> Held:
    """What the user chose, and otherwise the training mean or the reference level."""
    if fit:
        centres = fit.moments.means
        typical = {
            feature.name: _typical(feature, float(centres[place.start]))
            for feature, place in fit.design.placed_features()
        }
    else:
        typical = {name: _first_value(document.data[name]) for name in document.spec.predictor_names}
    return typical | {
        name: value
        for name, value in chosen.items()
        if name in typical and isinstance(value, str) == isinstance(typical[name], str)
    }


def _typical(feature: Feature, centre: float = 0.0) -> float | str:
    if feature.levels:
        return feature.reference or feature.levels[0]
    return float(feature.from_numbers(np.array(feature.anchor + centre * feature.scale)))


def _first_value(column: Column) -> float | str:
    if column.kind == "category":
        return column.levels[0] if column.levels else ""
    first = column.values.chunks[0]
    return float(next(iter(first[~np.isnan(first)]), 0.0))


def held_rows(design: Design, held: Held, *varying: Column) -> Dataset:
    """Rows for `design` to predict: the `varying` columns, with every other feature held. Without any, one row."""
    count = len(varying[0].values) if varying else 1
    columns = {column.name: column for column in varying}
    for feature in design.features:
        if feature.name not in columns:
            value = held[feature.name] if feature.name in held else _typical(feature)
            if isinstance(value, str):
                columns[feature.name] = Column.of(feature.name, np.zeros(count), "category", [value])
            else:
                columns[feature.name] = Column.of(feature.name, np.full(count, value), feature.kind)
    return Dataset.of(columns.values())


def held_text(data: Dataset, name: str, value: float | str) -> str:
    return value if isinstance(value, str) else show_cell(data[name], value, 4)


def outside_training(model: Model, held: Held) -> list[tuple[str, Floats]]:
    """The predictors whose value lies beyond those trained on, each with its range."""
    return [
        (feature.name, np.array([low, high]))
        for feature, (low, high) in zip(model.design.features, model.ranges, strict=False)
        if not isinstance(value := held[feature.name], str) and not low <= value <= high
    ]
