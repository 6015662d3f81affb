"""The Classify tab of a logistic model: threshold, confusion matrix and ROC curve."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout

from engine.formatting import show
from engine.stats.metrics import Ranking

from ..controls import Slider
from ..plot.legend import Entry, Legend
from ..plot.markers import Marker
from ..plot.sketch import Band, Sketch, Stroke
from ..plot.small_chart import SmallChart
from ..theme import Theme
from ..widgets import Label, Panel
from ..workspace import Workspace
from .figures import Cell, Figures, heading, number


class ClassifyPanel(Panel):
    def __init__(self, workspace: Workspace, theme: Theme) -> None:
        super().__init__(workspace, theme)
        self._rule, self._slider = Label(wrap=True), Slider("Threshold", 1, 99, self._set_threshold)
        self._matrix, self._roc = Figures(theme, "Confusion matrix"), SmallChart(theme, "ROC curve")
        self._sketch, self._legend = Sketch(self._roc), Legend(self._roc, at_bottom=True)
        self._roc.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._roc.x_axis.describe("false positive rate")
        self._roc.y_axis.describe("true positive rate")
        self._roc.frame(-0.03, 1.03, -0.03, 1.05)
        left, layout = QVBoxLayout(), QHBoxLayout(self)
        for widget in (self._rule, self._slider, self._matrix):
            left.addWidget(widget)
        layout.setContentsMargins(8, 6, 6, 4)
        layout.addLayout(left, 1)
        layout.addWidget(self._roc, 1)

    def _set_threshold(self, percent: int, drag: object) -> None:
        self.workspace.set_spec("Change threshold", replace(self.workspace.spec, threshold=percent / 100), drag)

    def refresh(self) -> None:
        fit, threshold = self.workspace.fit, self.workspace.spec.threshold
        self._slider.show_value(round(threshold * 100))
        self._sketch.setOpacity(1 if self.workspace.fitter.final else 0.4)
        if fit is None or not fit.design.is_logistic:
            self._rule.setText("There is no logistic fit yet.")
            self._show({}, (), threshold)
        elif fit.measures:
            classes, sets = fit.design.target.levels, {"train": fit.measures.train, "test": fit.measures.test}
            self._rule.setText(f"Call a row “{classes[1]}” when its probability is at least {threshold:g}")
            self._show({name: each for name, each in sets.items() if isinstance(each, Ranking)}, classes, threshold)

    def _show(self, sets: dict[str, Ranking], classes: tuple[str, ...], threshold: float) -> None:
        theme, rows, entries = self.theme, [], []
        shapes: list[Stroke | Band] = [Stroke(np.arange(2.0), np.arange(2.0), theme.pen("grid"))]
        for name, ranking in sets.items():
            counts, pen = ranking.confusion(threshold), theme.pen("test" if name == "test" else "points", 2)
            rows += [
                [heading(name), *(heading(f"called {level[:12]}") for level in classes)],
                [Cell(f"is {classes[0]}"), number(counts.true_negative), number(counts.false_positive, colour="bad")],
                [Cell(f"is {classes[1]}"), number(counts.false_negative, colour="bad"), number(counts.true_positive)],
            ]
            if ranking.auc is not None:
                here = Marker("disc", 4.5 * theme.scale, theme.colour("fit").rgba())
                false, true = counts.rates
                shapes += [Stroke(*ranking.roc(), pen), Stroke(np.array([false]), np.array([true]), here)]
                entries.append(Entry(f"{name} AUC {show(ranking.auc, 3)}", pen))
        self._matrix.show_rows(rows)
        self._sketch.show_shapes(shapes)
        self._legend.show_entries(entries)
