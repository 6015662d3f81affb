"""Refusing a workbook that would not fit in memory, before calamine unpacks it."""

import io
import re
import struct
import zipfile
from functools import reduce

from .. import limits
from ..problems import SlopewiseError
from ..progress import checkpoint
from . import problems

_STATED_END = re.compile(rb'dimension ref="\w+:([A-Z]{1,3})(\d{1,9})"')
_FILLED_CELL = re.compile(rb'c r="([A-Z]{1,3})(\d{1,9})"[^>/]*>')
_STEP_BYTES = 1 << 20
_XLS_ROWS, _XLS_COLUMNS = 65_536, 256
_XLS_DIMENSIONS = 0x200
_XLS_CELLS = {0x006, 0x0BD, 0x0D6, 0x0FD, 0x203, 0x204, 0x205, 0x27E}  # records that begin with a row and a column


def check_archive(raw: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(raw)) as archive:
        unpacked = sum(entry.file_size for entry in archive.infolist())
        problems.check_bytes(unpacked, limits.MAX_WORKBOOK_BYTES, "Unpacked, the workbook")
        for name in archive.namelist():
            if re.fullmatch(r"xl/worksheets/[^/]+\.xml", name):
                _check_span(archive, name)


def check_xls(raw: bytes) -> None:
    """Raise ValueError if damage has put a cell outside the format's grid: calamine would allocate up to it."""
    import olefile  # only old workbooks need it

    with olefile.OleFileIO(io.BytesIO(raw)) as container:
        stream = container.openstream("Workbook" if container.exists("Workbook") else "Book").read()
    start = 0
    while start + 8 <= len(stream):
        kind, length, _row, column = struct.unpack_from("<4H", stream, start)
        rows = 0
        if kind == _XLS_DIMENSIONS and length == 14:
            first_row, end_row, first_column, end_column = struct.unpack_from("<2I2H", stream, start + 4)
            rows, column = max(first_row, end_row), max(first_column, end_column - 1)
        elif kind not in _XLS_CELLS:
            column = 0
        if rows > _XLS_ROWS or column > _XLS_COLUMNS:
            raise ValueError("a cell lies outside the sheet")
        start += 4 + length


def _check_span(archive: zipfile.ZipFile, name: str) -> None:
    """calamine allocates the whole rectangle around a sheet's cells, so one far cell would abort the process."""
    with archive.open(name) as sheet:
        part = sheet.read(_STEP_BYTES)
        stated = _STATED_END.search(part)
        if stated and _column_number(stated[1]) * int(stated[2]) <= limits.MAX_SHEET_CELLS:
            return
        rows = columns = 0
        while part:  # the stated size also counts cells that are only formatted
            checkpoint()
            if cells := _FILLED_CELL.findall(part):
                rows = max(rows, int(cells[-1][1]))
                columns = max(columns, *map(_column_number, {letters for letters, _ in cells}))
            if rows * columns > limits.MAX_SHEET_CELLS:
                raise SlopewiseError(
                    "too-large",
                    f"A sheet reaches row {rows:,} and column {columns:,}; the limit is {limits.MAX_SHEET_CELLS:,} "
                    "cells. Delete any stray cells far from the table, or save it as CSV.",
                )
            more = sheet.read(_STEP_BYTES)
            part = more and part[-200:] + more


def _column_number(letters: bytes) -> int:
    return reduce(lambda number, letter: number * 26 + letter - ord("A") + 1, letters, 0)
