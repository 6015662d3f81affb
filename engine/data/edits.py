"""Edits to rows and cells. Each returns a new Dataset that shares all it did not touch."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Ints
from .dataset import DELETED, EXCLUDED, Dataset


def add_rows(data: Dataset, count: int, cells: Mapping[str, ArrayLike]) -> Dataset:
    """Append training rows, blank in every column that `cells` does not name."""
    columns = tuple(
        replace(column, values=column.values.extend(np.full(count, cells.get(column.name, np.nan), np.float64)))
        for column in data.columns
    )
    return Dataset(columns, data.flags.extend(np.zeros(count, np.uint8)))


def set_cells(data: Dataset, rows: Ints, cells: Mapping[str, ArrayLike]) -> Dataset:
    """`cells` holds stored values (see `Column`): for each column one for all of `rows`, or one for each."""
    columns = tuple(
        replace(column, values=column.values.put(rows, cells[column.name])) if column.name in cells else column
        for column in data.columns
    )
    return replace(data, columns=columns)


def delete_rows(data: Dataset, rows: Ints) -> Dataset:
    return _with_flag(data, rows, DELETED, True)


def exclude_rows(data: Dataset, rows: Ints, excluded: bool = True) -> Dataset:
    return _with_flag(data, rows, EXCLUDED, excluded)


def _with_flag(data: Dataset, rows: Ints, flag: int, on: bool) -> Dataset:
    flags = data.flags.take(rows)
    return replace(data, flags=data.flags.put(rows, flags | flag if on else flags & ~np.uint8(flag)))
