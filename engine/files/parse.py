"""Stage 3, for text: the rows of data become raw columns. A long file goes through pandas, in blocks, on threads."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from .. import limits
from ..progress import checkpoint
from . import problems
from .numbers import parse_number
from .options import FIXED, DecimalMark
from .raw import Block, RawColumn
from .separators import Splitter
from .shape import cell_type
from .text import Source

if TYPE_CHECKING:
    from .bulk import BulkParser

SHORT_FILE_BYTES = 300_000  # read sooner than pandas is imported
FIRST_BLOCK_BYTES = 4_000  # kept as text, so that repair sees how the numbers are written
BLOCK_BYTES = 4_000_000
_ONE_CALL_BYTES = 250_000_000  # a call cannot be cancelled, and this much takes under a second
_LINES_IN_A_CELL = 1000
_THREADS = min(4, os.cpu_count() or 1)


@dataclass(frozen=True)
class Body:
    """The rows of data: the text from the byte `start` on, which is after `skipped_rows` rows."""

    source: Source
    start: int
    skipped_rows: int


@dataclass(frozen=True)
class Parser:
    splitter: Splitter
    width: int
    decimal: DecimalMark
    plain: frozenset[int]  # the columns expected to hold plain numbers

    def parse(self, body: Body) -> Block:
        if len(body.source.text) - body.start <= SHORT_FILE_BYTES:
            return Block.joined([self._as_text(body.source.text[body.start :])])
        from .bulk import BulkParser

        bulk = BulkParser(self.splitter.separator, self.width, self.decimal, self.plain)
        first, *others = _cut(body.source.text, body.start)
        head = Block.joined([self._as_text(body.source.text[first])])
        if head.height * self.width * len(body.source.text) > limits.MAX_CELLS * (first.stop - first.start):
            problems.check_size(body.source.text.count(b"\n", body.start), self.width)  # refuse now, not minutes later
        return self._in_one_call(bulk, body, head) or self._in_blocks(bulk, body.source.text, head, others)

    def _in_one_call(self, bulk: "BulkParser", body: Body, head: Block) -> Block | None:
        path = body.source.path
        if not path or not self.plain or len(body.source.text) > _ONE_CALL_BYTES or bulk.separator == FIXED:
            return None
        repetitive = {at for at, column in enumerate(head.columns) if _is_repeated_words(column)} - self.plain
        body.source.release()
        block = bulk.parse_file(path, body.skipped_rows, repetitive)
        if block is None:
            return None
        for at in self.plain:
            numbers, start = block.columns[at].numbers, head.columns[at]
            expected = [parse_number(start.text_at(row), self.decimal) for row in range(head.height)]
            if not np.array_equal(numbers[: head.height], expected, equal_nan=True):
                return None  # pandas counted the rows above the data differently
            numbers[: head.height] = np.nan
            block.columns[at] = RawColumn(numbers, start.codes, start.texts)
        return block

    def _in_blocks(self, bulk: "BulkParser", text: bytes, head: Block, parts: list[slice]) -> Block:
        def parse_part(part: slice) -> Block:
            block = None if bulk.separator == FIXED else bulk.parse_lines(memoryview(text)[part])
            return block or self._as_text(text[part])

        blocks, rows = [head], head.height
        pool = ThreadPoolExecutor(_THREADS)
        try:
            for part, block in zip(parts, pool.map(parse_part, parts), strict=True):
                blocks.append(block)
                rows += block.height
                problems.check_size(rows, self.width)
                checkpoint(0.1 + 0.7 * part.stop / len(text))
        finally:
            pool.shutdown(cancel_futures=True)
        return Block.joined(blocks)

    def _as_text(self, lines: bytes) -> Block:
        rows = [row for row, _ in self.splitter.rows(lines.decode())]
        problems.check_size(len(rows), self.width)
        return Block.of_rows(rows, self.width)


def _is_repeated_words(column: RawColumn) -> bool:
    """pandas' categories are quick, but it respells those that are all numbers or truth values: 01 as 1."""
    words = (cell_type(text) == "word" and text.lower() not in ("true", "false") for text in column.texts)
    return len(column.texts) < len(column.numbers) and any(words)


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
