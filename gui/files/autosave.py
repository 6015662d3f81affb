"""Keeps a copy of unsaved work. Each window has a folder of its own and holds a lock on it,
so a folder whose lock can be taken was left by a window that died."""

import shutil
import time
import uuid
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer

from engine.data.document import Document
from engine.files.atomic import atomic_write
from engine.files.project import PROJECT_SUFFIX, save_project
from engine.problems import Problem

from ..home import home_folder
from ..workspace import Workspace
from .source import settings_record
from .waiting import wait_for

LANE = "autosave"
PAUSE_S = 1.0
LONGEST_WAIT_S = 10.0  # for a pause in the edits
REST = 20  # times as long as the last write took, so that large data are not written all the time


class Copy:
    """One window's folder."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.project, self._name_file = folder, folder / f"work{PROJECT_SUFFIX}", folder / "name.txt"
        self.lock = QLockFile(f"{folder}.lock")
        self.lock.setStaleLockTime(0)  # stale only when its process is gone, however old

    @property
    def name(self) -> str:
        with suppress(OSError):
            return self._name_file.read_text("utf-8", "replace")
        return "Untitled"

    @property
    def written(self) -> datetime:
        return datetime.fromtimestamp(self.project.stat().st_mtime)

    def write(self, name: str, document: Document, settings: dict[str, object]) -> None:
        with suppress(OSError):  # the write then fails, and says why
            self.folder.mkdir(mode=0o700, exist_ok=True)
        with atomic_write(self._name_file) as stream:
            stream.write(name.encode(errors="replace"))
        save_project(self.project, document, settings)

    def erase(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)

    def discard(self) -> None:
        self.erase()
        self.lock.unlock()


class Autosave(QObject):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self._root = home_folder() / "autosave"
        self._own = Copy(self._root / uuid.uuid4().hex)
        self.orphans: list[Copy] = []  # newest first; locked, so that no other window offers them too
        self._restored: list[Copy] = []  # kept until this window's own copy stands in for them
        self._has_written = self._has_warned = False
        self._rest_until = self._deadline = 0.0
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._write)
        for signal in (workspace.document_changed, workspace.settings_changed, workspace.history.cleanChanged):
            signal.connect(self._schedule)
        workspace.opened.connect(self._erase)

    def find_orphans(self) -> None:
        for copy in (Copy(folder) for folder in self._root.glob("*/")):
            if copy.lock.tryLock(0):
                if copy.project.is_file():
                    self.orphans.append(copy)
                else:
                    copy.discard()
        self.orphans.sort(key=lambda copy: copy.written, reverse=True)

    def restored(self, copy: Copy) -> None:
        self.orphans.remove(copy)
        self._restored.append(copy)

    def close(self) -> None:
        """The user has saved the work or let it go."""
        self._erase()
        wait_for(self._workspace.runner, [LANE])
        self._own.discard()
        for copy in self.orphans:
            copy.lock.unlock()

    def _schedule(self) -> None:
        if self._workspace.history.isClean():
            self._erase()
            return
        now = time.monotonic()
        if not self._timer.isActive():
            self._deadline = now + LONGEST_WAIT_S
        due = max(min(now + PAUSE_S, self._deadline), self._rest_until, now)
        self._timer.start(round(1000 * (due - now)))

    def _write(self) -> None:
        workspace, own = self._workspace, self._own
        with suppress(OSError):
            self._root.mkdir(parents=True, exist_ok=True)
        if not (own.lock.isLocked() or own.lock.tryLock(0)):
            self._failed(Problem("cannot-write", f"Could not write to “{self._root}”."))
            return
        work = workspace.name, workspace.document, settings_record(workspace)

        def write() -> float:
            started = time.monotonic()
            own.write(*work)
            return time.monotonic() - started

        self._has_written = True
        workspace.runner.submit(LANE, write, self._written, self._failed)

    def _written(self, seconds: float) -> None:
        self._rest_until, self._has_warned = time.monotonic() + REST * seconds, False
        self._discard_restored()
        if self._timer.isActive():
            self._schedule()

    def _failed(self, problem: Problem) -> None:
        if not self._has_warned:
            self._has_warned = True
            message = f"Autosave is not working, so save your work yourself. {problem.message}"
            self._workspace.notify(Problem("autosave-failed", message))

    def _erase(self) -> None:
        self._timer.stop()
        self._discard_restored()
        if self._has_written:
            self._has_written, self._rest_until = False, 0.0
            # Through the lane, so that a write still under way cannot bring the copy back.
            self._workspace.runner.cancel(LANE)
            self._workspace.runner.submit(LANE, self._own.erase, lambda _: None)

    def _discard_restored(self) -> None:
        while self._restored:
            self._restored.pop().discard()
