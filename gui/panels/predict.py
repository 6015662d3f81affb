"""Type values and read the prediction. The same values are those at which the scatter holds its predictors."""

import math
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFormLayout, QVBoxLayout

from engine.data.column import Column
from engine.files.cells import parse_cell
from engine.model.design import Feature
from engine.model.model import Model
from engine.problems import Problem, SlopewiseError
from engine.views.held import Held, held_text, held_values, typical_values
from engine.views.one_prediction import prediction_text, subject

from ..actions import Command
from ..controls import Field
from ..files.choose import choose_open, choose_save
from ..theme import Theme
from ..widgets import Choice, Label, Panel, as_html, button
from ..workspace import Workspace
from .problems import ProblemCard

LANE = "predict"
FEW_FIELDS = 4
TABLES = "Tables (*.csv *.tsv *.txt *.dat *.data *.xlsx *.xls *.ods);;All files (*)"


class PredictPanel(Panel):
    def __init__(self, workspace: Workspace, theme: Theme) -> None:
        super().__init__(workspace, theme)
        self._loaded: Model | None = None
        self._loaded_values: dict[str, float | str] = {}
        self._inputs: dict[str, Field | Choice] = {}
        self._layout_key: object = None
        self._title, self._form = Label("Predict", wrap=True, bold=True), QFormLayout()
        self._form.setVerticalSpacing(3)
        self._answer, self._interval = Label(wrap=True, bold=True), Label(wrap=True, muted=True)
        self._answer.setObjectName("prediction")
        self._answer.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._warning, self._back = ProblemCard(workspace), button("Back to the current fit", partial(self._use, None))
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(4)
        for widget in (self._title, self._answer, self._interval):
            layout.addWidget(widget)
        layout.addLayout(self._form)
        layout.addWidget(self._warning)
        self._layout = layout
        layout.addWidget(self._back)
        workspace.settings_changed.connect(self.invalidate)

    def commands(self) -> list[Command]:
        return [
            Command(
                "predict",
                "Predic&t a value",
                self._go_to_inputs,
                "Model",
                2,
                "Ctrl+P",
                enabled=lambda: bool(self._model),
            ),
            Command(
                "predict_file", "Predict a &file…", self._predict_file, "Model", 2, enabled=lambda: bool(self._model)
            ),
            Command("load_model", "&Load a saved model…", self._load, "Model", 2),
        ]

    @property
    def _model(self) -> Model | None:
        fit = self.workspace.fit
        return self._loaded or (fit.model if fit else None)

    @property
    def _typed(self) -> dict[str, float | str]:
        return self._loaded_values if self._loaded else self.workspace.view.held

    def refresh(self) -> None:
        model, fit = self._model, self.workspace.fit
        self._back.setVisible(self._loaded is not None)
        self._answer.setEnabled(self._loaded is not None or self.workspace.fitter.is_current)
        if model is None:
            self._make_inputs(())
            self._show_answer("", "Predictions need a fit.", "")
            return
        self._make_inputs(model.design.features)
        if self._loaded or fit is None:
            values = {**typical_values(model.design), **self._typed}
        else:
            values = dict(held_values(fit.document, fit, self._typed))
        self._show_inputs(model, values)
        unknown = f"{subject(model)} = ?"  # holds the answer's place, so that the fields stay where they are
        if any(name in self._typed for name in values):
            answer, interval, warning = prediction_text(model, values)
            self._show_answer(answer or unknown, interval or "There is no interval for it.", warning)
        else:
            self._show_answer(unknown, "Type a value and press Enter.", "")

    def _go_to_inputs(self) -> None:
        if field := next(iter(self._inputs.values()), None):
            field.setFocus(Qt.FocusReason.ShortcutFocusReason)

    def _show_answer(self, answer: str, interval: str, warning: str) -> None:
        for label, text in ((self._answer, answer), (self._interval, interval)):
            label.setText(text)
            label.setVisible(bool(text))
        self._warning.show_problem(Problem("extrapolation", warning) if warning else None)

    def _make_inputs(self, features: tuple[Feature, ...]) -> None:
        key = [(feature.name, feature.kind, feature.levels) for feature in features]
        if key == self._layout_key:
            return
        self._layout_key, self._inputs = key, {}
        # Under a few fields a warning shifts nothing. Under many it would be out of sight.
        self._layout.removeWidget(self._warning)
        self._layout.insertWidget(self._layout.indexOf(self._form) + (len(features) <= FEW_FIELDS), self._warning)
        while self._form.rowCount():
            self._form.removeRow(0)
        for feature in features:
            name, field = feature.name, self._input_for(feature)
            label = Label(self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, 130))
            label.setToolTip(as_html(name))
            self._form.addRow(label, field)
            self._inputs[name] = field

    def _input_for(self, feature: Feature) -> Field | Choice:
        title = f"Value of {feature.name}"
        if feature.levels:
            return Choice(title, partial(self._hold, feature.name), [(level, level) for level in feature.levels])
        return Field(title, partial(self._enter, feature))

    def _show_inputs(self, model: Model, values: Held) -> None:
        for feature in model.design.features:
            field, value = self._inputs[feature.name], values[feature.name]
            if isinstance(field, Choice):
                field.show_value(value)
            elif feature.name in self._typed and not isinstance(value, str):
                field.show_value(Column.of(feature.name, [], feature.kind).text(value))
            else:
                field.show_value("")
                field.setPlaceholderText(held_text(feature.kind, value))

    def _enter(self, feature: Feature, text: str) -> None:
        try:
            self._hold(feature.name, parse_cell(text, feature.kind))
        except SlopewiseError as error:
            self.workspace.notify(error.problem)
        self.refresh()

    def _hold(self, name: str, value: float | str) -> None:
        typed = {**self._typed, name: value}
        if not isinstance(value, str) and math.isnan(value):
            del typed[name]
        if self._loaded:
            self._loaded_values = typed
            self.refresh()
        else:
            self.workspace.set_view(held=typed)

    def _use(self, model: Model | None, name: str = "") -> None:
        self._loaded, self._loaded_values = model, {}
        self._title.setText(f"Predict with {name}" if model else "Predict")
        self.refresh()

    def _load(self) -> None:
        from engine.export.saved_model import load_model  # kept off the start-up path

        if path := choose_open(self, "Load a saved model", "Saved models (*.json)"):
            self.workspace.runner.submit(LANE, lambda: load_model(path), lambda model: self._use(model, path.name))

    def _predict_file(self) -> None:
        if not (source := choose_open(self, "Choose the table to predict", TABLES)):
            return
        target = choose_save(
            self, "Save the predictions", f"{source.stem} predicted.csv", "CSV (*.csv);;Excel (*.xlsx)"
        )
        if target and self._loaded:
            self._write_predictions(self._loaded, source, target)
        elif target:
            self.workspace.fitter.when_final(lambda fit: self._write_predictions(fit.model, source, target))

    def _write_predictions(self, model: Model, source: Path, target: Path) -> None:
        def work() -> Problem:
            from engine.export.predictions import predict_file  # these bring in pandas
            from engine.files.table_writer import write_table

            table, problems = predict_file(model, source, as_written=target.suffix.lower() != ".xlsx")
            write_table(target, table)
            remarks = (problem.message for problem in problems)
            return Problem("predicted", "\n".join([f"Saved the predictions as {target.name}.", *remarks]))

        self.workspace.runner.submit(LANE, work, self.workspace.notify, label="Predicting")
