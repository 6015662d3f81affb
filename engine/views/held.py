"""The values at which predictors are held, and tables of rows made from them."""

from collections.abc import Mapping

import numpy as np

from ..arrays import Floats
from ..data.column import Column, Kind
from ..data.dataset import Dataset
from ..data.document import Document
from ..fit import Fit
from ..formatting import show_value
from ..model.design import Design, Feature

Held = Mapping[str, float | str]  # a stored value or a level for each predictor


def held_values(document: Document, fit: Fit | None, chosen: Held) -> Held:
    """What the user chose, and otherwise the training mean or the reference level."""
    if fit:
        typical = typical_values(fit.design, fit.moments.means)
    else:
        typical = {name: _first_value(document.data[name]) for name in document.spec.predictor_names}
    return typical | {
        name: value
        for name, value in chosen.items()
        if name in typical and isinstance(value, str) == isinstance(typical[name], str)
    }


def typical_values(design: Design, means: Floats | None = None) -> dict[str, float | str]:
    """From the working terms' means, or else the design's anchors."""
    return {
        feature.name: _typical(feature, 0.0 if means is None else float(means[place.start]))
        for feature, place in design.placed_features()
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


def held_text(kind: Kind, value: float | str) -> str:
    return value if isinstance(value, str) else show_value(kind, value)
