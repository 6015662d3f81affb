"""Waiting for a write that must not be abandoned."""

from collections.abc import Collection

from PySide6.QtCore import QEventLoop

from ..runner import Runner


def wait_for(runner: Runner, lanes: Collection[str]) -> None:
    """The window keeps painting meanwhile, but takes no input."""
    loop = QEventLoop()
    runner.activity_changed.connect(loop.quit)
    while any(map(runner.is_busy, lanes)):
        loop.exec(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
    runner.activity_changed.disconnect(loop.quit)
