"""An immutable table whose rows keep their ids for life."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Ints
from ..problems import SlopewiseError
from .chunked import Chunked
from .column import Column

# Bits of a row's flags. A row with none set is a training row.
TEST = 1
EXCLUDED = 2
DELETED = 4


@dataclass(frozen=True, eq=False)
class Dataset:
    """A row's id is its position. Deleting only flags a row, so ids never shift; users see id + 1."""

    columns: tuple[Column, ...]
    flags: Chunked[np.uint8]

    @classmethod
    def of(cls, columns: Iterable[Column]) -> Self:
        held = tuple(columns)
        return cls(held, Chunked.of(np.zeros(len(held[0].values) if held else 0, np.uint8)))

    @classmethod
    def of_numbers(cls, values: Mapping[str, ArrayLike]) -> Self:
        return cls.of(Column.of(name, numbers) for name, numbers in values.items())

    @property
    def size(self) -> int:
        """The number of row ids given out, deleted rows included."""
        return len(self.flags)

    @cached_property
    def _by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    @property
    def names(self) -> list[str]:
        return list(self._by_name)

    def __contains__(self, name: object) -> bool:
        return name in self._by_name

    def __getitem__(self, name: str) -> Column:
        if name not in self:
            known = ", ".join(f"“{known}”" for known in self.names[:30]) + (", …" if len(self.columns) > 30 else "")
            raise SlopewiseError("unknown-column", f"There is no column “{name}”. The columns are {known}.")
        return self._by_name[name]

    def live_rows(self) -> Ints:
        """The ids of the rows that are not deleted."""
        return np.flatnonzero(self.flags.to_array() < DELETED)

    def changed_chunks(self, other: "Dataset", names: Iterable[str]) -> set[int]:
        """The chunks in which the flags or the named columns may differ from `other`'s."""
        changed = self.flags.changed_chunks(other.flags)
        return changed.union(*(self[name].values.changed_chunks(other[name].values) for name in names))
