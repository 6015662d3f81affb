"""Stage 4: rows that are not data go: blank ones, comments, repeated headers, footers and totals."""

import math
import re
from itertools import takewhile

import numpy as np

from ..arrays import Ints
from ..problems import Problem
from ..progress import checkpoint
from . import problems
from .layout import Layout
from .numbers import parse_number
from .options import DecimalMark
from .raw import Block, RawColumn
from .shape import cell_type

_TOTAL = re.compile(
    r"((grand|overall|sub)[ -]?)?(totals?|totale|totaal|sum|summe|suma|gesamt|insgesamt|итого|всего|合计|总计|合計)\W*",
    re.IGNORECASE,
)
_MEAN = re.compile(r"(mean|average|avg|mittelwert|moyenne)\W*", re.IGNORECASE)
_STATISTIC = re.compile(
    rf"{_TOTAL.pattern}|{_MEAN.pattern}|(median|mode|min(imum)?|max(imum)?|range|count|n|var(iance)?|s\.?[de]|sem"
    r"|(std?|standard)\W*(dev(iation)?|err(or)?)?)\W*",
    re.IGNORECASE,
)
_NOTE = re.compile(r"(sources?|notes?)\b.*:|[*©]|```|\(\d+ rows", re.IGNORECASE)
_LAST_ROWS = 30
_GAPS = 20
_MOST_SETTINGS = 200
_SUMMED_ROWS = 20_000  # past this, only its label marks a row of totals


def trim_rows(block: Block, layout: Layout, decimal: DecimalMark) -> tuple[list[RawColumn], list[Problem]]:
    trimmer = _Trimmer(block, layout, decimal)
    trimmer.drop_long_rows()
    trimmer.drop_comments_and_headers()
    trimmer.drop_later_tables()
    trimmer.drop_footers()
    trimmer.drop_statistics()
    trimmer.drop_totals()
    trimmer.report_other_totals()
    if not trimmer.kept.all():
        for at, column in enumerate(block.columns):
            checkpoint()
            block.columns[at] = column.keep(trimmer.kept)
    return block.columns, trimmer.problems


def _is_remark(text: str) -> bool:
    """Of a text that starts with #, as #N/A also does."""
    return text == "#" or cell_type(text) == "word"


