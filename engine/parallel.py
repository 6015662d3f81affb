"""Spreads a pass over the rows across a few threads."""

import math
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from functools import cache
from typing import TypeVar

from threadpoolctl import ThreadpoolController

from .arrays import Floats
from .progress import checkpoint

T = TypeVar("T")
R = TypeVar("R")

# Past four, the threads mostly wait for each other at the interpreter's lock.
THREADS = min(os.cpu_count() or 1, 4)

_blas = cache(ThreadpoolController)


def parallel_map(work: Callable[[T], R], items: Sequence[T]) -> list[R]:
    """`work` on each item, in order, with a checkpoint between items."""
    results: dict[int, R] = {}
    waiting = enumerate(items)

    def drain() -> None:
        for position, item in waiting:
            checkpoint(position / len(items))
            results[position] = work(item)

    if len(items) < 4:
        drain()
    else:
        with _blas().limit(limits=1, user_api="blas"), ThreadPoolExecutor(THREADS) as pool:
            helpers = [pool.submit(copy_context().run, drain) for _ in range(THREADS - 1)]
            drain()
            for helper in helpers:
                helper.result()
    return [results[position] for position in range(len(items))]


def parallel_sum(work: Callable[[T], Floats], items: Sequence[T]) -> Floats:
    """Adds in a fixed order, so that results repeat, and in groups, so that few addends are held at once."""

    def add_group(start: int) -> Floats:
        total = work(items[start])
        for item in items[start + 1 : start + length]:
            checkpoint()
            total = total + work(item)
        return total

    length = math.ceil(len(items) / 64)
    totals = parallel_map(add_group, range(0, len(items), length))
    return sum(totals[1:], totals[0])
