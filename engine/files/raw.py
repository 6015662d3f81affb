"""Columns between parsing and repair: the numbers that were plain, and each different text once."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats, Mask
from ..data.column import exact_text
from ..progress import checkpoint
from .cells import tidy_text

Codes = NDArray[np.int32]
NO_TEXT = -1


@dataclass(frozen=True)
class RawColumn:
    """A cell is a number, or a text, or blank. Texts may stop short of the last row, which spares
    a long column of plain numbers the cost of codes."""

    numbers: Floats
    codes: Codes = field(default_factory=lambda: np.empty(0, np.int32))
    texts: Sequence[str] = ()

    @classmethod
    def of_cells(cls, cells: Sequence[str | float]) -> Self:
        seen: dict[str, int] = {}
        codes = [seen.setdefault(cell, len(seen)) if isinstance(cell, str) else NO_TEXT for cell in cells]
        numbers = [np.nan if isinstance(cell, str) else cell for cell in cells]
        return cls(np.array(numbers, np.float64), np.array(codes, np.int32), list(seen))

    def tidied(self) -> "RawColumn":
        joined = "\n".join(self.texts)
        if (
            joined.isascii()
            and "'" not in joined
            and all(self.texts)
            and [*map(str.strip, self.texts)] == [*self.texts]
        ):
            return self
        return _join([self])

    def text_at(self, row: int) -> str:
        if row < len(self.codes) and self.codes[row] != NO_TEXT:
            return self.texts[int(self.codes[row])]
        return "" if np.isnan(self.numbers[row]) else exact_text(self.numbers[row])

    def filled(self) -> Mask:
        filled: Mask = ~np.isnan(self.numbers)
        filled[: len(self.codes)] |= self.codes != NO_TEXT
        return filled

    def values(self, value_of_text: Floats) -> Floats:
        """Every cell's value, given that of each text. This writes into `numbers`."""
        has_text = self.codes != NO_TEXT
        self.numbers[: len(self.codes)][has_text] = value_of_text[self.codes[has_text]]
        return self.numbers

    def keep(self, rows: Mask) -> "RawColumn":
        return RawColumn(self.numbers[rows], self.codes[rows[: len(self.codes)]], self.texts)


@dataclass
class Block:
    """Consecutive rows of a table, blank ones included."""

    columns: list[RawColumn]
    long_rows: dict[int, str] = field(default_factory=dict)  # blanked for having too many cells
    has_short_rows: bool = False

    @classmethod
    def of_rows(cls, rows: Sequence[Sequence[str | float]], width: int) -> Self:
        long_rows = {
            at: " ".join(map(str, row))
            for at, row in enumerate(rows)
            if len(row) > width and any(str(cell).strip() for cell in row[width:])
        }
        fitting = [() if at in long_rows else row[:width] for at, row in enumerate(rows)]
        columns = [RawColumn.of_cells(cells[1:]) for cells in zip_longest([""] * width, *fitting, fillvalue="")]
        return cls(columns, long_rows, any(1 < len(row) < width for row in rows))

    @classmethod
    def joined(cls, blocks: list["Block"]) -> Self:
        """One block with tidy texts. It empties `blocks` as it goes, so that the table is never held twice."""
        long_rows: dict[int, str] = {}
        start = 0
        for block in blocks:
            long_rows |= {start + at: text for at, text in block.long_rows.items()}
            start += block.height
        columns = [_join([block.columns.pop() for block in blocks]) for _ in range(len(blocks[0].columns))]
        return cls(columns[::-1], long_rows, any(block.has_short_rows for block in blocks))

    def filled(self) -> Mask:
        """The rows that are not blank."""
        filled = np.zeros(self.height, bool)
        for column in self.columns:
            filled |= column.filled()
            if filled.all():
                break
        return filled

    @property
    def height(self) -> int:
        return len(self.columns[0].numbers)


def _join(parts: list[RawColumn]) -> RawColumn:
    checkpoint()
    seen = {"": NO_TEXT}
    codes = []
    for part in parts[: max((at + 1 for at, part in enumerate(parts) if len(part.codes)), default=0)]:
        checkpoint()
        renumbered = _number_texts(part.texts, seen)[part.codes]
        codes.append(np.pad(renumbered, (0, len(part.numbers) - len(renumbered)), constant_values=NO_TEXT))
    numbers = np.concatenate([part.numbers for part in parts])
    return RawColumn(numbers, np.concatenate([*codes, np.empty(0, np.int32)]), list(seen)[1:])


def _number_texts(texts: Iterable[str], seen: dict[str, int]) -> Codes:
    """The last entry is where NO_TEXT, as an index, lands."""
    return np.array([*(seen.setdefault(tidy_text(text), len(seen) - 1) for text in texts), NO_TEXT], np.int32)
