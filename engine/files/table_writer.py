"""Saving a table's live rows as CSV or xlsx, with every digit."""

import codecs
import math
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

import msgspec
import numpy as np

from ..arrays import Floats
from ..data.column import Column, date_text
from ..data.dataset import DELETED, Dataset
from ..problems import SlopewiseError
from ..progress import checkpoint
from .atomic import atomic_write
from .cells import guard_text, quoted
from .dates import SPREADSHEET_DAYS_AT_EPOCH

__all__ = ["ExactNumber", "guard_text", "write_csv", "write_table"]

EXCEL_ROWS, EXCEL_COLUMNS, EXCEL_CHARACTERS = 1_048_576, 16_384, 32_767
_EXCEL_DAYS = (61, 2_958_466)  # from March 1900, after its false leap day, to the year 10000


class ExactNumber(float):
    """A number that XlsxWriter writes in full. It would format a plain float to 16 digits, one too few."""

    def __format__(self, _spec: str) -> str:
        return repr(float(self))


def write_table(path: Path, data: Dataset) -> None:
    suffix = path.suffix.lower()
    if suffix not in (".csv", ".xlsx"):
        raise SlopewiseError(
            "bad-suffix", f"A table is saved as .csv or .xlsx. Give “{path.name}” one of those endings."
        )
    with atomic_write(path) as stream:
        if suffix == ".xlsx":
            _write_xlsx(stream, data)
            return
        if not all(text.isascii() for column in data.columns for text in (column.name, *column.levels)):
            stream.write(codecs.BOM_UTF8)  # or Excel would garble it
        write_csv(stream, data)


def write_csv(stream: BinaryIO, data: Dataset) -> None:
    """UTF-8 with LF line ends."""
    stream.write(b",".join(map(_csv_text, data.names)) + b"\n")
    levels = [np.array([*map(_csv_text, column.levels), b""], object) for column in data.columns]
    for chunks in _live_chunks(data):
        cells = map(_csv_cells, data.columns, chunks, levels)
        stream.write(b"\n".join(b",".join(row) or b'""' for row in zip(*cells, strict=True)) + b"\n")


def _live_chunks(data: Dataset) -> Iterator[list[Floats]]:
    for at, flags in enumerate(data.flags.chunks):
        checkpoint(at / len(data.flags.chunks))
        if (live := flags < DELETED).any():
            yield [column.values.chunks[at][live] for column in data.columns]


def _csv_text(text: str) -> bytes:
    text = guard_text(text)
    # Other separators are quoted too: a spreadsheet that splits on them would find an unguarded formula inside.
    if any(sign in text for sign in ',;|"\t\r\n'):
        text = '"' + text.replace('"', '""') + '"'
    return text.encode(errors="replace")


def _csv_cells(column: Column, values: Floats, levels: Any) -> list[bytes]:
    if column.kind == "category":
        return list(levels[np.nan_to_num(values, nan=-1).astype(np.int64)])
    if column.kind == "date":
        return [column.text(value).encode() for value in values.tolist()]
    # JSON has the shortest exact form of each number, several times sooner than repr.
    listed = msgspec.json.encode(values.tolist())[1:-1] + b","
    return listed.replace(b".0,", b",").replace(b"null", b"").split(b",")[:-1]


def _write_xlsx(stream: BinaryIO, data: Dataset) -> None:
    import xlsxwriter  # slow to import, and `predict` has no use for it

    _check_fits_excel(data)
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        book = xlsxwriter.Workbook(stream, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
        sheet = book.add_worksheet("Data")
        sheet.freeze_panes(1, 0)
        day, moment = (book.add_format({"num_format": form}) for form in ("yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss"))
        for at, column in enumerate(data.columns):
            sheet.set_column(at, at, min(40, max(19 if column.kind == "date" else 10, len(column.name) + 2)))
            sheet.write_string(0, at, column.name, book.add_format({"bold": True}))
        rows = (row for chunks in _live_chunks(data) for row in np.column_stack(chunks).tolist())
        for row, values in enumerate(rows, 1):
            for at, (column, value) in enumerate(zip(data.columns, values, strict=True)):
                if not math.isfinite(value):
                    continue
                if column.kind == "number":
                    sheet.write_number(row, at, ExactNumber(value))
                elif column.kind == "category":
                    sheet.write_string(row, at, column.text(value))
                elif _EXCEL_DAYS[0] <= (days := value / 86400 + SPREADSHEET_DAYS_AT_EPOCH) < _EXCEL_DAYS[1]:
                    sheet.write_number(row, at, ExactNumber(days), moment if value % 86400 else day)
                else:
                    sheet.write_string(row, at, date_text(value))
        try:
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from error  # the OSError that it wraps


def _check_fits_excel(data: Dataset) -> None:
    if len(data.live_rows()) >= EXCEL_ROWS or len(data.columns) > EXCEL_COLUMNS:
        raise SlopewiseError(
            "too-large",
            f"An xlsx sheet holds {EXCEL_ROWS - 1:,} rows of data and {EXCEL_COLUMNS:,} columns, "
            "and this table has more. Save it as CSV.",
        )
    for column in data.columns:
        if max(map(len, (column.name, *column.levels))) > EXCEL_CHARACTERS:
            raise SlopewiseError("too-large", f"{quoted(column.name)} has text too long for xlsx. Save it as CSV.")
