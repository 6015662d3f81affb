"""Cells as the tab-separated text that spreadsheets copy and paste."""

import csv
import io
from collections.abc import Sequence

from engine.arrays import Ints
from engine.data.chunked import CHUNK_ROWS
from engine.files.cells import guard_text
from engine.problems import SlopewiseError
from engine.progress import checkpoint

from .sheet import Sheet

MOST_CELLS = 10_000_000


def as_text(sheet: Sheet, ids: Ints, columns: Sequence[int], with_names: bool = False) -> str:
    if len(ids) * len(columns) > MOST_CELLS:
        raise SlopewiseError("too-large", f"At most {MOST_CELLS:,} cells can be copied. Use Save table instead.")
    text = io.StringIO()
    writer = csv.writer(text, "excel-tab", lineterminator="\n")
    if with_names:
        writer.writerow(guard_text(sheet.names[at]) for at in columns)
    for start in range(0, len(ids), CHUNK_ROWS):
        checkpoint(start / len(ids))
        writer.writerows(zip(*(_texts(sheet, ids[start : start + CHUNK_ROWS], at) for at in columns), strict=True))
    return text.getvalue()


def _texts(sheet: Sheet, ids: Ints, at: int) -> list[str]:
    column = sheet.columns[at]
    texts = map(column.text, sheet.values(ids, at).tolist())
    return list(map(guard_text, texts) if column.kind == "category" else texts)


def as_cells(text: str) -> list[list[str]]:
    try:
        return [cells or [""] for cells in csv.reader(io.StringIO(text, newline=""), "excel-tab", strict=True)]
    except csv.Error:  # the quotation marks are part of the text, then
        return [line.split("\t") for line in text.splitlines()]
