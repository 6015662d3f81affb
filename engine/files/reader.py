"""Reading a table, in stages: text, layout, parse, trimming, column repair."""

import io
from dataclasses import replace
from itertools import islice
from pathlib import Path

from ..problems import Problem, SlopewiseError
from ..progress import checkpoint
from . import problems, workbook
from .assembly import Table, decimal_habit
from .cells import tidy_text
from .layout import HEAD_ROWS, find_layout
from .options import AUTOMATIC, Reading, ReadOptions
from .parse import Body, Parser
from .separators import choose_splitter
from .shape import cell_type
from .text import Source, decode, read_bytes, tidy_lines

_HEAD_BYTES = 200_000


def read_table(path: Path, options: ReadOptions = AUTOMATIC) -> Reading:
    """The content, not the suffix, tells a workbook from text."""
    checkpoint(0.0)
    raw = read_bytes(path)
    checkpoint(0.05)
    if workbook.is_workbook(raw):
        return _read_workbook(raw, options)
    if options.sheet is not None:
        raise SlopewiseError("unknown-sheet", "This is a text file, which has no sheets. Leave the sheet out.")
    source, encoding, notes = decode(raw, path, options.encoding)
    del raw  # so that the source can free it
    return _read_text(source, replace(options, encoding=encoding), notes)


def read_pasted(text: str, options: ReadOptions = AUTOMATIC) -> Reading:
    return _read_text(
        Source(tidy_lines(text.encode(errors="replace"))), replace(options, sheet=None, encoding=None), []
    )


def _read_workbook(raw: bytes, options: ReadOptions) -> Reading:
    sheet, sheets, notes = workbook.open_sheet(raw, options.sheet)
    with workbook.refusing_damage():
        layout = find_layout(sheet.head(HEAD_ROWS + max(0, options.header_row or 0)), options.header_row)
        block = sheet.parse(layout.first_row, len(layout.header))
    if any(row >= layout.first_row for row in sheet.merged_down):
        notes = [*notes, problems.merged_cells()]
    options = replace(options, sheet=sheet.cells.name, separator=None, encoding=None)
    # A cell that is a true number says nothing of how the texts are written.
    marks = decimal_habit([list(column.texts[:HEAD_ROWS]) for column in block.columns], options)
    return replace(Table(layout, options, marks).finish(block, notes)[0], sheets=sheets)


def _read_text(source: Source, options: ReadOptions, notes: list[Problem]) -> Reading:
    lines = _head_lines(source.text, max(0, options.header_row or 0))
    head = b"".join(lines).decode(errors="replace")
    splitter = choose_splitter(head, options.separator)
    chosen, options = options.separator, replace(options, separator=splitter.separator)
    split = list(splitter.rows(head, whole=sum(map(len, lines)) == len(source.text)))
    rows = [[tidy_text(cell) for cell in row] for row, _ in split]
    layout = find_layout(rows, options.header_row)
    start = sum(map(len, lines[: split[layout.first_row - 1][1]])) if layout.first_row else 0
    sample, body = rows[layout.first_row :], Body(source, start, layout.first_row)
    table = Table(layout, options, decimal_habit(sample, options))
    if (
        not chosen
        and sample
        and all(len(row) == 1 and row[0].count(",") == 1 for row in sample)
        and cell_type(sample[0][0]) == "number"
    ):
        notes = [*notes, problems.one_column_of_commas(sample[0][0])]
    checkpoint(0.1)

    parser = Parser(splitter, len(layout.header), table.marks.styles[0], table.plain_columns(sample))
    reading, misjudged = table.finish(parser.parse(body), notes)
    if misjudged:  # later rows showed that the spelling of these columns' numbers matters
        reading, _ = table.finish(replace(parser, plain=parser.plain - misjudged).parse(body), notes)
    return reading


def _head_lines(text: bytes, skipped: int) -> list[bytes]:
    lines, size = [], 0
    for line in islice(io.BytesIO(text), skipped + HEAD_ROWS):
        lines += line.splitlines(keepends=True)
        size += len(line)
        if size > _HEAD_BYTES and len(lines) > skipped + 10:
            break
    return lines
