"""Train/test splits and folds that pick the same rows as scikit-learn's."""

import math
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ..problems import SlopewiseError
from .chunked import Chunked
from .dataset import TEST
from .document import Document


def split(document: Document, test_size: float, seed: int) -> Document:
    """Deal the rows afresh. The result is kept in the rows' flags, so later edits reshuffle nothing."""
    if not 0 <= test_size < 1:
        raise SlopewiseError("bad-split", f"The test size must be at least 0 and below 1, not {test_size:g}.")
    flags = document.data.flags.to_array() & ~np.uint8(TEST)
    if test_size:
        rows = document.data.live_rows()
        flags[rows[np.random.RandomState(seed).permutation(len(rows))[: math.ceil(len(rows) * test_size)]]] |= TEST
    data = replace(document.data, flags=Chunked.of(flags))
    return Document(data, replace(document.spec, test_size=test_size, seed=seed))


def deal_folds(count: int, folds: int, seed: int) -> NDArray[np.uint8]:
    """The fold of each of `count` rows, as `KFold(folds, shuffle=True, random_state=seed)` deals them."""
    sizes = count // folds + (np.arange(folds) < count % folds)
    dealt = np.empty(count, np.uint8)
    dealt[np.random.RandomState(seed).permutation(count)] = np.repeat(np.arange(folds, dtype=np.uint8), sizes)
    return dealt
