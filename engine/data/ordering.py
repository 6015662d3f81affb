"""Which rows the table shows, and in what order."""

import math
import operator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..arrays import Floats, Ints, Mask
from ..files.cells import parse_cell, tidy_text
from .column import Column, sorted_levels
from .dataset import Dataset
from .summary import blank_rows

Comparison = Literal["=", "≠", "<", "≤", ">", "≥", "contains", "is blank", "is not blank"]

_OPERATORS = {
    "=": operator.eq,
    "≠": operator.ne,
    "<": operator.lt,
    "≤": operator.le,
    ">": operator.gt,
    "≥": operator.ge,
}


@dataclass(frozen=True)
class RowFilter:
    """`value` is text as typed. With no `column`, the filter finds the rows with a blank in any column."""

    column: str | None
    comparison: Comparison
    value: str = ""


def shown_rows(
    data: Dataset, sort_column: str | None = None, descending: bool = False, filter: RowFilter | None = None
) -> Ints:
    """Ids of live rows. Ties keep the order of their ids and blanks come last, in either direction."""
    if filter is None:
        rows = data.live_rows()
    elif filter.column is None:
        rows = blank_rows(data, data.names)
    else:
        rows = data.live_rows()
        rows = rows[_passing(data[filter.column], filter)[rows]]
    if sort_column is None:
        return rows[::-1] if descending else rows
    column = data[sort_column]
    keys: Floats = column.values.take(rows)
    if column.kind == "category":
        keys = _ranks(column, keys, sorted_levels(column.levels))
    return rows[np.argsort(-keys if descending else keys, kind="stable")]


def _passing(column: Column, test: RowFilter) -> Mask:
    values: Floats = column.values.to_array()
    filled: Mask = ~np.isnan(values)
    if test.comparison in ("is blank", "is not blank"):
        return ~filled if test.comparison == "is blank" else filled
    text = tidy_text(test.value)
    if test.comparison == "contains":
        wanted = text.casefold()
        different = np.unique(values[filled]).tolist()
        return np.isin(values, [value for value in different if wanted in column.text(value).casefold()])
    if column.kind == "category":
        order = sorted_levels({*column.levels, text})
        values, bound = _ranks(column, values, order), float(order.index(text))
    else:
        bound = parse_cell(text, column.kind)
    passing: Mask = _OPERATORS[test.comparison](values, bound)
    return passing & filled


def _ranks(column: Column, codes: Floats, order: list[str]) -> Floats:
    rank = {level: at for at, level in enumerate(order)}
    ranks = np.array([*(rank[level] for level in column.levels), math.nan])
    return ranks[np.nan_to_num(codes, nan=-1).astype(np.int64)]
