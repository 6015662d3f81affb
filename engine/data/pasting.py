"""Typing or pasting texts into a range of cells."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..arrays import Ints
from ..files.cells import parse_cells, quoted, tidy_text
from ..files.problems import check_size
from ..problems import SlopewiseError
from .column import Column
from .column_edits import with_column
from .document import Document
from .edits import add_rows


def put_texts(
    document: Document, rows: Ints | Sequence[int], names: Sequence[str], texts: Sequence[Sequence[str]]
) -> Document:
    """`texts[i][j]` goes to the row with id `rows[i]`, in the column `names[j]`. Lines of `texts` past the end of
    `rows` become new rows, and a short line leaves its last columns as they are."""
    data = document.data
    if (width := max(map(len, texts), default=0)) > len(names):
        raise SlopewiseError(
            "paste-too-wide",
            f"The cells are {width} columns wide, and there is room for {len(names)}. "
            "Add columns, or paste further left.",
        )
    ids = np.asarray(rows, np.int64)[: len(texts)]
    if added := len(texts) - len(ids):
        check_size(data.size + added, len(data.columns))
        ids = np.concatenate([ids, data.size + np.arange(added)])
        data = add_rows(data, added, {})
    for at, name in enumerate(names[:width]):
        lines = [line for line, cells in enumerate(texts) if at < len(cells)]
        data = with_column(data, name, _put(data[name], ids[lines], [tidy_text(texts[line][at]) for line in lines]))
    return document.with_data(data)


def _put(column: Column, rows: Ints, texts: list[str]) -> Column:
    if column.kind != "category":
        try:
            return replace(column, values=column.values.put(rows, parse_cells(texts, column.kind)))
        except SlopewiseError as error:
            raise SlopewiseError(error.problem.code, f"In {quoted(column.name)}: {error}") from error
    codes = {level: code for code, level in enumerate(column.levels)}
    values = [codes.setdefault(text, len(codes)) if text else math.nan for text in texts]
    levels = column.levels if len(codes) == len(column.levels) else tuple(codes)
    return replace(column, values=column.values.put(rows, values), levels=levels)
