"""Learns a Design from the training rows alone."""

import math
from dataclasses import replace

import numpy as np

from ..arrays import Floats, Ints
from ..data.column import Column, exact_text, sorted_levels
from ..data.document import Document
from ..data.spec import ModelSpec, Predictor
from ..limits import MAX_DEGREE, MAX_LEVELS, MAX_TERMS
from . import problems
from .design import Design, Feature
from .rows import level_positions

# Anchors need only be typical of their column, so they come from about this many rows.
SAMPLE_ROWS = 1024
SAMPLE_CHUNKS = 32


def learn_design(document: Document) -> Design:
    data, spec = document.data, document.spec
    check_spec(spec)
    columns = [data[name] for name in spec.column_names]
    if spec.family == "linear" and columns[-1].kind != "number":
        raise problems.target_not_number(spec, columns[-1].kind)
    sample = _training_sample(document, columns)
    needs_all = spec.fill_blanks or any(column.kind == "category" for column in columns)
    if needs_all or not sample.size or (spec.family == "logistic" and np.ptp(sample[-1]) == 0):
        rows = used_rows(document)
        if not len(rows):
            raise problems.no_rows(spec, has_blanks=not data.flags.to_array().all())
        values = (column.values.take(rows) for column in columns)
    else:
        values = (column_sample for column_sample in sample)
    features = tuple(_predictor(spec, predictor, data[predictor.name], next(values)) for predictor in spec.predictors)
    design = Design(features, _target(spec, columns[-1], next(values)), spec.intercept)
    if design.width - 1 > MAX_TERMS:
        raise problems.too_many_terms(design.width - 1)
    return design


def used_rows(document: Document) -> Ints:
    """The ids of the training rows that no blank rules out."""
    data, spec = document.data, document.spec
    used = data.flags.to_array() == 0
    for name in spec.column_names[-1:] if spec.fill_blanks else spec.column_names:
        used &= ~np.isnan(data[name].values.to_array())
    return np.flatnonzero(used)


def check_spec(spec: ModelSpec) -> None:
    if spec.target is None:
        raise problems.no_target()
    if not spec.predictors:
        raise problems.no_predictors()
    for holds, rule in (
        (spec.target not in spec.predictor_names, f"“{spec.target}” cannot be both the y column and an x column."),
        (len(set(spec.predictor_names)) == len(spec.predictors), "Each x column can be given only once."),
        (1 <= spec.degree <= MAX_DEGREE, f"The degree must be from 1 to {MAX_DEGREE}."),
        (spec.alpha is None or 0 <= spec.alpha < math.inf, "Alpha must be a number from 0 up."),
        (0 <= spec.l1_ratio <= 1, "The L1 ratio must be from 0 to 1."),
        (0 < spec.confidence < 1, "The confidence level must lie between 0 and 1."),
        (0 <= spec.threshold <= 1, "The threshold must be from 0 to 1."),
        (2 <= spec.folds <= 100, "The number of folds must be from 2 to 100."),
    ):
        if not holds:
            raise problems.bad_setting(rule)


def _training_sample(document: Document, columns: list[Column]) -> Floats:
    """Complete training rows from all parts of the table, one column of it to a row."""
    flags = document.data.flags.chunks
    picked = range(0, len(flags), math.ceil(len(flags) / SAMPLE_CHUNKS))
    stride = max(1, len(flags[0]) * len(picked) // SAMPLE_ROWS)
    pieces = [column.values.chunks[index][::stride] for column in columns for index in picked]
    sample = np.concatenate(pieces).reshape(len(columns), -1)
    training = np.concatenate([flags[index][::stride] for index in picked]) == 0
    return sample[:, training & ~np.isnan(sample).any(axis=0)]


def _predictor(spec: ModelSpec, predictor: Predictor, column: Column, values: Floats) -> Feature:
    feature = Feature(column.name, column.kind, spec.degree)
    known = values[~np.isnan(values)] if spec.fill_blanks else values
    if not len(known):
        raise problems.bad_setting(f"“{column.name}” is blank in every training row. Leave it out of the model.")
    if column.kind != "category":
        unit = predictor.unit if column.kind == "date" else None
        fill = float(known[0] + (known - known[0]).mean()) if spec.fill_blanks else None
        return _anchored(replace(feature, log=predictor.log and not unit, unit=unit, fill=fill), known, spec.intercept)
    levels = _levels(column, known)
    if len(levels) > MAX_LEVELS:
        raise problems.too_many_levels(spec, column.name, len(levels))
    positions = level_positions(levels, column)[known.astype(np.int64)]
    commonest = float(np.bincount(positions.astype(np.int64)).argmax())
    feature = replace(feature, levels=levels, fill=commonest if spec.fill_blanks else None)
    if predictor.ordinal:
        return _anchored(feature, positions, spec.intercept)
    return replace(feature, degree=1, reference=predictor.reference if predictor.reference in levels else levels[0])


def _target(spec: ModelSpec, column: Column, values: Floats) -> Feature:
    if spec.family == "linear":
        anchor = _anchored(Feature(column.name, column.kind, log=spec.log_target), values, spec.intercept).anchor
        return Feature(column.name, column.kind, log=spec.log_target, anchor=anchor)
    if column.kind == "category":
        classes = _levels(column, values)
    else:
        classes = tuple(exact_text(value) for value in np.unique(values)[:3])
    if len(classes) != 2:
        raise problems.not_two_classes(spec, too_many=len(classes) > 2)
    return Feature(column.name, column.kind, levels=classes)


def _levels(column: Column, codes: Floats) -> tuple[str, ...]:
    return tuple(sorted_levels(column.levels[code] for code in np.flatnonzero(np.bincount(codes.astype(np.int64)))))


def _anchored(feature: Feature, values: Floats, centre: bool) -> Feature:
    """Anchor at the median: a far outlier cannot drag it, and a constant column becomes exactly zero."""
    numbers = np.sort(feature.to_numbers(values[:: max(1, len(values) // SAMPLE_ROWS)]))
    if feature.log:
        numbers = numbers[~np.isnan(numbers)]
    if not len(numbers):
        return feature
    anchor = float(numbers[len(numbers) // 2]) if centre else 0.0
    exponent = math.frexp(max(float(numbers[-1]) - anchor, anchor - float(numbers[0])))[1]
    # Scaling changes no digit, so it is skipped where nothing could overflow.
    scale = math.ldexp(0.5, exponent) if feature.degree > 1 or abs(exponent) > 100 else 1.0
    return replace(feature, anchor=anchor, scale=scale)
