"""Stage 2: where the table starts, what its columns are called and which decimal mark it uses, from its first rows."""

import math
from collections import Counter
from dataclasses import dataclass

from ..problems import Problem, SlopewiseError
from . import problems
from .numbers import parse_number
from .options import DecimalMark
from .shape import Row, Shape, cell_type, extent

HEAD_ROWS = 200


@dataclass(frozen=True)
class Layout:
    header_row: int  # as in ReadOptions
    first_row: int  # the number of rows above the data
    header: Row  # a cell for each column, blank where it has no name
    problems: list[Problem]


def decimal_votes(rows: list[Row]) -> Counter[DecimalMark]:
    """How many cells are numbers with the one mark only."""
    votes: Counter[DecimalMark] = Counter()
    for cell in (cell for row in rows for cell in row if "." in cell or "," in cell):
        point, comma = (not math.isnan(value) for value in (parse_number(cell, "."), parse_number(cell, ",")))
        if point != comma:
            votes["." if point else ","] += 1
    return votes


def find_layout(rows: list[Row], chosen_header: int | None) -> Layout:
    """`rows` are the first of the file, tidied, blank ones included."""
    if not any(map(any, rows)):
        raise problems.no_table()
    if chosen_header is not None and not 0 <= chosen_header <= len(rows):
        raise SlopewiseError(
            "bad-header-row", f"There is no row {chosen_header}. Set another header row, or 0 for none."
        )
    shape = Shape(rows[chosen_header or 0 :] if any(map(any, rows[chosen_header or 0 :])) else rows)
    if chosen_header is None:
        header_row, first_row = shape.find_header()
    else:
        header_row, first_row = chosen_header, chosen_header if chosen_header else shape.first_table_row()
    header = rows[header_row - 1] if header_row else []
    if header_row and first_row < len(rows) and shape.is_units(rows[first_row]):
        first_row += 1
        while first_row < len(rows) - 1 and shape.is_wordy(rows[first_row]):
            first_row += 1
    joined = _with_groups(header, rows[header_row - 2]) if header_row > 1 else None
    notes = [problems.no_header()] if chosen_header is None and not header_row else []

    if joined:
        header = joined
    elif header[:1] == ["#"] and len(header) == shape.width + 1:  # a header written as a comment
        header = header[1:]
    elif len(header) == shape.width - 1 > 0 and _has_row_names(rows[first_row:], shape.width):
        notes.append(problems.row_names(header[0]))
        header = ["", *header]
    width = max(shape.width, len(header)) if header_row else max(map(len, rows[first_row:]), default=1)
    problems.check_size(1, width)
    notes += [problems.joined_header(header_row, joined[-1])] if joined else []
    used = (header_row, header_row - 1) if joined else (header_row,)
    skipped = [n for n, row in enumerate(rows[:first_row], 1) if any(row) and n not in used]
    if skipped and (chosen_header is None or skipped[-1] > header_row):
        example = " ".join(filter(None, rows[skipped[0] - 1]))
        advice = "If the names are elsewhere, set the header row."
        notes.append(problems.left_out("rows-above", skipped, "titles, notes or units above the data", example, advice))
    return Layout(header_row, first_row, header + [""] * (width - len(header)), notes)


def _with_groups(names: Row, above: Row) -> Row | None:
    """Names that repeat, each after the group that the row above puts it in, if that tells them apart."""
    named = [name for name in names if name]
    if len(set(named)) == len(named) or not any(above):
        return None
    groups = [next(filter(None, above[at::-1]), "") for at in range(extent(names))]
    joined = [" ".join(dict.fromkeys(pair)).strip() for pair in zip(groups, names, strict=False)]
    return joined if len(set(joined)) == len(joined) else None


def _has_row_names(body: list[Row], width: int) -> bool:
    """R writes no name over its row names, which never repeat."""
    names = [row[0] for row in body if extent(row) == width]
    return len(set(names)) == len(names) and all(name.isdigit() or cell_type(name) == "word" for name in names)
