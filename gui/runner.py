"""The only code that moves work off the GUI thread."""

import gc
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from engine.problems import Problem, SlopewiseError
from engine.progress import Cancelled, Watch, watched_by

T = TypeVar("T")


@dataclass(eq=False)
class Job:
    lane: str
    label: str | None
    work: Callable[[], Any]
    done: Callable[[Any], object]
    failed: Callable[[Problem], object] | None
    watch: Watch = field(default_factory=Watch)
    started: float = 0.0


class Runner(QObject):
    """Each named lane holds one running job and one waiting job, which a newer one replaces."""

    failed = Signal(object)  # a Problem that the job's owner did not ask to handle
    activity_changed = Signal()
    _finished = Signal(object, object, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._running: dict[str, tuple[Job, threading.Thread]] = {}
        self._waiting: dict[str, Job] = {}
        self._closed = False
        self._finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        # Left to itself the collector may run on a worker, and destroy Qt objects from the wrong thread.
        gc.disable()
        self._collector = QTimer(self, interval=1000)
        self._collector.timeout.connect(self._collect)
        self._collector.start()

    def submit(
        self,
        lane: str,
        work: Callable[[], T],
        done: Callable[[T], object],
        failed: Callable[[Problem], object] | None = None,
        label: str | None = None,
    ) -> None:
        """`work` must not touch Qt; `done` and `failed` run on the GUI thread. A job with a `label` shows
        its progress if it is slow, and `failed` gets the code "cancelled" if the user stops it."""
        if not self._closed:
            self._waiting[lane] = Job(lane, label, work, done, failed)
            self._start_next(lane)

    def cancel(self, lane: str) -> None:
        """Nothing submitted to `lane` so far will report back."""
        self._waiting.pop(lane, None)
        if lane in self._running:
            self._running[lane][0].watch.cancelled = True

    def stop(self, job: Job) -> None:
        """Cancel at the user's wish, and tell the job's owner."""
        self.cancel(job.lane)
        if job.failed:
            job.failed(Problem("cancelled", f"{job.label} was cancelled."))

    def is_busy(self, lane: str | None = None) -> bool:
        return bool(self._running) if lane is None else lane in self._running

    def labelled_jobs(self) -> list[Job]:
        return [job for job, _ in self._running.values() if job.label and not job.watch.cancelled]

    def close(self) -> None:
        self._closed = True
        for lane in self._running:
            self.cancel(lane)
        for _, thread in self._running.values():
            thread.join()

    def _start_next(self, lane: str) -> None:
        if lane not in self._running and (job := self._waiting.pop(lane, None)):
            job.started = time.monotonic()
            thread = threading.Thread(target=self._run, args=(job,), name=lane)
            self._running[lane] = (job, thread)
            thread.start()
        self.activity_changed.emit()

    def _run(self, job: Job) -> None:
        try:
            with watched_by(job.watch):
                self._finished.emit(job, job.work(), None)
        except Exception as error:
            self._finished.emit(job, None, error)

    def _deliver(self, job: Job, result: object, error: Exception | None) -> None:
        del self._running[job.lane]
        self._start_next(job.lane)
        if job.watch.cancelled or isinstance(error, Cancelled):
            return
        if error is None:
            job.done(result)
        elif isinstance(error, SlopewiseError):
            (job.failed or self.failed.emit)(error.problem)
        else:
            if job.failed:
                job.failed(Problem("unexpected", f"Something unexpected went wrong: {error}"))
            raise error

    def _collect(self) -> None:
        due = [count > limit for count, limit in zip(gc.get_count(), gc.get_threshold(), strict=True)]
        if due[0]:
            gc.collect(2 if due[2] else 1 if due[1] else 0)
