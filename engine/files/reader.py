"""Reading a table, in stages: text, layout, parse, trimming, column repair."""

import io
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

import numpy as np

from .. import limits
from ..data.dataset import Dataset
from ..data.names import unused_name
from ..problems import Problem
from ..progress import checkpoint
from . import problems, workbook
from .cells import tidy_text
from .layout import HEAD_ROWS, Layout, Row, cell_type, decimal_votes, find_layout
from .numbers import is_missing, is_plain
from .options import AUTOMATIC, DateOrder, DecimalMark, Reading, ReadOptions
from .parse import Parser
from .raw import Block, RawColumn
from .repair import Habit, repair
from .separators import choose_splitter
from .text import decode, tidy_lines
from .trimming import trim_rows

_HEAD_BYTES = 200_000


def read_table(path: Path, options: ReadOptions = AUTOMATIC) -> Reading:
    """The content, not the suffix, tells a workbook from text."""
    checkpoint(0.0)
    try:
        problems.check_bytes(path.stat().st_size, limits.MAX_FILE_BYTES, "The file")
        raw = path.read_bytes()
    except OSError as error:
        raise problems.cannot_read(path, error) from error
    checkpoint(0.05)
    if workbook.is_workbook(raw):
        return _read_workbook(raw, options)
    raw, encoding, notes = decode(raw, options.encoding)
    return _read_text(raw, replace(options, sheet=None, encoding=encoding), notes)


def read_pasted(text: str) -> Reading:
    return _read_text(tidy_lines(text.encode(errors="replace")), AUTOMATIC, [])


def _read_workbook(raw: bytes, options: ReadOptions) -> Reading:
    sheet, sheets, notes = workbook.open_sheet(raw, options.sheet)
    with workbook.refusing_damage():
        layout = find_layout(sheet.head(HEAD_ROWS + max(0, options.header_row or 0)), options.header_row)
        block = sheet.parse(layout.first_row, len(layout.header))
    options = replace(options, sheet=sheet.cells.name, separator=None, encoding=None)
    # A cell that is a true number says nothing of how the texts are written.
    marks = _decimal_habit([list(column.texts[:HEAD_ROWS]) for column in block.columns], options)
    return replace(_Table(layout, options, marks).finish(block, notes)[0], sheets=sheets)


def _read_text(text: bytes, options: ReadOptions, notes: list[Problem]) -> Reading:
    lines = _head_lines(text, max(0, options.header_row or 0))
    head = b"".join(lines).decode(errors="replace")
    splitter = choose_splitter(head, options.separator)
    options = replace(options, separator=splitter.separator)
    split = list(splitter.rows(head, whole=sum(map(len, lines)) == len(text)))
    rows = [[tidy_text(cell) for cell in row] for row, _ in split]
    layout = find_layout(rows, options.header_row)
    start = sum(map(len, lines[: split[layout.first_row - 1][1]])) if layout.first_row else 0
    body = rows[layout.first_row :]
    table = _Table(layout, options, _decimal_habit(body, options))
    checkpoint(0.1)

    parser = Parser(splitter, len(layout.header), table.marks.styles[0], table.plain_columns(body))
    reading, misjudged = table.finish(parser.parse(text, start), notes)
    if misjudged:  # later rows showed that the spelling of these columns' numbers matters
        reading, _ = table.finish(replace(parser, plain=parser.plain - misjudged).parse(text, start), notes)
    return reading


def _head_lines(text: bytes, skipped: int) -> list[bytes]:
    lines, size = [], 0
    for line in islice(io.BytesIO(text), skipped + HEAD_ROWS):
        lines += line.splitlines(keepends=True)
        size += len(line)
        if size > _HEAD_BYTES and len(lines) > skipped + 10:
            break
    return lines


def _decimal_habit(rows: list[Row], options: ReadOptions) -> Habit[DecimalMark]:
    votes = decimal_votes(rows)
    mark = options.decimal or max(votes, key=votes.__getitem__, default=None)
    if mark is None:
        has_commas = any("," in cell and cell_type(cell) == "number" for row in rows for cell in row)
        mark = "," if options.separator == ";" and has_commas else "."
    certain = options.decimal is not None or (len(votes) == 1 and mark != options.separator)
    return Habit((".", ",") if mark == "." else (",", "."), certain)


