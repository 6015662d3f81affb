"""Cooperative progress and cancellation: long work calls `checkpoint`, and whoever started it may watch."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass


class Cancelled(Exception):
    """Raised by `checkpoint` inside work whose watcher has given up on it."""


@dataclass
class Watch:
    """Shared between the thread that works and the one that waits."""

    cancelled: bool = False
    fraction: float | None = None


_current: ContextVar[Watch | None] = ContextVar("watch", default=None)


@contextmanager
def watched_by(watch: Watch) -> Iterator[None]:
    token = _current.set(watch)
    try:
        yield
    finally:
        _current.reset(token)


def checkpoint(fraction: float | None = None) -> None:
    """Stop here if the work was cancelled, and otherwise report how far it is, from 0 to 1."""
    watch = _current.get()
    if watch is None:
        return
    if watch.cancelled:
        raise Cancelled
    if fraction is not None:
        watch.fraction = fraction
