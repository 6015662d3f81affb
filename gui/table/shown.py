"""Between a row's position on screen and its id, at a cost that does not grow with the table."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from engine.arrays import Ints, Mask
from engine.data.chunked import CHUNK_ROWS
from engine.data.dataset import DELETED, Dataset

_BLOCK = 4096
_FEW = 200


@dataclass(frozen=True, eq=False)
class Order:
    """What a sort or filter made of the rows at the time. Each row has a slot, and rows added later follow."""

    ids: Ints  # by slot
    slots: Ints  # by id; -1 for a row that was left out

    @classmethod
    def of(cls, ids: Ints, size: int) -> Self:
        slots = np.full(size, -1)
        slots[ids] = np.arange(len(ids))
        return cls(ids, slots)

    def slots_of(self, ids: Ints) -> Ints:
        return _look_up(self.slots, ids, len(self.ids))

    def ids_of(self, slots: Ints) -> Ints:
        return _look_up(self.ids, slots, len(self.slots))


def _look_up(table: Ints, keys: Ints, first_after: int) -> Ints:
    found, listed = keys + (first_after - len(table)), keys < len(table)
    found[listed] = table[keys[listed]]
    return found


BY_ID = Order.of(np.empty(0, np.int64), 0)


class ShownRows:
    """The live rows of an Order. They are counted by blocks of slots, so an edit recounts only its own block."""

    def __init__(self, data: Dataset, order: Order = BY_ID) -> None:
        self.order = order
        live = np.zeros(max(data.size, len(order.slots)), bool)
        live[: data.size] = data.flags.to_array() < DELETED
        self._live: Mask = np.concatenate([live[order.ids], live[len(order.slots) :]])
        self._make_room(len(self._live))

    def __len__(self) -> int:
        return int(self._starts[-1])

    def between(self, start: int, stop: int) -> Ints:
        """The ids at these positions."""
        first, last = self._starts.searchsorted([start, stop - 1], "right") - 1
        slots, skipped = np.flatnonzero(self._live[first * _BLOCK : (last + 1) * _BLOCK]), self._starts[first]
        return self.order.ids_of(slots[start - skipped : stop - skipped] + first * _BLOCK)

    def at(self, position: int) -> int:
        return int(self.between(position, position + 1)[0])

    def positions(self, ids: Ints) -> Ints:
        """Sorted, and without the rows that are not shown."""
        slots = self.order.slots_of(ids)
        slots = slots[(slots >= 0) & (slots < len(self._live))]
        return self.shown_before(np.sort(slots[self._live[slots]]))

    def shown_before(self, slots: Ints) -> Ints:
        if len(slots) > _FEW:
            return np.searchsorted(np.flatnonzero(self._live[: slots.max()]), slots)
        within = [np.count_nonzero(self._live[slot - slot % _BLOCK : slot]) for slot in slots.tolist()]
        before: Ints = self._starts[slots // _BLOCK] + np.array(within, np.int64)
        return before

    def reserve(self, slots: Ints) -> None:
        if len(slots) and (needed := int(slots.max())) >= len(self._live):
            self._make_room(needed)

    def mark(self, slots: Ints, live: bool) -> None:
        self._live[slots] = live
        changes = np.bincount(slots // _BLOCK, minlength=len(self._starts) - 1).cumsum()
        self._starts[1:] += changes if live else -changes

    def _make_room(self, slots: int) -> None:
        self._live = np.pad(self._live, (0, (slots // _BLOCK + 2) * _BLOCK - len(self._live)))
        self._starts = np.cumsum([0, *map(np.count_nonzero, self._live.reshape(-1, _BLOCK))])


def gone_and_come(before: Dataset, after: Dataset) -> tuple[Ints, Ints]:
    """The ids of the rows that are live only before, and only after."""
    gone, come = [BY_ID.ids], [BY_ID.ids]
    for index in after.flags.changed_chunks(before.flags):
        was, now = _live_in(before, index), _live_in(after, index)
        gone.append(np.flatnonzero(was > now) + index * CHUNK_ROWS)
        come.append(np.flatnonzero(now > was) + index * CHUNK_ROWS)
    return np.concatenate(gone), np.concatenate(come)


def _live_in(data: Dataset, index: int) -> Mask:
    live = np.zeros(CHUNK_ROWS, bool)
    for chunk in data.flags.chunks[index : index + 1]:
        live[: len(chunk)] = chunk < DELETED
    return live
