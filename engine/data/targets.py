"""Choosing another y column."""

from dataclasses import replace

import numpy as np

from .document import Document
from .spec import ModelSpec, Predictor


def with_target(document: Document, name: str) -> ModelSpec:
    """The family follows the column, and the old target steps in if no other predictor is left."""
    column, spec = document.data[name], document.spec.without(name)
    if not spec.predictors and spec.target not in (None, name):
        spec = spec.with_predictor(Predictor(str(spec.target)))
    first = column.values.chunks[0]
    could_be_classes = len(np.unique(first[~np.isnan(first)])) <= 2
    logistic = column.kind == "category" or (spec.family == "logistic" and could_be_classes)
    return replace(spec, target=name, family="logistic" if logistic else "linear", log_target=False)
