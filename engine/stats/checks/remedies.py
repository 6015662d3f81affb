"""The changes of model that checks offer, each only where it can be made."""

from dataclasses import replace

import numpy as np

from ...limits import MAX_DEGREE, MAX_TERMS
from ...problems import Remedy
from .subject import Subject


def raise_degree(subject: Subject) -> tuple[Remedy, ...]:
    design, degree = subject.fit.design, subject.spec.degree + 1
    added = sum(not feature.is_dummies for feature in design.features)
    if not added or degree > MAX_DEGREE or design.width + added >= min(subject.count, MAX_TERMS):
        return ()
    return (Remedy(f"Raise the degree to {degree}", replace(subject.spec, degree=degree)),)


def log_target(subject: Subject) -> tuple[Remedy, ...]:
    target = subject.fit.design.target
    if target.log or target.levels or not _is_positive(subject, -1):
        return ()
    return (Remedy("Take the log of y", replace(subject.spec, log_target=True)),)


def log_predictor(subject: Subject) -> tuple[Remedy, ...]:
    """Only for a lone number predictor: among several, the check cannot say which one bends."""
    features = subject.fit.design.features
    numbers = [place for place, feature in enumerate(features) if feature.kind == "number"]
    if len(numbers) != 1 or features[numbers[0]].log or not _is_positive(subject, numbers[0]):
        return ()
    predictor = replace(subject.spec.predictors[numbers[0]], log=True)
    return (Remedy("Take the log of x", subject.spec.with_predictor(predictor)),)


def _is_positive(subject: Subject, column: int) -> bool:
    rows = subject.fit.tally.rows
    values = rows.columns[column].values
    suspects = (index for index, chunk in enumerate(values.chunks) if np.any(chunk <= 0))
    return not any(np.any(rows.block(index).select(values) <= 0) for index in suspects)
