"""Applies a Design to a table, a chunk at a time, so that no pass holds a copy of the data."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats, Ints, Mask
from ..data.chunked import CHUNK_ROWS, Chunked
from ..data.column import Column
from ..data.dataset import Dataset
from ..parallel import parallel_map, parallel_sum
from . import problems
from .design import Design, Feature

R = TypeVar("R")
T = TypeVar("T", bound=np.generic)

# Smaller blocks have the threads queue at the interpreter's lock; larger ones gain nothing and make each edit dearer.
BLOCK_CELLS = 300_000


def level_positions(levels: Sequence[str], column: Column) -> Floats:
    """For each of the column's codes, its position in `levels` or NaN. A last NaN serves blanks."""
    positions = {level: position for position, level in enumerate(levels)}
    return np.array([*(positions.get(level, np.nan) for level in column.levels), np.nan], np.float64)


def level_numbers(levels: Sequence[str], column: Column, cells: Floats, positions: Floats | None = None) -> Floats:
    """Each cell's position in `levels`, or NaN. A number column's levels are two classes.
    Passing the column's `level_positions` saves finding them again."""
    if column.kind == "category":
        positions = level_positions(levels, column) if positions is None else positions
        return positions[np.where(np.isnan(cells), -1, cells).astype(np.int64)]
    negative, positive = map(float, levels)
    return np.where((cells == negative) | (cells == positive), cells == positive, np.nan)


@dataclass(frozen=True)
class Block:
    """The usable rows of some adjacent chunks."""

    chunks: range
    values: Floats  # a row for each working term, then the anchored target; a column for each row of data
    kept: Mask | None  # which of the chunks' rows these are; None for all
    blank: int = 0  # rows left out for a blank
    unusable: int = 0  # rows left out for an unseen level or a value with no logarithm

    @property
    def terms(self) -> Floats:
        return self.values[:-1]

    @property
    def target(self) -> Floats:
        return self.values[-1, :]

    @property
    def ids(self) -> Ints:
        within = np.arange(self.values.shape[1]) if self.kept is None else np.flatnonzero(self.kept)
        return within + self.chunks.start * CHUNK_ROWS

    def select(self, column: Chunked[T]) -> NDArray[T]:
        """These rows' entries."""
        entries = column.joined(self.chunks)
        return entries if self.kept is None else entries[self.kept]


