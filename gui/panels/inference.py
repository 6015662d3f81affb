"""The Inference tab: the whole term table, whole-model figures and cross-validated error."""

from PySide6.QtWidgets import QGridLayout

from engine.fit import Fit
from engine.formatting import show
from engine.problems import Problem
from engine.stats.cross_validation import Curve
from engine.stats.describe import notes
from engine.stats.summary import model_table
from engine.stats.terms import term_table
from engine.stats.tuning import cross_validate

from ..theme import Theme
from ..widgets import Label, Panel
from ..workspace import Workspace
from .figures import Figures, heading
from .readouts import TERM_COLUMNS, metric_rows, term_rows

LANE = "cross-validation"
NO_TESTS = "A penalised fit has no standard errors or tests."
WITHOUT_TESTS = ("estimate", "standardised", "odds_ratio")
WHOLE_MODEL = {
    "linear": ("adjusted_r2", "residual_sd", "f", "f_p_value", "aic", "bic"),
    "logistic": ("pseudo_r2", "aic", "bic"),
}


class InferencePanel(Panel):
    def __init__(self, workspace: Workspace, theme: Theme) -> None:
        super().__init__(workspace, theme)
        self._terms, self._whole = Figures(theme, "Term table"), Figures(theme, "Whole model", 2)
        self._held_out, self._notes = Label(wrap=True), Label(wrap=True, muted=True)
        self._validated: Fit | None = None
        layout = QGridLayout(self)
        layout.setContentsMargins(6, 6, 6, 4)
        layout.setSpacing(4)
        for widget in (self._terms, self._whole, self._held_out, self._notes):
            layout.addWidget(widget)
        layout.setRowStretch(0, 1)
        workspace.opened.connect(lambda: workspace.runner.cancel(LANE))

    def refresh(self) -> None:
        fit, fitter = self.workspace.fit, self.workspace.fitter
        penalised = bool(fit and fit.alpha)
        self._notes.setText(" ".join([*notes(fit)[:4], *[NO_TESTS] * penalised]) if fit else "")
        self._whole.setVisible(not penalised or self.workspace.spec.family == "logistic")
        self._notes.setVisible(bool(self._notes.text()))
        if fit is None:
            self.workspace.runner.cancel(LANE)
            self._terms.show_rows([])
            self._whole.show_rows([])
            self._held_out.setText(fitter.error.message if fitter.error else "Fitting…")
            return
        colour, family = "text" if fitter.is_current else "faint", fit.document.spec.family
        fields = [key for key in TERM_COLUMNS if key != "odds_ratio" or family == "logistic"]
        fields = [key for key in fields if not penalised or key in WITHOUT_TESTS]
        self._terms.show_rows(term_rows(fit, term_table(fit), fields, colour, name_slope=False))
        labels, values = zip(*metric_rows(fit, model_table(fit), WHOLE_MODEL[family], colour), strict=True)
        self._whole.show_rows(
            [[heading(""), *(heading(label.text, label.tip) for label in labels)], [heading("Whole model"), *values]]
        )
        if fit is not self._validated:
            self._held_out.setEnabled(False)
            if fitter.final:
                self._validated = fit
                self.workspace.runner.submit(
                    LANE, lambda: cross_validate(fit), self._show_held_out, self._show_problem, "Cross-validating"
                )

    def _show_held_out(self, curve: Curve) -> None:
        name = "log-loss" if self.workspace.spec.family == "logistic" else "MSE"
        error, spread = show(curve.errors[0]), show(curve.standard_errors[0], 3)
        self._held_out.setText(f"{len(curve.fold_errors)}-fold cross-validated {name}: {error} ± {spread}")
        self._held_out.setEnabled(not self.workspace.runner.is_busy(LANE))

    def _show_problem(self, problem: Problem) -> None:
        self._held_out.setText(problem.message)
        self._held_out.setEnabled(True)
