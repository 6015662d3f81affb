"""The Penalty tab: cross-validated error against alpha or degree, either of which can be dragged."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout

from engine.formatting import show
from engine.limits import MAX_DEGREE
from engine.problems import Problem
from engine.stats.tuning import USUAL_DEGREES, Tuning, against_alpha, against_degree

from ..theme import Theme
from ..widgets import Choice, Label, Panel, button
from ..workspace import Workspace
from .tuning_charts import ErrorChart, PathChart

LANE = "tuning"


class PenaltyPanel(Panel):
    def __init__(self, workspace: Workspace, theme: Theme) -> None:
        super().__init__(workspace, theme)
        self._prefers_alpha = True
        self._asked: tuple[object, ...] | None = None
        self._tuning: Tuning | None = None
        self._against = Choice(
            "Error against", self._choose, [("Error against alpha", True), ("Error against degree", False)]
        )
        self._against.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
        self._best = button("", partial(self._take_mark, best=True))
        self._best.setToolTip("The setting with the lowest cross-validated error.")
        self._simplest = button("", partial(self._take_mark, best=False))
        self._simplest.setToolTip("The simplest model whose error is within one standard error of the best.")
        self._errors, self._paths = ErrorChart(theme, "Cross-validated error"), PathChart(theme, "Coefficient paths")
        bar, charts, layout = QHBoxLayout(), QHBoxLayout(), QVBoxLayout(self)
        for widget in (self._against, self._best, self._simplest):
            bar.addWidget(widget)
        self._hint = Label("or drag the line", muted=True)
        self._hint.setMinimumWidth(1)
        bar.addWidget(self._hint)
        bar.addStretch(1)
        for chart in (self._errors, self._paths):
            charts.addWidget(chart, 1)
            chart.chosen.connect(self._set)
        layout.setContentsMargins(6, 4, 6, 4)
        layout.addLayout(bar)
        layout.addLayout(charts, 1)
        theme.changed.connect(self._draw)
        workspace.opened.connect(partial(self._clear, ""))

    @property
    def _of_alpha(self) -> bool:
        return self._prefers_alpha and self.workspace.spec.penalty != "none"

    def refresh(self) -> None:
        fitter, spec, of_alpha = self.workspace.fitter, self.workspace.spec, self._of_alpha
        self._against.show_value(of_alpha)
        self._paths.setVisible(of_alpha)
        if self._asked and self._asked[0] != of_alpha:
            self._clear("Working…")
        if fitter.error:
            self._clear("There is no fit to tune.")
        elif fit := fitter.final:
            # Dragging the setting moves along the curve, and must not compute it again.
            rest = replace(spec, alpha=None) if of_alpha else replace(spec, degree=max(spec.degree, USUAL_DEGREES))
            if (wanted := (of_alpha, fit.document.data, rest)) != self._asked:
                self._asked = wanted
                work = partial(against_alpha if of_alpha else against_degree, fit)
                self.workspace.runner.submit(LANE, work, self._arrived, self._failed, "Cross-validating")
        self._show_setting()

    def _choose(self, of_alpha: bool) -> None:
        self._prefers_alpha = of_alpha
        if of_alpha and self.workspace.spec.penalty == "none":
            self.workspace.set_spec("Use ridge", replace(self.workspace.spec, penalty="ridge"))
        self.refresh()

    def _take_mark(self, best: bool) -> None:
        if self._tuning:
            self._set(self._tuning.curve.best if best else self._tuning.curve.one_standard_error)

    def _set(self, setting: float, drag: object = None) -> None:
        spec = self.workspace.spec
        if self._of_alpha:
            self.workspace.set_spec("Change alpha", replace(spec, alpha=setting), drag)
        else:
            self.workspace.set_spec(
                "Change degree", replace(spec, degree=min(max(round(setting), 1), MAX_DEGREE)), drag
            )

    def _clear(self, message: str) -> None:
        self.workspace.runner.cancel(LANE)
        self._asked = self._tuning = None
        self._errors.clear_to(message)
        self._paths.clear_to("")
        self._show_setting()

    def _failed(self, problem: Problem) -> None:
        asked = self._asked
        self._clear(problem.message)
        self._asked = asked

    def _arrived(self, tuning: Tuning) -> None:
        self._tuning = tuning
        self._draw()

    def _draw(self) -> None:
        if (tuning := self._tuning) and self._asked:
            of_alpha = bool(self._asked[0])
            self._errors.show_tuning(
                tuning, of_alpha, "log-loss" if self.workspace.spec.family == "logistic" else "MSE"
            )
            if of_alpha:
                self._paths.show_tuning(tuning)
            self._best.setText(f"Use best: {show(tuning.curve.best, 3)}")
            self._simplest.setText(f"Use 1 SE: {show(tuning.curve.one_standard_error, 3)}")
        self._show_setting()

    def _show_setting(self) -> None:
        workspace = self.workspace
        alpha = workspace.spec.alpha or (workspace.fit.alpha if workspace.fit else 0)
        for chart in (self._errors, self._paths):
            chart.show_setting(alpha if self._of_alpha else workspace.spec.degree)
            chart.sketch.setOpacity(0.4 if workspace.runner.is_busy(LANE) else 1)
        for widget in (self._best, self._simplest, self._hint):
            widget.setVisible(self._tuning is not None)
