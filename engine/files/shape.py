"""Stage 2: what the cells and rows of data look like, and so which rows are something else."""

import math
import re
from collections import Counter
from functools import lru_cache
from statistics import median_high
from typing import Literal

from .dates import parse_date
from .numbers import is_failed, is_missing, parse_number

CellType = Literal["blank", "number", "date", "word"]
Row = list[str]


@lru_cache(maxsize=4096)
def cell_type(text: str) -> CellType:
    if not (math.isnan(parse_number(text, ".")) and math.isnan(parse_number(text, ","))):
        return "number"
    if is_missing(text) or is_failed(text):
        return "blank"
    return "word" if math.isnan(parse_date(text, "dmy")) and math.isnan(parse_date(text, "mdy")) else "date"


def extent(row: Row) -> int:
    return next((end for end in range(len(row), 0, -1) if row[end - 1]), 0)


class Shape:
    def __init__(self, rows: list[Row]) -> None:
        self.rows = rows
        used = [row for row in rows if any(row)]
        used = [row for row in used if not row[0].startswith("#")] or used
        self.body = [row for row in used if any(cell_type(cell) in ("number", "date") for cell in row)] or used
        self.width = median_high(map(extent, self.body))
        self.filled = median_high(sum(map(bool, row)) for row in self.body)
        self.value_types: dict[int, CellType] = {}
        for index in range(self.width):
            types = Counter(cell_type(row[index]) for row in self.body[-40:] if index < len(row))
            commonest: CellType = "number" if types["number"] >= types["date"] else "date"
            if types[commonest] >= max(1, types["word"]):
                self.value_types[index] = commonest

    def find_header(self) -> tuple[int, int]:
        """The header row, counted from 1 or 0 for none, and the number of rows above the data."""
        at = self.first_table_row()
        row, below = self.rows[at], self.rows[at + 1] if at + 1 < len(self.rows) else []
        if not self._is_names(row):
            above = self.rows[at - 1] if at else []
            named = sum(map(bool, above)) >= min(2, self.width - 1) and self._is_names(above)
            return (at if named and extent(above) > 1 and not above[0].startswith("#") else 0), at
        if self._words(below) and self._is_names(below) and self._names_better(below, row):
            at += 1  # `row` names groups of columns
        return at + 1, at + 1

    def first_table_row(self) -> int:
        wide = [at for at in range(len(self.rows)) if self._is_wide(at)]
        # A short block above a gap and a row of names describes the table, however wide it is.
        for count, at in enumerate(wide[1:30], 1):
            after_gap = not any(self.rows[at - 1]) and any(self.rows[wide[count - 1]])
            names = self._words(self.rows[at]) == len(self.value_types) > 0 and self.rows[at] != self.rows[wide[0]]
            if after_gap and names and count < len(wide) - count:
                return at
        return self._past_settings(wide) if wide else next(at for at, row in enumerate(self.rows) if any(row))

    def _past_settings(self, wide: list[int]) -> int:
        """Instruments write settings, such as “Points,300”, above the names. They can be as wide as the table."""
        data = next((at for at in wide if self.rows[at] in self.body and not self._words(self.rows[at])), wide[0])
        top = data
        while top and self.is_wordy(self.rows[top - 1]):
            top -= 1
        has_settings = top < data and any(_is_setting(self.rows[at]) for at in wide if at < top)
        return next(at for at in wide if at >= top) if has_settings else wide[0]

    def is_wordy(self, row: Row) -> bool:
        """Words where the data have values, and no value."""
        values = (cell_type(row[at]) == kind for at, kind in self.value_types.items() if at < len(row))
        return self._words(row) > 0 and not any(values)

    def is_units(self, row: Row) -> bool:
        if any(row) and all(re.fullmatch(r"|-|[-=:+ ]{2,}", cell) for cell in row):
            return True  # a rule under the names, or "no unit" for every column
        words = self._words(row)
        if not words or any(cell_type(cell) in ("number", "date") for cell in row):
            return False
        bracketed = all(cell[0] in "([" for cell in row if cell)
        return words > 1 or bracketed or (not row[0] and self.width > 1)

    def _names_better(self, row: Row, above: Row) -> bool:
        """Whether `row` holds the names, rather than units or data with a slip in it."""
        if all(cell[:1].isdigit() and not cell.isdigit() for cell in row) or not any(map(str.isalnum, "".join(row))):
            return False  # formats such as 5s, or a rule
        if (more := len(set(row) - {""}) - len(set(above) - {""})) != 0:
            return more > 0
        for at in set(range(min(len(row), self.width))) - set(self.value_types):
            levels = [cells[at] for cells in self.body if at < len(cells)]
            if cell_type(row[at]) == "word" and row[at] not in levels and len(set(levels)) < len(levels):
                return True
        return False

    def _is_wide(self, at: int) -> bool:
        row = self.rows[at]
        filled = sum(map(bool, row))
        if not filled or row[0].startswith(("sep=", "```")):
            return False
        below = self.rows[at + 1] if at + 1 < len(self.rows) else []
        if row[0].startswith("#") and (cell_type(row[0]) == "word" or row[:1] == below[:1] == ["#"]):
            is_last = any(below) and not below[0].startswith("#") and not self._is_names(below)
            if not is_last and self.value_types:
                return False
        if row[0].endswith(":") and filled <= 2 and cell_type(row[0]) == "word":
            return False
        return filled >= self.filled or (extent(row) >= self.width and 2 * filled > self.filled)

    def _words(self, row: Row) -> int:
        """How many cells are not of their column's type."""
        return sum(cell_type(row[at]) not in (kind, "blank") for at, kind in self.value_types.items() if at < len(row))

    def _is_names(self, row: Row) -> bool:
        values = {at: row[at] for at, kind in self.value_types.items() if at < len(row) and cell_type(row[at]) == kind}
        words = self._words(row)
        if not values:
            return bool(words) or all(row) or not self.value_types
        if words >= len(values):
            return True
        # Years, or 0, 1, 2, may name columns that hold nothing of the sort.
        names = list(values.values())
        below = [cells[at] for cells in self.body if cells is not row for at in values if at < len(cells)]
        if all(map(_is_year, names)) and len(set(names)) == len(names):
            return bool(words) or (bool(below) and sum(map(_is_year, below)) < len(below) / 10)
        if words:
            return all(name.isdigit() for name in names) and len(set(names)) == len(names)
        counts_up = len(names) > 1 and names == [str(at) for at in range(len(names))]
        return counts_up and bool(below) and not any(cell.isdigit() for cell in below)


def _is_year(text: str) -> bool:
    return re.fullmatch(r"(18|19|20)\d\d", text) is not None


def _is_setting(row: Row) -> bool:
    numbers = sum(cell_type(cell) == "number" and not _is_year(cell) for cell in row)
    return cell_type(row[0]) == "word" and 0 < 2 * numbers <= sum(map(bool, row))
