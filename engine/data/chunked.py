"""A read-only array kept in chunks, so that an edit copies one chunk and shares the rest."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import compress, count
from operator import is_not
from typing import Generic, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..arrays import Ints

# Small enough to copy for each edit, and large enough that ten million rows make few chunks.
CHUNK_ROWS = 4096

T = TypeVar("T", bound=np.generic)


@dataclass(frozen=True, eq=False)
class Chunked(Generic[T]):
    """Every chunk but the last is full, and there is always one. Chunks are never written to,
    so two arrays hold the same values wherever they hold the same chunk object."""

    chunks: tuple[NDArray[T], ...]

    @classmethod
    def of(cls, array: NDArray[T]) -> Self:
        """Wrap `array` without copying it. The caller must not write to it afterwards."""
        frozen = np.ascontiguousarray(array).view()
        frozen.flags.writeable = False
        return cls(tuple(frozen[start : start + CHUNK_ROWS] for start in range(0, max(len(frozen), 1), CHUNK_ROWS)))

    def __len__(self) -> int:
        return (len(self.chunks) - 1) * CHUNK_ROWS + len(self.chunks[-1])

    def at(self, row: int) -> T:
        value: T = self.chunks[row // CHUNK_ROWS][row % CHUNK_ROWS]
        return value

    def to_array(self) -> NDArray[T]:
        """A writable copy of all values."""
        return np.concatenate(self.chunks)

    def joined(self, indexes: Iterable[int]) -> NDArray[T]:
        """The values of some chunks, as one array."""
        return np.concatenate([self.chunks[index] for index in indexes])

    def take(self, rows: Ints) -> NDArray[T]:
        if len(rows) > len(self) // 256:
            return self.to_array()[rows]
        if len(rows) <= 256:
            return np.array([self.at(row) for row in rows.tolist()], self.chunks[0].dtype)
        taken = np.empty(len(rows), self.chunks[0].dtype)
        for index, positions in _by_chunk(rows):
            taken[positions] = self.chunks[index][rows[positions] % CHUNK_ROWS]
        return taken

    def put(self, rows: Ints, values: ArrayLike) -> Self:
        new_values = np.broadcast_to(values, rows.shape)
        chunks = list(self.chunks)
        for index, positions in _by_chunk(rows):
            chunk = chunks[index].copy()
            chunk[rows[positions] % CHUNK_ROWS] = new_values[positions]
            chunk.flags.writeable = False
            chunks[index] = chunk
        return type(self)(tuple(chunks))

    def extend(self, values: NDArray[T]) -> Self:
        return type(self)(self.chunks[:-1] + self.of(np.concatenate([self.chunks[-1], values])).chunks)

    def changed_chunks(self, other: "Chunked[T]") -> set[int]:
        """The chunks that may differ from `other`'s, with those that only one of the two has."""
        if other is self:
            return set()
        shorter, longer = sorted((len(self.chunks), len(other.chunks)))
        return {*compress(count(), map(is_not, self.chunks, other.chunks)), *range(shorter, longer)}


def _by_chunk(rows: Ints) -> Iterator[tuple[int, Ints]]:
    """Each chunk that `rows` touch, with the positions in `rows` that lie in it."""
    if not len(rows):
        return
    owners = rows // CHUNK_ROWS
    order = np.argsort(owners, kind="stable")
    for positions in np.split(order, np.flatnonzero(np.diff(owners[order])) + 1):
        yield int(owners[positions[0]]), positions
