"""Pinned fits: their curves stay on the scatter and their metrics in the sidebar."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout

from engine.fit import Fit
from engine.stats.describe import model_name
from engine.stats.summary import METRICS, model_table

from ..actions import Command
from ..theme import Theme, series
from ..widgets import Label, Panel, button
from ..workspace import Overlay, Workspace
from .figures import Cell, Figures, heading, number

LETTERS = "ABCDEF"
COMPARED = {"linear": ("r2", "rmse"), "logistic": ("accuracy", "log_loss")}


class PinsPanel(Panel):
    def __init__(self, workspace: Workspace, theme: Theme) -> None:
        super().__init__(workspace, theme)
        self._pins: dict[str, list[list[Cell]]] = {}
        self._table = Figures(theme, "Pinned fits", 12)
        title = QHBoxLayout()
        title.addWidget(Label("Pinned fits", bold=True), 1)
        title.addWidget(button("Unpin all", self.clear))
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(4)
        layout.addLayout(title)
        layout.addWidget(self._table)
        workspace.opened.connect(self.clear)
        self.hide()

    def refresh(self) -> None:
        self._table.show_rows([row for rows in self._pins.values() for row in rows])

    def commands(self) -> list[Command]:
        workspace = self.workspace
        return [
            Command(
                "pin",
                "&Pin fit",
                lambda: workspace.fitter.when_final(self._pin),
                "Model",
                0,
                "Ctrl+K",
                enabled=lambda: workspace.fit is not None,
            ),
            Command("unpin", "&Unpin all", self.clear, "Model", 0, enabled=lambda: bool(self._pins)),
        ]

    def clear(self) -> None:
        pins, self._pins = self._pins, {}
        for letter in pins:
            self.workspace.set_overlay(f"pin {letter}", None)
        self.hide()

    def _pin(self, fit: Fit) -> None:
        """Past the last letter, the oldest pin makes way."""
        letter = next((letter for letter in LETTERS if letter not in self._pins), next(iter(self._pins), ""))
        name = f"{letter}: {model_name(fit.document.spec, fit.alpha)}"
        colour = series(-1 - LETTERS.index(letter))  # levels take their colours from the other end
        keys, table = COMPARED[fit.document.spec.family], model_table(fit)
        rows = [[Cell(name, name, colour), *(heading(METRICS[key].label) for key in keys)]]
        scale = "log y, " if fit.design.target.log else ""
        for label, figures in (("train", table.train), ("test", table.test)):
            if figures:
                rows.append(
                    [heading(f"    {label}, {scale}n = {figures['n']:,}"), *(number(figures[key], 4) for key in keys)]
                )
        self._pins.pop(letter, None)
        self._pins[letter] = rows
        self.workspace.set_overlay(f"pin {letter}", Overlay(name, fit.model, colour, Qt.PenStyle.DashLine))
        self.show()
        self.refresh()