@dataclass(frozen=True)
class _Table:
    """What the head of the file settled, and the stages that text and workbooks share."""

    layout: Layout
    options: ReadOptions
    marks: Habit[DecimalMark]

    def plain_columns(self, body: list[Row]) -> frozenset[int]:
        kinds, mark = self.options.kinds or {}, self.marks.styles[0]
        plain = set()
        for at, name in enumerate(self._names()[0]):
            cells = [row[at] for row in body if at < len(row) and not is_missing(row[at])]
            mostly_plain = sum(is_plain(cell, mark) for cell in cells) > 0.9 * len(cells)
            if mostly_plain and kinds.get(name, "number") == "number":
                plain.add(at)
        return frozenset(plain)

    def finish(self, block: Block, earlier: list[Problem]) -> tuple[Reading, set[int]]:
        """The reading, and the columns whose numbers were parsed on an assumption that proved wrong."""
        raws, trimmed = trim_rows(block, self.layout, self.marks.styles[0])
        names, renamed = self._names()
        kinds = self.options.kinds or {}
        notes = [*earlier, *self.layout.problems, *trimmed, *([problems.renamed(renamed)] if renamed else [])]
        if block.has_short_rows and not any(note.code in ("footer-rows", "comment-rows") for note in trimmed):
            notes.append(problems.short_rows())
        notes += [problems.unknown_kind_column(name) for name in kinds if name not in names]
        columns, misjudged, order = [], set(), self.options.date_order
        for at, (name, raw) in enumerate(zip(names, raws, strict=True)):
            checkpoint(0.8 + 0.2 * at / len(names))
            if not self.layout.header[at] and not raw.filled().any():
                continue
            had_numbers = not np.isnan(raw.numbers).all()
            repaired = repair(name, raw, kinds.get(name), self.marks, self._date_habit(raw, order))
            if had_numbers and repaired.decimal != self.marks.styles[0]:
                misjudged.add(at)
            columns.append(repaired.column)
            notes += repaired.problems + self._swallowed_rows(name, raw.texts)
            order = order or repaired.date_order
        if not columns:
            raise problems.no_table()
        decided = replace(
            self.options, header_row=self.layout.header_row, decimal=self.marks.styles[0], date_order=order
        )
        return Reading(Dataset.of(columns), decided, problems=tuple(notes)), misjudged

    def _names(self) -> tuple[list[str], list[str]]:
        """Unique names, and those of them that had to be numbered. A blank one stays over row names."""
        written = [" ".join(cell.splitlines()) for cell in self.layout.header]
        taken = set(written)
        names: dict[str, None] = {}
        renamed = []
        for at, name in enumerate(written):
            if not name and (at or not self.layout.header_row):
                name = unused_name(f"column {at + 1}", taken)
            elif name in names:
                renamed.append(name := unused_name(name, taken))
            names[name] = None
            taken.add(name)
        return list(names), renamed

    def _date_habit(self, raw: RawColumn, earlier: DateOrder | None) -> Habit[DateOrder]:
        dotted = any(text[:6].count(".") == 2 for text in raw.texts[:5])
        european = dotted or self.marks.styles[0] == "," or self.options.separator == ";"
        first = self.options.date_order or ("dmy" if european or earlier == "dmy" else "mdy")
        orders: tuple[DateOrder, ...] = (first, "dmy", "mdy", "ymd")
        return Habit(tuple(dict.fromkeys(orders)), self.options.date_order is not None)

    def _swallowed_rows(self, name: str, texts: Iterable[str]) -> list[Problem]:
        """Two stray quotation marks make one cell of all the rows between them."""
        separator, gaps = self.options.separator, len(self.layout.header) - 1
        for text in texts if separator and gaps else ():
            if "\n" in text and text.count(separator or "") >= gaps * text.count("\n"):
                return [problems.swallowed_rows(name, text)]
        return []
