"""Saving projects and tables in the background, and asking before unsaved work is dropped."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QLineEdit, QWidget

from engine.files.cells import quoted
from engine.files.options import TABLE_SUFFIXES
from engine.files.project import PROJECT_SUFFIX, save_project
from engine.files.table_writer import write_table
from engine.problems import Problem

from ..workspace import Workspace
from . import recent
from .bar import Bar
from .choose import Button, ask, choose_save
from .source import settings_record
from .waiting import wait_for

PROJECT_FILTER = f"Slopewise project (*{PROJECT_SUFFIX})"
TOPIC = "saving"


class Saving:
    def __init__(self, window: QWidget, workspace: Workspace, bar: Bar, renamed: Callable[[], object]) -> None:
        self._window, self._workspace, self._bar, self._renamed = window, workspace, bar, renamed
        self.project: Path | None = None  # never a table: Save must not write to the file that the data came from
        self._lanes: set[str] = set()
        self._openings = self._failures = 0
        workspace.opened.connect(self._forget)

    def save(self) -> bool:
        """Whether a save was started."""
        return self._save_project(self.project) if self.project else self.save_as()

    def save_as(self) -> bool:
        path = choose_save(self._window, "Save project", self._stem() + PROJECT_SUFFIX, PROJECT_FILTER)
        return path is not None and self._save_project(path)

    def save_table(self) -> None:
        self._finish_typing()
        suggested = f"{self._stem()} (edited).csv"  # not the name of the file that was opened
        if path := choose_save(self._window, "Save table", suggested, "CSV (*.csv);;Excel workbook (*.xlsx)"):
            data = self._workspace.data

            def saved() -> None:
                self._workspace.notify(Problem("saved", f"Saved the table as {quoted(path.name)}."))

            self._write(path, lambda: write_table(path, data), saved, self.save_table)

    def may_drop_work(self) -> bool:
        """True once the work is on disk, or the user has let it go."""
        self._finish_typing()
        if not self._finish_writing():
            return False
        if self._workspace.history.isClean():
            return True
        name = quoted(self._workspace.name)
        question = f"Save the changes to {name}?" if self.project else f"Save your work on {name} as a project?"
        answer = ask(self._window, "Unsaved work", question, Button.Save | Button.Discard | Button.Cancel, Button.Save)
        if answer == Button.Save:
            return self.save() and self._finish_writing()
        return answer == Button.Discard

    def _save_project(self, path: Path) -> bool:
        self._finish_typing()
        workspace, opening = self._workspace, self._openings
        document, settings = workspace.document, settings_record(workspace)

        def saved() -> None:
            recent.remember(path)
            if opening == self._openings:
                self.project, workspace.name = path, path.name
                # After an edit made meanwhile, neither this state nor the one saved before is in the file.
                (workspace.history.setClean if workspace.document is document else workspace.history.resetClean)()
                self._renamed()

        return self._write(path, lambda: save_project(path, document, settings), saved, self.save_as)

    def _write(
        self, path: Path, write: Callable[[], None], saved: Callable[[], None], again: Callable[[], object]
    ) -> bool:
        def failed(problem: Problem) -> None:
            self._failures += 1
            if problem.code == "cancelled" and path == self.project:
                self._workspace.history.resetClean()  # it may have come too late to stop the write
            choices = {"Save elsewhere…": again, "Dismiss": lambda: self._bar.drop(TOPIC)}
            self._bar.say(TOPIC, [problem.message], choices)

        lane = f"save {path}"  # a lane for each file, since a newer job replaces a waiting one
        self._lanes.add(lane)
        self._bar.drop(TOPIC)
        self._workspace.runner.submit(lane, write, lambda _: saved(), failed, f"Saving {path.name}")
        return True

    def _finish_writing(self) -> bool:
        """Whether all that was being written is now on disk."""
        failures = self._failures
        wait_for(self._workspace.runner, self._lanes)
        self._lanes.clear()
        return failures == self._failures

    def _finish_typing(self) -> None:
        """Text still in a cell's editor is part of the work."""
        field = self._window.focusWidget()
        if isinstance(field, QLineEdit) and (around := field.parentWidget()):
            around.setFocus()

    def _stem(self) -> str:
        name = self._workspace.name
        stem, dot, ending = name.rpartition(".")
        return stem if (dot + ending).lower() in (PROJECT_SUFFIX, *TABLE_SUFFIXES) else name

    def _forget(self) -> None:
        self.project = None
        self._openings += 1
        self._bar.drop(TOPIC)