class Rows:
    """The rows whose flags equal `flags` (training rows by default), as `design` encodes them."""

    def __init__(self, design: Design, data: Dataset, flags: int = 0, with_target: bool = True) -> None:
        self.design, self.data, self.flags = design, data, flags
        self.chunk_indexes = range(len(data.flags.chunks))
        self._features = design.columns if with_target else design.features
        self.columns = [data[feature.name] for feature in self._features]
        self._places = (*design.places, slice(design.width, design.width + 1))
        self._height = design.width + with_target
        self._positions: dict[int, Floats] = {}
        self._special: list[int] = []
        runs: list[list[int]] = []
        for number, (feature, column) in enumerate(zip(self._features, self.columns, strict=True)):
            if column.kind != feature.kind:
                raise problems.wrong_kind(column.name, column.kind, feature.kind)
            if column.kind == "category":
                self._positions[number] = level_positions(feature.levels, column)
            if not _only_needs_anchor(feature):
                self._special.append(number)
            elif runs and runs[-1][-1] == number - 1:
                runs[-1].append(number)
            else:
                runs.append([number])
        self._plain_runs = [(run, np.array([[self._features[number].anchor] for number in run])) for run in runs]
        self.batch_length = max(1, BLOCK_CELLS // (CHUNK_ROWS * (self._height + 2 * len(self._special))))

    def batches(self, chunks: range | None = None) -> list[range]:
        """All chunks, or these, in groups that make a block each."""
        chunks = self.chunk_indexes if chunks is None else chunks
        return [chunks[start : start + self.batch_length] for start in range(0, len(chunks), self.batch_length)]

    def numbers(self, number: int, cells: Floats) -> Floats:
        """The numbers (see `Feature`) of the design's column `number`, NaN where there is none."""
        feature = self._features[number]
        values = cells
        if feature.levels:
            values = level_numbers(feature.levels, self.columns[number], cells, self._positions.get(number))
        if feature.fill is not None:
            values = np.where(np.isnan(cells), feature.fill, values)
        return feature.to_numbers(values)

    def encode(self, cells: Sequence[Floats]) -> Floats:
        """From an array for each used column. Laid out as `Block.values`, but with every row given:
        one that cannot be used holds a NaN."""
        return self._encode([[column] for column in cells])

    def encode_chunks(self, chunks: range) -> Floats:
        return self._encode([column.values.chunks[chunks.start : chunks.stop] for column in self.columns])

    def _encode(self, pieces: Sequence[Sequence[Floats]]) -> Floats:
        values = np.empty((self._height, sum(map(len, pieces[0]))))
        values[0] = 1
        with np.errstate(over="ignore", invalid="ignore"):
            # Two calls for a whole run of columns: many small ones would have threads queue at the interpreter's lock.
            for run, anchors in self._plain_runs:
                terms = values[self._places[run[0]].start : self._places[run[-1]].stop]
                np.concatenate([piece for number in run for piece in pieces[number]], out=terms.reshape(-1))
                terms -= anchors
            for number in self._special:
                self._encode_feature(number, np.concatenate(pieces[number]), values)
        return values

    def _encode_feature(self, number: int, cells: Floats, values: Floats) -> None:
        feature, terms, numbers = self._features[number], values[self._places[number]], self.numbers(number, cells)
        if feature.reference is not None:
            reference = feature.levels.index(feature.reference)
            marked = np.flatnonzero((numbers < reference) | (numbers > reference))
            positions = numbers[marked].astype(np.int64)
            terms[:] = 0
            terms[positions - (positions > reference), marked] = 1
            values[0, np.isnan(numbers)] = np.nan
            return
        np.divide(numbers - feature.anchor, feature.scale, out=terms[0])
        for power in range(1, feature.degree):
            np.multiply(terms[power - 1], terms[0], out=terms[power])

    def block(self, chunks: range | int) -> Block:
        chunks = range(chunks, chunks + 1) if isinstance(chunks, int) else chunks
        wanted = self.data.flags.joined(chunks) == self.flags
        if not wanted.any():
            return Block(chunks, np.empty((self._height, 0)), wanted)
        values = self.encode_chunks(chunks)
        with np.errstate(over="ignore", invalid="ignore"):
            kept = wanted & np.isfinite(np.dot(np.ones(self._height), values))
        if kept.all():
            return Block(chunks, values, None)
        lost = np.flatnonzero(wanted & ~kept)
        blank = self._count_blank(chunks, lost) if len(lost) else 0
        return Block(chunks, values.take(np.flatnonzero(kept), axis=1, mode="clip"), kept, blank, len(lost) - blank)

    def _count_blank(self, chunks: range, among: Ints) -> int:
        needed = [column for column, feature in zip(self.columns, self._features, strict=True) if feature.fill is None]
        cells = np.concatenate([column.values.chunks[index] for column in needed for index in chunks])
        return int(np.isnan(cells.reshape(len(needed), -1)[:, among]).any(axis=0).sum())

    def map(self, work: Callable[[Block], R]) -> list[R]:
        return parallel_map(lambda batch: work(self.block(batch)), self.batches())

    def sum(self, work: Callable[[Block], Floats]) -> Floats:
        return parallel_sum(lambda batch: work(self.block(batch)), self.batches())

    def take(self, ids: Ints) -> Floats:
        """`encode` for the rows `ids`, whatever their flags."""
        return self.encode([column.values.take(ids) for column in self.columns])


def _only_needs_anchor(feature: Feature) -> bool:
    transformed = feature.log or feature.unit or feature.levels or feature.fill is not None
    return feature.degree == 1 and feature.scale == 1 and not transformed
