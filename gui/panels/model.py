"""The model's settings. A beginner sees a few; the rest appear when they apply."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFormLayout, QLabel, QToolButton

from engine.data.defaults import default_spec
from engine.data.split import split
from engine.data.targets import with_target
from engine.files.cells import parse_cell
from engine.formatting import show
from engine.limits import MAX_DEGREE
from engine.model.learn import check_spec
from engine.problems import SlopewiseError

from ..actions import Command
from ..controls import Field, Slider, Whole, side_by_side, tick_box
from ..theme import Theme
from ..widgets import Choice, Label, Panel
from ..workspace import Workspace
from .predictors import Predictors

FAMILIES = [("Linear", "linear"), ("Logistic (two classes)", "logistic")]
PENALTIES = [("None", "none"), ("Ridge", "ridge"), ("Lasso", "lasso"), ("Elastic net", "elastic-net")]
ERRORS = [("Classical", "classical"), ("Robust (HC1)", "HC1"), ("Robust (HC3)", "HC3")]
BLANKS = [("Drop the row", False), ("Fill from training rows", True)]
LEVELS = [(f"{level:g}%", level / 100) for level in (50, 80, 90, 95, 99)]
LARGEST_SEED = 2**31 - 1


class ModelPanel(Panel):
    def __init__(self, workspace: Workspace, theme: Theme) -> None:
        super().__init__(workspace, theme)
        self._shown: object = None
        self._make_controls()
        self._alpha_row = side_by_side(self._alpha, self._cross_validate)
        self._form = QFormLayout(self, fieldGrowthPolicy=QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self._form.setContentsMargins(8, 6, 8, 4)
        self._form.setVerticalSpacing(4)
        self._extras = {
            "Blanks": self._blanks,
            "Errors": self._errors,
            "Intervals": self._confidence,
            "CV folds": self._folds,
            "": side_by_side(self._intercept, self._log_target),
        }
        for title, widget in (
            ("Predict (&y)", self._target),
            ("From (&x)", self._predictors),
            ("Mode&l", self._family),
            ("&Degree", side_by_side(self._degree, self._degree_number)),
            ("&Penalty", self._penalty),
            ("&Alpha", self._alpha_row),
            ("L1 share", self._l1_ratio),
            ("&Test set", side_by_side(self._test_size, self._seed_label, self._seed)),
            ("", self._more),
            *self._extras.items(),
        ):
            label = QLabel(title)
            label.setBuddy(widget.focusProxy() or widget)
            self._form.addRow(label, widget)
        theme.changed.connect(self._show_settings)

    def _make_controls(self) -> None:
        workspace, change = self.workspace, self._change
        self._target = Choice(
            "Target", lambda name: workspace.set_spec("Choose y", with_target(workspace.document, name))
        )
        self._predictors = Predictors(workspace)
        self._family = Choice("Model", lambda family: change("Change model", family=family), FAMILIES)
        self._degree = Slider(
            "Degree", 1, MAX_DEGREE, lambda degree, drag: change("Change degree", drag, degree=degree)
        )
        self._degree.setToolTip("1 is a straight line, 2 a parabola, and higher degrees bend more.")
        self._degree_number = Label()
        self._degree_number.setMinimumWidth(20)
        self._penalty = Choice("Penalty", lambda penalty: change("Change penalty", penalty=penalty), PENALTIES)
        self._penalty.setToolTip("Shrinks the coefficients, against overfitting. Lasso sets some to zero.")
        self._alpha = Field("Alpha", self._enter_alpha)
        self._alpha.setToolTip("The strength of the penalty. The Penalty tab shows its effect.")
        self._cross_validate = tick_box("Best by CV", self._choose_alpha, "Let cross-validation choose alpha.")
        self._l1_ratio = Whole("L1 share", 0, 100, lambda share: change("Change L1 share", l1_ratio=share / 100), "%")
        self._test_size = Whole("Test size", 0, 90, lambda share: self._split(share / 100, workspace.spec.seed), "%")
        self._test_size.setSingleStep(5)
        self._test_size.setToolTip("Hold back this share of the rows, to test the model on.")
        self._seed = Whole("Seed", 0, LARGEST_SEED, lambda seed: self._split(workspace.spec.test_size, seed))
        self._seed.setMaximumWidth(80)
        self._seed.setToolTip("The same seed holds back the same rows.")
        self._seed_label = Label("seed")
        self._more = QToolButton(autoRaise=True, toolButtonStyle=Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self._more.setText("More &options")
        self._more.setAccessibleName("More options")
        self._more.setCheckable(True)
        self._more.toggled.connect(self._show_settings)
        self._blanks = Choice("Blanks", lambda fill: change("Change blanks", fill_blanks=fill), BLANKS)
        self._errors = Choice("Standard errors", lambda errors: change("Change errors", errors=errors), ERRORS)
        self._confidence = Choice("Confidence level", lambda level: change("Change level", confidence=level), LEVELS)
        self._folds = Whole("Folds", 2, 100, lambda folds: change("Change folds", folds=folds))
        self._intercept = tick_box(
            "Intercept", lambda on: change("Change intercept", intercept=on), "Untick to force the line through zero."
        )
        self._log_target = tick_box("Log of y", lambda on: change("Change log y", log_target=on), "Fit log(y), not y.")

    def commands(self) -> list[Command]:
        workspace = self.workspace

        def use(label: str, everything: bool) -> None:
            predictors = default_spec(workspace.data, workspace.spec.target).predictors if everything else ()
            self._change(label, predictors=predictors)

        def reshuffle() -> None:
            self._split(workspace.spec.test_size, (workspace.spec.seed + 1) % LARGEST_SEED)

        return [
            Command("all_predictors", "Use &all predictors", lambda: use("Use all predictors", True), "Model", 1),
            Command("no_predictors", "Use &no predictors", lambda: use("Use no predictors", False), "Model", 1),
            Command(
                "reshuffle",
                "&Reshuffle the test set",
                reshuffle,
                "Model",
                1,
                enabled=lambda: bool(workspace.spec.test_size),
            ),
        ]

    def refresh(self) -> None:
        workspace, spec = self.workspace, self.workspace.spec
        columns = [(column.name, column.kind, column.levels) for column in workspace.data.columns]
        if (spec, columns) != self._shown:
            self._shown = (spec, columns)
            self._show_settings()
        alpha = (
            workspace.fit.alpha if spec.alpha is None and workspace.fit and workspace.fitter.is_current else spec.alpha
        )
        self._alpha.show_value("" if alpha is None else show(alpha))

    def _show_settings(self) -> None:
        spec, columns = self.workspace.spec, self.workspace.data.columns
        self._target.offer([(column.name, column.name) for column in columns if column.kind != "date"])
        self._predictors.refresh()
        for control, value in (
            (self._target, spec.target),
            (self._family, spec.family),
            (self._penalty, spec.penalty),
            (self._blanks, spec.fill_blanks),
            (self._errors, spec.errors),
            (self._confidence, spec.confidence),
        ):
            control.show_value(value)
        self._degree.show_value(spec.degree)
        self._degree_number.setNum(spec.degree)
        self._l1_ratio.show_value(round(spec.l1_ratio * 100))
        self._test_size.show_value(round(spec.test_size * 100))
        self._seed.show_value(min(spec.seed, LARGEST_SEED))
        self._folds.show_value(spec.folds)
        self._cross_validate.setChecked(spec.alpha is None)
        self._intercept.setChecked(spec.intercept)
        self._log_target.setChecked(spec.log_target)
        self._log_target.setVisible(spec.family == "linear")
        self._form.setRowVisible(self._alpha_row, spec.penalty != "none")
        self._form.setRowVisible(self._l1_ratio, spec.penalty == "elastic-net")
        self._more.setArrowType(Qt.ArrowType.DownArrow if self._more.isChecked() else Qt.ArrowType.RightArrow)
        for widget in self._extras.values():
            self._form.setRowVisible(widget, self._more.isChecked())

    def _change(self, label: str, gesture: object = None, **changes: Any) -> None:
        self.workspace.set_spec(label, replace(self.workspace.spec, **changes), gesture)

    def _split(self, test_size: float, seed: int) -> None:
        self.workspace.edit("Split", lambda document: split(document, test_size, seed))

    def _choose_alpha(self, by_cross_validation: bool) -> None:
        fit = self.workspace.fit
        self._change("Change alpha", alpha=None if by_cross_validation else fit.alpha if fit else 0.01)

    def _enter_alpha(self, text: str) -> None:
        try:
            alpha = parse_cell(text, "number")
            check_spec(replace(self.workspace.spec, alpha=alpha))
            self._change("Change alpha", alpha=alpha)
        except SlopewiseError as error:
            self.workspace.notify(error.problem)
        self.refresh()
