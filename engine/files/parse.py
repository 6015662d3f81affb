"""Stage 3, for text: the rows of data become raw columns. A long file goes through pandas, in blocks, on threads."""

import io
import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import limits
from ..progress import checkpoint
from . import problems
from .numbers import MISSING_WORDS
from .options import FIXED, SPACES, DecimalMark
from .raw import Block, RawColumn
from .separators import Splitter

if TYPE_CHECKING:
    from pandas import Series

SHORT_FILE_BYTES = 300_000  # read sooner than pandas is imported
FIRST_BLOCK_BYTES = 4_000  # kept as text, so that repair sees how the numbers are written
BLOCK_BYTES = 2_000_000
_LINES_IN_A_CELL = 1000
_THREADS = min(4, os.cpu_count() or 1)


@dataclass(frozen=True)
class Parser:
    splitter: Splitter
    width: int
    decimal: DecimalMark
    plain: frozenset[int]  # the columns expected to hold plain numbers

    def parse(self, text: bytes, start: int) -> Block:
        if len(text) - start <= SHORT_FILE_BYTES:
            return Block.joined([self._as_text(text[start:])])
        first, *others = _cut(text, start)
        blocks = [self._as_text(text[first])]
        rows = blocks[0].height
        pool = ThreadPoolExecutor(_THREADS)
        try:
            for part, block in zip(others, pool.map(lambda part: self._in_bulk(text, part), others), strict=True):
                blocks.append(block)
                rows += block.height
                checkpoint(0.1 + 0.7 * part.stop / len(text))
                if len(blocks) == 2 and rows * len(others) * self.width > limits.MAX_CELLS:
                    problems.check_size(text.count(b"\n", start), self.width)  # refuse now, not minutes later
                problems.check_size(rows, self.width)
        finally:
            pool.shutdown(cancel_futures=True)
        return Block.joined(blocks)

    def _as_text(self, lines: bytes) -> Block:
        rows = [row for row, _ in self.splitter.rows(lines.decode(errors="replace"))]
        problems.check_size(len(rows), self.width)
        return Block.of_rows(rows, self.width)

    def _in_bulk(self, text: bytes, part: slice) -> Block:
        import pandas as pd

        separator = self.splitter.separator
        if separator == FIXED:
            return self._as_text(text[part])
        # A first row of the right width makes pandas refuse longer ones, which it would otherwise cut or shift.
        ruler = separator.join(['"0"'] * self.width).encode() + b"\n"
        lines = b"".join([ruler, memoryview(text)[part]])
        blanks: dict[Any, list[str]] = {
            at: ["", *MISSING_WORDS] if at in self.plain else [""] for at in range(self.width)
        }
        try:
            frame = pd.read_csv(
                io.BytesIO(lines),
                sep=r"\s+" if separator == SPACES else separator,
                header=None,
                decimal="." if self.decimal == separator else self.decimal,
                dtype={at: object for at in range(self.width) if at not in self.plain},
                na_values=blanks,
                keep_default_na=False,
                skipinitialspace=True,
                skip_blank_lines=False,
                low_memory=False,
                encoding_errors="replace",
            )
        except (pd.errors.ParserError, OverflowError):
            return self._as_text(text[part])
        block = Block([_raw_column(series) for _, series in frame.items()])
        if block.columns[-1].filled().all():
            return block
        filled = np.logical_or.reduce([column.filled() for column in block.columns])
        if 0 in self.plain and not filled.all():  # only their text tells rows of NA from blank ones
            return replace(self, plain=self.plain - {0})._in_bulk(text, part)
        if separator == SPACES:
            block.has_short_rows = any(1 < len(line.split()) < self.width for line in lines.splitlines())
        else:
            block.has_short_rows = lines.count(separator.encode()) < (filled.sum() + 1) * (self.width - 1)
        return block


def _raw_column(series: "Series[float]") -> RawColumn:
    """The column without the ruler's cell."""
    if series.dtype.kind in "iuf":
        numbers = series.to_numpy(np.float64)[1:]
        if not np.isinf(numbers).any():
            return RawColumn(numbers)
    codes, texts = series.iloc[1:].factorize(use_na_sentinel=True)
    return RawColumn(np.full(len(codes), np.nan), codes.astype(np.int32), list(map(str, texts.tolist())))


def _cut(text: bytes, start: int) -> Iterator[slice]:
    """Blocks of whole rows: each ends at a line end outside quotes."""
    size = FIRST_BLOCK_BYTES
    while start < len(text):
        end = _line_end(text, start + size)
        if text.find(b'"', start, end) >= 0:
            end = _past_quotes(text, start, end)
        yield slice(start, end)
        start, size = end, BLOCK_BYTES


def _past_quotes(text: bytes, start: int, end: int) -> int:
    quotes, later = text.count(b'"', start, end), end
    for _ in range(_LINES_IN_A_CELL):
        if quotes % 2 == 0:
            return later
        line, later = later, _line_end(text, later)
        quotes += text.count(b'"', line, later)
    return end  # the odd one opened nothing, as in 5" for inches


def _line_end(text: bytes, position: int) -> int:
    return text.find(b"\n", position) + 1 or len(text)