class _Trimmer:
    def __init__(self, block: Block, layout: Layout, decimal: DecimalMark) -> None:
        self.block, self.layout, self.decimal = block, layout, decimal
        self.problems: list[Problem] = []
        self.filled = block.filled()
        self.kept = self.filled.copy()
        sample = [self._cells(row) for row in np.flatnonzero(self.kept[:1000])[:20].tolist()]
        types = [[cell_type(cell) for cell in cells] for cells in zip(*sample, strict=True)]
        self.numeric = [at for at, found in enumerate(types) if found.count("number") > found.count("word")]

    def drop_long_rows(self) -> None:
        if long_rows := self.block.long_rows:
            advice = "Put quotation marks around cells that hold the separator, or set another separator."
            example = next(iter(long_rows.values()))
            numbers = self._numbered(list(long_rows))
            self.problems.append(problems.left_out("long-rows", numbers, "more cells than columns", example, advice))

    def drop_comments_and_headers(self) -> None:
        first = self.block.columns[0]
        comments = self._rows_with(first, [text[0] == "#" and _is_remark(text) for text in first.texts])
        if len(comments) < self.kept.sum() / 2:
            self._drop([row for row in comments if self._is_comment(self._cells(row))], "comment-rows", "comments")
        if self.numeric and self.layout.header_row:
            column, name = self.block.columns[self.numeric[-1]], self.layout.header[self.numeric[-1]]
            suspects = self._rows_with(column, [text == name for text in column.texts])
            again = [row for row in suspects if self._cells(row) == self.layout.header]
            self._drop(again if cell_type(name) == "word" else [], "repeated-header", "the header again")

    def drop_later_tables(self) -> None:
        """After a gap, new names over the numbers begin another table, and keys down to the end are settings."""
        if not self.numeric or self.kept.all():
            return
        starts = np.flatnonzero(self.kept[1:] & ~self.kept[:-1]) + 1
        for start in starts[starts > np.argmax(self.kept)][-_GAPS:].tolist():
            rest = start + np.flatnonzero(self.kept[start:])
            if len(rest) > 1 and self._follows_gap(start) and self._is_another_part(rest):
                advice = "To read that part, give it a file or sheet of its own."
                self._drop(rest.tolist(), "footer-rows", "notes or another table below the first", advice)
                return

    def drop_statistics(self) -> None:
        """Last rows such as Mean, SD, Min, if a gap or their own figures show that they are no levels."""
        first, last = self.block.columns[0], self._last_rows()
        rows = list(takewhile(lambda row: _STATISTIC.fullmatch(first.text_at(row)), last))[::-1]
        if not rows or not self.numeric or any(np.count_nonzero(first.codes == first.codes[row]) > 1 for row in rows):
            return
        is_parted = not self.filled[rows[0] - 1] and self.filled[max(rows[0] - 3, 0) : rows[0] - 1].all()
        several = len(rows) > 1 and any(self._is_summary(row, rows[0]) for row in rows)
        if is_parted or several or 2 < len(rows) < len(last) / 4:
            self._drop(rows, "total-row", "totals of the rows above")
        elif len(rows) > 1:
            self.problems.append(problems.kept_totals(self._numbered(rows)))

    def drop_footers(self) -> None:
        footers: list[int] = []
        wordy: list[int] = []
        for row in self._last_rows() if self.numeric else []:
            cells = self._cells(row)
            numbers = sum(cell_type(cells[at]) == "number" for at in self.numeric)
            if numbers > (len(self.numeric) / 2 if _NOTE.match(cells[0]) else 0):
                break
            wordy.append(row)
            misplaced = any(cell_type(cells[at]) == "word" for at in self.numeric if at == 0 or not cells[-1])
            has_words = any(cell_type(cell) == "word" for cell in cells)
            sentence = cells[0].count(" ") >= 5 or _NOTE.match(cells[0])
            if has_words and (misplaced or sentence or not self.filled[row - 1]):
                footers = wordy.copy()
        self._drop(footers[::-1], "footer-rows", "notes below the table")

    def drop_totals(self) -> None:
        last = self._last_rows()[:3]
        for count in range(len(last), 0, -1):
            if all(self._is_summary(row, last[count - 1]) for row in last[:count]):
                self._drop(last[:count][::-1], "total-row", "totals of the rows above")
                return

    def report_other_totals(self) -> None:
        first = self.block.columns[0]
        labels = first.texts if len(first.texts) <= _SUMMED_ROWS else ()
        if rows := self._rows_with(first, [bool(_TOTAL.fullmatch(text)) or text.endswith(" Total") for text in labels]):
            self.problems.append(problems.kept_totals(self._numbered(rows)))

    def _follows_gap(self, row: int) -> bool:
        """A blank row, perhaps with a comment under it."""
        blank = any(not self.filled[above] and above not in self.block.long_rows for above in (row - 1, row - 2))
        return blank and self._cells(row - 1) != self.layout.header

    def _is_another_part(self, rows: Ints) -> bool:
        cells = self._cells(int(rows[0]))
        if len(self.numeric) > 1 and all(cell_type(cells[at]) == "word" for at in self.numeric):
            return True
        keys = (cell_type(self.block.columns[0].text_at(row)) == "word" for row in map(int, rows))
        return 0 in self.numeric and len(cells) <= 3 and len(rows) <= _MOST_SETTINGS and all(keys)

    def _is_comment(self, cells: list[str]) -> bool:
        has_numbers = any(cell_type(cell) == "number" for cell in cells)
        return 0 in self.numeric or cells[0].startswith("# ") or (bool(self.numeric) and not has_numbers)

    def _is_summary(self, row: int, end: int) -> bool:
        """Whether `row` sums up the rows before `end`."""
        cells = self._cells(row)
        if not self.numeric or all(cell_type(cell) in ("number", "date") for cell in cells):
            return False
        at, label = next(((at, cell) for at, cell in enumerate(cells) if cell_type(cell) == "word"), (0, ""))
        column = self.block.columns[at]
        if label and np.count_nonzero(column.codes == column.codes[row]) > 1:
            return False  # a level like any other
        if _TOTAL.fullmatch(label):
            return True
        above = np.flatnonzero(self.kept[:end]).tolist() if end * len(self.numeric) <= 10 * _SUMMED_ROWS else []
        is_mean = bool(_MEAN.fullmatch(label))
        needed = 1 if is_mean or _TOTAL.match(label) else max(2, len(self.numeric) // 2)
        if len(above) < (2 if needed == 1 else 4):
            return False
        return sum(self._sums_up(self.block.columns[at], row, above, is_mean) for at in self.numeric) >= needed

    def _sums_up(self, column: RawColumn, row: int, above: list[int], as_mean: bool) -> bool:
        claimed = parse_number(column.text_at(row), self.decimal)
        total, count = 0.0, 0
        for value in (parse_number(column.text_at(at), self.decimal) for at in above):
            if not math.isnan(value):
                if not as_mean and value >= claimed > 0 and count == 0:
                    return False  # the usual case, settled at once
                total, count = total + value, count + 1
        if as_mean:
            return count > 0 and math.isclose(total / count, claimed, rel_tol=0.01)
        return count > 1 and claimed != 0 and math.isclose(total, claimed, rel_tol=1e-6)

    def _last_rows(self) -> list[int]:
        """From the end, and never the first row."""
        return [int(row) for row in np.flatnonzero(self.kept)[1:][::-1][:_LAST_ROWS]]

    def _rows_with(self, column: RawColumn, wanted_texts: list[bool]) -> list[int]:
        if not any(wanted_texts):
            return []
        found = np.array([*wanted_texts, False])[column.codes] & self.kept[: len(column.codes)]
        return [int(row) for row in np.flatnonzero(found)]

    def _cells(self, row: int) -> list[str]:
        return [column.text_at(row) for column in self.block.columns]

    def _numbered(self, rows: list[int]) -> list[int]:
        return [self.layout.first_row + row + 1 for row in rows]

    def _drop(self, rows: list[int], code: str, what: str, advice: str = "") -> None:
        if rows:
            self.kept[rows] = False
            example = " ".join(filter(None, self._cells(rows[0])))
            self.problems.append(problems.left_out(code, self._numbered(rows), what, example, advice))
