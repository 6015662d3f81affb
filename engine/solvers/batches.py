"""Deals the training rows out in random batches, each row once an epoch, without copying the table."""

import math
from collections.abc import Iterator
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats, Ints
from ..data.chunked import CHUNK_ROWS, Chunked
from .landscape import Landscape

T = TypeVar("T", bound=np.generic)

# Ids, the basis terms with a row for each id, and the anchored target.
Batch = tuple[Ints, Floats, Floats]

POOL_ROWS = 16_384
FEWEST_FROM_A_CHUNK = 16


def shuffled_pools(landscape: Landscape, random: np.random.Generator) -> Iterator[Batch]:
    """Each pool draws on every chunk, so that a sorted table is no different from a shuffled one."""
    chunks = len(landscape.fit.tally.rows.chunk_indexes)
    pools = math.ceil(CHUNK_ROWS / max(POOL_ROWS // chunks, FEWEST_FROM_A_CHUNK))
    whole = _gather(landscape, np.arange(CHUNK_ROWS)) if pools == 1 else None
    while True:
        for pool in [whole] if whole else _one_epoch(landscape, random, pools):
            order = random.permutation(len(pool[0]))
            yield pool[0][order], pool[1][order], pool[2][order]


def _one_epoch(landscape: Landscape, random: np.random.Generator, pools: int) -> Iterator[Batch]:
    return (_gather(landscape, np.sort(places)) for places in np.array_split(random.permutation(CHUNK_ROWS), pools))


def _gather(landscape: Landscape, places: Ints) -> Batch:
    """The usable training rows at `places`, which are sorted, within each chunk."""
    rows = landscape.fit.tally.rows
    ids = (np.array(rows.chunk_indexes)[:, None] * CHUNK_ROWS + places).ravel()
    ids = ids[ids < rows.data.size]
    picks = [places] * (len(rows.chunk_indexes) - 1) + [places[places < len(rows.data.flags.chunks[-1])]]

    def picked(array: Chunked[T]) -> NDArray[T]:
        return np.concatenate([chunk[pick] for chunk, pick in zip(array.chunks, picks, strict=True)])

    values = rows.encode([picked(column.values) for column in rows.columns])
    kept = (picked(rows.data.flags) == rows.flags) & np.isfinite(values).all(axis=0)
    if not kept.all():
        ids, values = ids[kept], values[:, kept]
    return ids, values[:-1].T @ landscape.basis.matrix, values[-1]
