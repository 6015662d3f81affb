"""Applies a Design to a table, a chunk at a time, so that no pass holds a copy of the data."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats, Ints, Mask
from ..data.chunked import CHUNK_ROWS
from ..data.column import Column
from ..data.dataset import Dataset
from ..parallel import parallel_map, parallel_sum
from . import problems
from .design import Design, Feature

R = TypeVar("R")
T = TypeVar("T", bound=np.generic)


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
    """The usable rows of one chunk."""

    index: int
    values: Floats  # a row for each working term, then the anchored target; a column for each row of data
    kept: Mask | None  # which of the chunk's rows these are; None for all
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
        return within + self.index * CHUNK_ROWS

    def select(self, chunk: NDArray[T]) -> NDArray[T]:
        return chunk if self.kept is None else chunk[self.kept]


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
        self._anchors = np.zeros((self._height - 1, 1))
        for number, (feature, column) in enumerate(zip(self._features, self.columns, strict=True)):
            if column.kind != feature.kind:
                raise problems.wrong_kind(column.name, column.kind, feature.kind)
            if column.kind == "category":
                self._positions[number] = level_positions(feature.levels, column)
            if _only_needs_anchor(feature):
                self._anchors[self._places[number].start - 1] = feature.anchor
            else:
                self._special.append(number)
        self._sources = [number for number, feature in enumerate(self._features) for _ in range(feature.width)]

    def cells(self, index: int) -> list[Floats]:
        """One chunk of each used column, in the design's order."""
        return [column.values.chunks[index] for column in self.columns]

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
        """Laid out as `Block.values`, but for every row given: one that cannot be used holds a NaN."""
        values = np.empty((self._height, len(cells[0])))
        values[0] = 1
        # Two calls for all plain columns: many small calls would have threads queue at the interpreter's lock.
        if self._sources:
            np.concatenate([cells[number] for number in self._sources], out=values[1:].reshape(-1))
        with np.errstate(over="ignore"):
            values[1:] -= self._anchors
            for number in self._special:
                self._encode_feature(number, cells[number], values)
        return values

    def _encode_feature(self, number: int, cells: Floats, values: Floats) -> None:
        feature, terms, numbers = self._features[number], values[self._places[number]], self.numbers(number, cells)
        if feature.reference is not None:
            shown = np.delete(np.arange(len(feature.levels)), feature.levels.index(feature.reference))
            np.equal(shown[:, None], numbers, out=terms)
            values[0, np.isnan(numbers)] = np.nan
            return
        np.divide(numbers - feature.anchor, feature.scale, out=terms[0])
        for power in range(1, feature.degree):
            np.multiply(terms[power - 1], terms[0], out=terms[power])

    def block(self, index: int) -> Block:
        wanted = self.data.flags.chunks[index] == self.flags
        if not wanted.any():
            return Block(index, np.empty((self._height, 0)), wanted)
        cells = self.cells(index)
        values = self.encode(cells)
        with np.errstate(over="ignore", invalid="ignore"):
            kept = wanted & np.isfinite(np.dot(np.ones(self._height), values))
        if kept.all():
            return Block(index, values, None)
        lost = np.flatnonzero(wanted & ~kept)
        needed = [cell[lost] for cell, feature in zip(cells, self._features, strict=True) if feature.fill is None]
        blank = int(np.isnan(needed).any(axis=0).sum()) if len(lost) else 0
        return Block(index, values.compress(kept, axis=1), kept, blank, len(lost) - blank)

    def map(self, work: Callable[[Block], R]) -> list[R]:
        return parallel_map(lambda index: work(self.block(index)), self.chunk_indexes)

    def sum(self, work: Callable[[Block], Floats]) -> Floats:
        return parallel_sum(lambda index: work(self.block(index)), self.chunk_indexes)

    def take(self, ids: Ints) -> Floats:
        """`encode` for the rows `ids`, whatever their flags."""
        return self.encode([column.values.take(ids) for column in self.columns])


def _only_needs_anchor(feature: Feature) -> bool:
    transformed = feature.log or feature.unit or feature.levels or feature.fill is not None
    return feature.degree == 1 and feature.scale == 1 and not transformed
