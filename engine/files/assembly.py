"""From raw columns to a named, repaired table: the stages that text and workbooks share."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from ..data.dataset import Dataset
from ..data.names import unused_name
from ..problems import Problem
from ..progress import checkpoint
from . import problems
from .layout import Layout, decimal_votes
from .numbers import is_missing, is_plain
from .options import DateOrder, DecimalMark, Reading, ReadOptions
from .raw import Block, RawColumn
from .repair import SLIP_SHARE, Habit, repair
from .shape import Row, cell_type
from .trimming import trim_rows


def decimal_habit(rows: list[Row], options: ReadOptions) -> Habit[DecimalMark]:
    votes = decimal_votes(rows)
    numbers = [cell for row in rows for cell in row if ("." in cell or "," in cell) and cell_type(cell) == "number"]
    if votes.total() <= SLIP_SHARE * len(numbers):
        votes.clear()
    mark = options.decimal or max(votes, key=votes.__getitem__, default=None)
    if mark is None:
        mark = "," if options.separator == ";" and 2 * sum("," in cell for cell in numbers) > len(numbers) else "."
    certain = options.decimal is not None or (len(votes) == 1 and mark != options.separator)
    return Habit((".", ",") if mark == "." else (",", "."), certain)


@dataclass(frozen=True)
class Table:
    """What the head of the file settled."""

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
        if self.layout.header_row and (nameless := {column.name for column in columns} & self._made_up(names)):
            notes.append(problems.unnamed(len(nameless)))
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

    def _made_up(self, names: list[str]) -> set[str]:
        return {name for name, written in zip(names, self.layout.header, strict=True) if name and not written}

    def _date_habit(self, raw: RawColumn, earlier: DateOrder | None) -> Habit[DateOrder]:
        dotted = any(text[:6].count(".") == 2 for text in raw.texts[:5])
        european = dotted or self.marks.styles[0] == "," or self.options.separator == ";"
        first = self.options.date_order or ("dmy" if european or earlier == "dmy" else "mdy")
        orders: tuple[DateOrder, ...] = (first, "dmy", "mdy", "ymd")
        return Habit(tuple(dict.fromkeys(orders)), self.options.date_order is not None)

    def _swallowed_rows(self, name: str, texts: Iterable[str]) -> list[Problem]:
        """Two stray quotation marks make one cell of all the rows between them."""
        separator, gaps = self.options.separator or "", len(self.layout.header) - 1
        for text in (text for text in texts if separator in text) if separator and gaps else ():
            # Ditto marks in the first or last column leave their line break at an end, where it was trimmed.
            breaks = text.count("\n") or int(separator in (text[0], text[-1]))
            if breaks and text.count(separator) >= gaps * breaks:
                return [problems.swallowed_rows(name, text)]
        return []
