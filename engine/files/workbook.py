"""Stages 1 and 3 for xlsx, xls and ods: choosing the sheet and fetching its cells."""

import io
import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property
from itertools import chain, islice

from python_calamine import (
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    MergedCellsNotSupported,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from ..data.column import exact_text
from ..problems import Problem, SlopewiseError
from ..progress import Cancelled, checkpoint
from . import problems
from .cells import quoted, tidy_text
from .layout import HEAD_ROWS
from .raw import Block
from .shape import cell_type
from .workbook_size import check_archive, check_xls

_ZIP, _COMPOUND = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_BLOCK_CELLS = 50_000


@dataclass(frozen=True)
class Sheet:
    cells: CalamineSheet
    merged: Sequence[tuple[tuple[int, int], tuple[int, int]]]  # the first and last cell of each range

    @cached_property
    def merged_down(self) -> dict[int, list[int]]:
        """For each row, the columns in which it continues the merged cell above."""
        columns: dict[int, list[int]] = {}
        for (top, left), (bottom, _) in self.merged:
            for row in range(top + 1, min(bottom, self.cells.total_height) + 1):
                columns.setdefault(row, []).append(left)
        return columns

    def head(self, count: int) -> list[list[str]]:
        rows = islice(self._rows(), count)
        return [[tidy_text(cell) if isinstance(cell, str) else exact_text(cell) for cell in row] for row in rows]

    def parse(self, first_row: int, width: int) -> Block:
        rows = islice(self._rows(), first_row, None)
        step = _BLOCK_CELLS // width + 1
        blocks = [Block.of_rows([], width)]
        while some := list(islice(rows, step)):
            checkpoint(0.3 + 0.5 * min(1, (len(blocks) - 1) * step / self.cells.height))
            blocks.append(Block.of_rows(some, width))
        return Block.joined(blocks)

    def holds_numbers(self) -> bool:
        """Whether it looks like a table rather than a page of notes."""
        rows = [row for row in self.head(HEAD_ROWS) if sum(map(bool, row)) > 1]
        return sum(any(cell_type(cell) == "number" for cell in row) for row in rows) >= max(2, len(rows) / 2)

    def _rows(self) -> Iterator[list[str | float]]:
        """From row 1, so that row numbers are the spreadsheet's."""
        if self.cells.start is None:
            return
        above: list[str | float] = []
        rows = ([_cell(value) for value in row] for row in self.cells.iter_rows(preserve_errors=True))
        for number, row in enumerate(rows):
            for column in self.merged_down.get(number, ()):
                if 0 <= (at := column - self.cells.start[1]) < len(above) and row[at] == "":
                    row[at] = above[at]
            yield (above := row)


def is_workbook(raw: bytes) -> bool:
    return raw.startswith((_ZIP, _COMPOUND))


def open_sheet(raw: bytes, chosen: str | None) -> tuple[Sheet, tuple[str, ...], list[Problem]]:
    """The chosen sheet or the first with a table, the names of all, and a notice if there was a choice."""
    with refusing_damage():
        if raw.startswith(_ZIP):
            check_archive(raw)
        else:
            check_xls(raw)
        book = CalamineWorkbook.from_filelike(io.BytesIO(raw))
        sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        names = tuple(sheet.name for sheet in sheets)
        listed = ", ".join(map(quoted, names[:12])) + (", …" if len(names) > 12 else "")
        if chosen is not None:
            if chosen not in names:
                raise SlopewiseError("unknown-sheet", f"There is no sheet {quoted(chosen)}. The sheets are {listed}.")
            return _load(book, chosen), names, []
        visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
        used = (sheet for name in visible or names if (sheet := _load(book, name)).cells.height)
        first = next(used, None)
        if first is None:
            raise problems.no_table()
        second = next(used, None)
        if second is None:
            return first, names, []
        best = next((sheet for sheet in chain([first, second], used) if sheet.holds_numbers()), first)
        message = f"Read the sheet {quoted(best.cells.name)}. To read another, set the sheet to one of {listed}."
        return best, names, [Problem("several-sheets", message)]


@contextmanager
def refusing_damage() -> Iterator[None]:
    try:
        yield
    except (SlopewiseError, Cancelled, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # a panic in calamine's Rust is not an Exception
        raise SlopewiseError(
            "damaged-workbook",
            "This is not a workbook that can be read: it is damaged, has a password or is another kind of archive. "
            "Save it again as xlsx or CSV, without a password.",
        ) from error


def _load(book: CalamineWorkbook, name: str) -> Sheet:
    checkpoint(0.1)
    try:
        cells = book.get_sheet_by_name(name, load_merged_cells=True)
        merged = cells.merged_cell_ranges
    except MergedCellsNotSupported:  # ods
        cells, merged = book.get_sheet_by_name(name, load_merged_cells=False), []
    problems.check_size(cells.height, cells.width)
    return Sheet(cells, merged)


def _cell(value: object) -> str | float:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float | int):
        return value if math.isfinite(value) else str(value)
    if isinstance(value, timedelta):
        return value.total_seconds() / 86400  # days, as the spreadsheet counts
    return value.value if isinstance(value, CellError) else str(value)
