"""The one place where state changes. Panels talk to the Workspace, never to each other."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from engine.arrays import Ints
from engine.data.dataset import DELETED, Dataset
from engine.data.document import Document
from engine.data.spec import ModelSpec
from engine.fit import Fit
from engine.model.model import Model
from engine.problems import Problem, SlopewiseError
from engine.solvers.settings import SolverSettings
from engine.views.settings import ViewSettings

from .fitter import Fitter
from .runner import Runner

UNDO_STEPS = 500
NO_ROWS: Ints = np.empty(0, np.int64)
MY_LINE = "my line"

Tool = Literal["add", "select"]


@dataclass(frozen=True, eq=False)
class Overlay:
    """A further curve on the scatter, named in its legend."""

    label: str
    model: Model
    colour: str  # a name that `Theme.colour` knows
    style: Qt.PenStyle = Qt.PenStyle.SolidLine


class Workspace(QObject):
    opened = Signal()  # another document altogether; `document_changed` follows
    document_changed = Signal()
    fit_changed = Signal()  # also when the fit goes out of date or fails
    selection_changed = Signal()
    settings_changed = Signal()  # `view` or `solver`
    overlays_changed = Signal()  # or `lit_rows`
    tool_changed = Signal()
    noticed = Signal(object)  # a Problem to show for a while

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.document = Document.empty()
        self.name = "Untitled"  # of the file or sample, for the title bar and reports
        self.selection = NO_ROWS  # sorted row ids
        self.view = ViewSettings()
        self.solver = SolverSettings()
        self.tool: Tool = "add"
        self.overlays: dict[str, Overlay] = {}
        self.lit_rows = NO_ROWS  # the rows that the solver's step used
        self.history = QUndoStack(self, undoLimit=UNDO_STEPS)
        self.runner = Runner(self)
        self.runner.failed.connect(self.noticed)
        self.fitter = Fitter(self.runner, self.document)
        self.fitter.changed.connect(self.fit_changed)

    @property
    def data(self) -> Dataset:
        return self.document.data

    @property
    def spec(self) -> ModelSpec:
        return self.document.spec

    @property
    def fit(self) -> Fit | None:
        """The latest fit. On large data it can trail the document: see `Fitter`."""
        return self.fitter.fit

    def open(
        self,
        document: Document,
        name: str,
        view: ViewSettings | None = None,
        solver: SolverSettings | None = None,
    ) -> None:
        self.document, self.name, self.selection = document, name, NO_ROWS
        self.view, self.solver = view or ViewSettings(), solver or SolverSettings()
        self.overlays, self.lit_rows, self.tool = {}, NO_ROWS, "add"
        self.fitter.forget(document)
        self.history.clear()
        self.opened.emit()
        self._show(document)
        for signal in (self.selection_changed, self.settings_changed, self.overlays_changed, self.tool_changed):
            signal.emit()

    def commit(self, label: str, document: Document, gesture: object = None) -> None:
        """One step of undo. Commits in a row with the same `gesture`, such as one drag, merge into one."""
        self.history.push(_Swap(self._show, label, self.document, document, gesture))

    def edit(self, label: str, change: Callable[[Document], Document]) -> bool:
        """Commit `change`, or show why it was refused and leave everything as it was."""
        try:
            document = change(self.document)
        except SlopewiseError as error:
            self.notify(error.problem)
            return False
        self.commit(label, document)
        return True

    def set_spec(self, label: str, spec: ModelSpec, gesture: object = None) -> None:
        if spec != self.spec:
            self.commit(label, self.document.with_spec(spec), gesture)

    def select(self, rows: Ints) -> None:
        """`rows` are sorted ids without repeats."""
        if not np.array_equal(rows, self.selection):
            self.selection = rows
            self.selection_changed.emit()

    def set_view(self, **changes: Any) -> None:
        if (view := replace(self.view, **changes)) != self.view:
            self.view = view
            self.settings_changed.emit()

    def set_solver(self, **changes: Any) -> None:
        if (solver := replace(self.solver, **changes)) != self.solver:
            self.solver = solver
            self.settings_changed.emit()

    def set_tool(self, tool: Tool) -> None:
        self.tool = tool
        self.tool_changed.emit()

    def set_overlay(self, key: str, overlay: Overlay | None) -> None:
        if overlay:
            self.overlays[key] = overlay
        elif self.overlays.pop(key, None) is None:
            return
        self.overlays_changed.emit()

    def light_rows(self, rows: Ints) -> None:
        if len(rows) or len(self.lit_rows):
            self.lit_rows = rows
            self.overlays_changed.emit()

    def notify(self, problem: Problem) -> None:
        self.noticed.emit(problem)

    def _show(self, document: Document) -> None:
        before, self.document = self.document, document
        if len(self.selection) and document.data.flags is not before.data.flags:
            rows = self.selection[self.selection < document.data.size]
            self.selection = rows[document.data.flags.take(rows) < DELETED]
            self.selection_changed.emit()
        self.fitter.follow(document)
        self.document_changed.emit()
        self.fit_changed.emit()


class _Swap(QUndoCommand):
    def __init__(
        self, show: Callable[[Document], None], label: str, before: Document, after: Document, gesture: object
    ) -> None:
        super().__init__(label)
        self.show, self.before, self.after, self.gesture = show, before, after, gesture

    def id(self) -> int:
        return -1 if self.gesture is None else 1

    def mergeWith(self, other: QUndoCommand) -> bool:
        if not isinstance(other, _Swap) or other.gesture is not self.gesture:
            return False
        self.after = other.after
        return True

    def redo(self) -> None:
        self.show(self.after)

    def undo(self) -> None:
        self.show(self.before)
