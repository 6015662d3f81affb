"""A model's predictions for the rows of a file."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from ..arrays import Mask
from ..data.column import Column, Kind, exact_text
from ..data.column_edits import change_kind, with_column
from ..data.dataset import DELETED, Dataset
from ..data.names import unused_name
from ..files.cells import quoted
from ..files.opening import is_project, open_file
from ..files.options import AUTOMATIC, DecimalMark, ReadOptions
from ..formatting import counted, show
from ..model.design import Feature
from ..model.model import Model
from ..model.rows import level_positions
from ..problems import Problem, SlopewiseError
from .levels import has_number_levels, has_truth_levels, own_spelling

ADDED = ("prediction", "lower", "upper")
MOST_WRITTEN_CELLS = 500_000


def predict_file(
    model: Model, path: Path, options: ReadOptions = AUTOMATIC, as_written: bool = True
) -> tuple[Dataset, tuple[Problem, ...]]:
    """The file's columns, then prediction, lower and upper, blank where there is none. With `as_written` the
    file's columns are text, so that 007 and $1.50 come back as they went in; a workbook wants them typed."""
    table, options, decimal, found = _read(model, path, options)
    inputs = table
    for feature in model.design.features:
        if has_number_levels(feature) or has_truth_levels(feature):
            column = table[feature.name]
            levels = tuple(own_spelling(feature, level) for level in column.levels)
            inputs = with_column(inputs, feature.name, replace(column, levels=levels))
    prediction = model.predict(inputs)
    found = _row_problems(model, inputs, np.isnan(prediction.value)) + found
    if model.covariance_root is None:
        found.append(Problem("no-intervals", "This model has no standard errors, so lower and upper are blank."))
    if as_written and path.is_file() and not is_project(path):  # a pipe can be read only once
        has_strays = any(problem.code == "stray-text" for problem in found)
        written = _as_written(table, path, options, has_strays)
        table = _with_decimal_points(written, table) if decimal == "," else written
    for name in ADDED:
        if name in table:
            free = unused_name(f"{name} (input)", table.names)
            table = with_column(table, name, replace(table[name], name=free))
            found.append(Problem("renamed-column", f"The file's own column “{name}” is now “{free}”."))
    added = map(Column.of, ADDED, (prediction.value, prediction.lower, prediction.upper))
    return replace(table, columns=(*table.columns, *added)), tuple(found)


def _read(
    model: Model, path: Path, options: ReadOptions
) -> tuple[Dataset, ReadOptions, DecimalMark | None, list[Problem]]:
    """The table with each predictor of the kind that the model needs, the options that read it, and its mark."""
    kinds = {feature.name: feature.kind for feature in model.design.features}
    options = replace(options, kinds={**(options.kinds or {}), **kinds})
    opened = open_file(path, options)
    if opened.reading and options.header_row is None and not opened.reading.options.header_row and path.is_file():
        options = replace(options, header_row=1)  # names above nothing but text look like one more row
        opened = open_file(path, options)
    document, found = opened.document, list(opened.problems)
    if missing := [name for name in kinds if name not in document.data]:
        raise SlopewiseError(
            "missing-column",
            f"The model needs {', '.join(map(quoted, missing[:12]))}, but “{path.name}” has only "
            f"{', '.join(map(quoted, document.data.names[:12]))}{', …' if len(document.data.names) > 12 else ''}. "
            "Add or rename columns to match.",
        )
    for name, kind in kinds.items():
        change = change_kind(document, name, kind)
        document = change.document
        found += change.problems
    return document.data, options, opened.reading.options.decimal if opened.reading else None, found


def _as_written(table: Dataset, path: Path, options: ReadOptions, has_strays: bool) -> Dataset:
    """Text is slow, so in a large file columns of fractions stay numbers, if no stray word may be among them."""
    is_large = table.size * len(table.columns) > MOST_WRITTEN_CELLS
    names = [
        column.name
        for column in table.columns
        if column.kind != "category" and not (is_large and _is_measured(column, has_strays))
    ]
    if not names:
        return table
    kinds: dict[str, Kind] = {**(options.kinds or {}), **dict.fromkeys(names, "category")}
    written = open_file(path, replace(options, kinds=kinds)).document.data
    return written if (written.size, written.names) == (table.size, table.names) else table


def _with_decimal_points(written: Dataset, typed: Dataset) -> Dataset:
    """The predictions have points, and no spreadsheet reads a file that mixes them with decimal commas."""
    for text, column in zip(written.columns, typed.columns, strict=True):
        if (text.kind, column.kind) == ("category", "number"):
            codes, values, levels = text.values.to_array(), column.values.to_array(), list(text.levels)
            read = ~np.isnan(codes + values)
            used, first = np.unique(codes[read].astype(np.int64), return_index=True)
            for code, value in zip(used.tolist(), values[read][first].tolist(), strict=True):
                if "," in levels[code] or "." in levels[code]:
                    levels[code] = exact_text(value)
            written = with_column(written, text.name, replace(text, levels=tuple(levels)))
    return written


def _is_measured(column: Column, has_strays: bool) -> bool:
    """Whole numbers may be codes, whose leading zeros and last digits matter."""
    fractions = column.values.to_array() % 1
    return column.kind == "number" and bool((fractions > 0).any()) and not (has_strays and np.isnan(fractions).any())


def _row_problems(model: Model, data: Dataset, unpredicted: Mask) -> list[Problem]:
    live = data.flags.to_array() < DELETED
    found, unexplained = [], unpredicted & live
    for at, feature in enumerate(model.design.features):
        extent = model.ranges[at] if model.ranges else None
        for code, rows, message in _column_problems(feature, data[feature.name], extent):
            rows &= live & (unpredicted if code in ("unseen-level", "rows-with-blanks", "no-log") else ~unpredicted)
            unexplained &= ~rows
            if rows.any():
                found.append(_counted(code, rows, message))
    if unexplained.any():
        found.append(_counted("too-large", unexplained, "no prediction, since the result is too large for a number"))
    return found


def _column_problems(
    feature: Feature, column: Column, extent: tuple[float, float] | None
) -> Iterator[tuple[str, Mask, str]]:
    name, values = quoted(feature.name), column.values.to_array()
    blank = np.isnan(values)
    if feature.fill is None:
        yield "rows-with-blanks", blank.copy(), f"no prediction, since {name} is blank"
    else:
        yield "filled-blanks", blank.copy(), f"the blank in {name} was filled from the training rows"
    if feature.levels:
        codes = np.where(blank, -1, values).astype(np.int64)
        unseen = np.isnan(level_positions(feature.levels, column))[codes] & ~blank
        levels = [quoted(column.levels[code]) for code in np.unique(codes[unseen])[:6]]
        listed = ", ".join(levels[:5]) + (", …" if len(levels) > 5 else "")
        yield "unseen-level", unseen, f"no prediction, since {name} has a level unseen in training: {listed}"
        return
    if feature.log:
        yield "no-log", values <= 0, f"no prediction, since {name} is zero or negative and has no logarithm"
    if extent:
        low, high = (column.text(end) if feature.unit else show(end) for end in extent)
        outside = (values < extent[0]) | (values > extent[1])
        yield "extrapolation", outside, f"extrapolation, since {name} is outside the training range, {low} to {high}"


def _counted(code: str, rows: Mask, message: str) -> Problem:
    count, first = int(np.count_nonzero(rows)), int(rows.argmax()) + 1
    return Problem(code, f"{counted(count, 'row')} ({'from ' if count > 1 else ''}row {first}): {message}.")
