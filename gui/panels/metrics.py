"""The headline figures and the coefficients, live."""

from importlib import import_module

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QVBoxLayout

from engine.fit import Fit
from engine.formatting import UNDEFINED
from engine.stats.summary import METRICS, ModelTable, model_table
from engine.stats.terms import bare_terms, term_table

from ..theme import Theme
from ..widgets import Label, Panel
from ..workspace import Workspace
from .figures import Cell, Figures
from .readouts import TERM_COLUMNS, metric_rows, term_rows

HEADLINE = {"linear": ("n", "r2", "mse", "rmse", "mae"), "logistic": ("n", "log_loss", "accuracy", "auc")}
MOST_TERMS = 100  # the Inference tab lists them all
# Long names need the room more than these do, which the Inference tab has too.
SPARE = [TERM_COLUMNS[key][0] for key in ("std_error", "standardised", "odds_ratio", "p_value")]


class MetricsPanel(Panel):
    def __init__(self, workspace: Workspace, theme: Theme) -> None:
        super().__init__(workspace, theme)
        self._measured: ModelTable | None = None
        self._metrics, self._terms = Figures(theme, "Metrics", 6), Figures(theme, "Coefficients", 12, SPARE)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(4)
        self._title = Label("Metrics", bold=True)
        for widget in (self._title, self._metrics, Label("Coefficients", bold=True), self._terms):
            layout.addWidget(widget)
        layout.insertSpacing(2, 6)
        self._has_scipy = False
        QTimer.singleShot(0, self, self._load_scipy)
        workspace.opened.connect(self._forget)
        workspace.settings_changed.connect(self.invalidate)

    def _load_scipy(self) -> None:
        """It takes half as long to load as the whole window, so the first p-values follow a moment later."""

        def loaded(_: object) -> None:
            self._has_scipy = True
            self.invalidate()

        self.workspace.runner.submit("scipy", lambda: import_module("scipy.special"), loaded)

    def _forget(self) -> None:
        self._measured = None

    def refresh(self) -> None:
        fit, fitter = self.workspace.fit, self.workspace.fitter
        self._title.setText("Metrics, of the log of y" if fit and fit.design.target.log else "Metrics")
        if fit is None:
            reason, keys = fitter.error.message if fitter.error else "Fitting…", HEADLINE[self.workspace.spec.family]
            is_line = len(self.workspace.spec.predictors) == self.workspace.spec.degree == 1
            dash = Cell(UNDEFINED, reason, "muted")
            self._metrics.show_rows([[Cell(METRICS[key].label, METRICS[key].meaning), dash] for key in keys])
            self._terms.show_rows([[Cell(name), dash] for name in ("intercept", "slope" if is_line else "terms")])
            return
        table, colour = model_table(fit, with_inference=False), "text" if fitter.is_current else "faint"
        self._measured = table if fit.measures else self._measured
        self._metrics.show_rows(metric_rows(fit, table, HEADLINE[fit.document.spec.family], colour, self._measured))
        self._terms.show_rows(self._term_rows(fit, colour))

    def _term_rows(self, fit: Fit, colour: str) -> list[list[Cell]]:
        if not self.workspace.view.best_line:
            return [[Cell("Hidden with the best line", colour="muted")]]
        if not self._has_scipy:
            return term_rows(fit, bare_terms(fit)[:MOST_TERMS], ["estimate"], colour, name_slope=True)
        second = "odds_ratio" if fit.design.is_logistic else "standardised" if fit.alpha else "std_error"
        fields = ["estimate", second] if fit.alpha else ["estimate", second, "p_value"]
        if fit.alpha and fit.document.spec.degree > 1:  # those of raw powers are huge, and cancel out
            fields = ["estimate"]
        return term_rows(fit, term_table(fit)[:MOST_TERMS], fields, colour, name_slope=True)
