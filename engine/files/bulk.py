"""Many rows at once, through pandas' parser, which rounds numbers correctly and lets other threads run."""

import io
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from .numbers import MISSING_WORDS
from .options import SPACES, DecimalMark
from .raw import Block, RawColumn

_BLANKS = ["", *MISSING_WORDS]


@dataclass(frozen=True)
class BulkParser:
    """Its methods give None for rows that need more care than pandas takes."""

    separator: str
    width: int
    decimal: DecimalMark
    plain: frozenset[int]  # the columns expected to hold plain numbers

    def parse_lines(self, lines: memoryview) -> Block | None:
        # A first row of the right width makes pandas refuse longer ones, which it would otherwise cut or shift.
        ruled = b"".join([self.separator.join(['"0"'] * self.width).encode(), b"\n", lines])
        frame = self._read(
            io.BytesIO(ruled),
            dtype={at: object for at in range(self.width) if at not in self.plain} or None,
            low_memory=False,
        )
        if frame is None:
            return None
        block = Block([_raw_column(series) for _, series in frame.iloc[1:].items()])
        if block.columns[-1].filled().all():
            return block
        filled = block.filled()
        if 0 in self.plain and not filled.all():  # only their text tells rows of NA from blank ones
            return replace(self, plain=self.plain - {0}).parse_lines(lines)
        if self.separator == SPACES:
            block.has_short_rows = any(1 < len(line.split()) < self.width for line in ruled.splitlines())
        else:
            block.has_short_rows = ruled.count(self.separator.encode()) < (filled.sum() + 1) * (self.width - 1)
        return block

    def parse_file(self, path: Path, skipped_rows: int, repetitive: set[int]) -> Block | None:
        """A regular file, with no blank in its last column. Given a path, pandas copies less and is twice as fast."""
        dtypes = {
            at: np.float64 if at in self.plain else "category" if at in repetitive else object
            for at in range(self.width)
        }
        all_plain = len(self.plain) == self.width
        frame = self._read(path.resolve(), skiprows=skipped_rows, dtype=np.float64 if all_plain else dtypes)
        if frame is None or frame.shape[1] != self.width:
            return None
        if not all(isinstance(level, str) for at in repetitive for level in frame[at].cat.categories.tolist()):
            return None  # it respelled some
        block = Block([_raw_column(series).tidied() for _, series in frame.items()])
        regular = block.columns[-1].filled().all() and not any(block.columns[at].texts for at in self.plain)
        return block if regular else None

    def _read(self, source: Path | io.BytesIO, **options: Any) -> pd.DataFrame | None:
        blanks: dict[Any, list[str]] = {at: _BLANKS if at in self.plain else [""] for at in range(self.width)}
        try:
            frame: pd.DataFrame = pd.read_csv(
                source,
                sep=r"\s+" if self.separator == SPACES else self.separator,
                header=None,
                decimal="." if self.decimal == self.separator else self.decimal,
                na_values=blanks,
                keep_default_na=False,
                skipinitialspace=True,
                skip_blank_lines=False,
                compression=None,
                **options,
            )
        except (ValueError, OverflowError, OSError):
            return None
        return frame


def _raw_column(series: "pd.Series[Any]") -> RawColumn:
    if series.dtype.kind in "iuf":
        numbers = series.to_numpy(np.float64)
        if not np.isinf(numbers).any():
            numbers.flags.writeable = True  # the frame, which pandas was protecting, is not used again
            return RawColumn(numbers)
    codes, texts = series.factorize()
    return RawColumn(np.full(len(codes), np.nan), codes.astype(np.int32), [str(text) for text in texts.tolist()])
