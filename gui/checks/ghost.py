"""The fit without the selected rows, drawn on the scatter."""

from functools import partial

from PySide6.QtCore import Qt

from engine.arrays import Ints
from engine.fit import Fit
from engine.formatting import counted
from engine.model.model import Model
from engine.stats.checks.influence import model_without

from ..workspace import Overlay, Workspace

GHOST = "without selection"  # its lane, and its key among the overlays


class Ghost:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._asked: tuple[Fit, Ints] | None = None

    def follow(self, fit: Fit) -> None:
        rows = self._workspace.selection
        if not len(rows):
            self.clear()
        elif self._asked is None or self._asked[0] is not fit or self._asked[1] is not rows:
            self._asked = fit, rows
            label = f"Without row {rows[0] + 1}" if len(rows) == 1 else f"Without {counted(len(rows), 'row')}"
            self._workspace.runner.cancel(GHOST)
            work = partial(model_without, fit, rows)
            self._workspace.runner.submit(
                GHOST, work, partial(self._show, label), label="Fitting without the selection"
            )

    def clear(self) -> None:
        self._asked = None
        self._workspace.runner.cancel(GHOST)
        self._workspace.set_overlay(GHOST, None)

    def _show(self, label: str, model: Model | None) -> None:
        self._workspace.set_overlay(GHOST, Overlay(label, model, "muted", Qt.PenStyle.DashLine) if model else None)
