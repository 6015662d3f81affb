"""The Practice tab: makes synthetic data whose true curve is known."""

from collections.abc import Callable

from PySide6.QtCore import QLocale, Qt
from PySide6.QtGui import QUndoCommand
from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QFormLayout, QHBoxLayout, QSpinBox, QVBoxLayout, QWidget

from engine.model.model import Model
from engine.practice import MOST_NOISE, MOST_ROWS, MOST_SEED, SHAPES, Practice, Recipe, generate
from engine.stats.describe import equation
from engine.stats.terms import estimates

from ..actions import Command
from ..theme import Theme
from ..widgets import Choice, Label, Panel, Scrolling, button, described
from ..workspace import NO_ROWS, Overlay, Workspace

LANE = TRUE_LINE = "practice"


class PracticePanel(Panel):
    def __init__(self, workspace: Workspace, theme: Theme) -> None:
        super().__init__(workspace, theme)
        self._truth: Model | None = None
        usual = Recipe()
        self._shape = Choice("Shape", lambda _: self.refresh(), [(shape.title, name) for name, shape in SHAPES.items()])
        self._rows = QSpinBox(minimum=2, maximum=MOST_ROWS, value=usual.rows, singleStep=10)
        self._noise = QDoubleSpinBox(maximum=MOST_NOISE, value=usual.noise, singleStep=0.25)
        self._noise.setLocale(QLocale.c())  # a decimal point, as everywhere else in the window
        self._outliers = QSpinBox(maximum=MOST_ROWS)
        self._seed = QSpinBox(maximum=MOST_SEED, value=usual.seed)
        form = QFormLayout()
        form.setVerticalSpacing(4)
        for name, field, tip in (
            ("Shape", self._shape, "The true relationship"),
            ("Rows", self._rows, "n, the number of points"),
            ("Noise", self._noise, "How far points stray from the true line: the errors' standard deviation"),
            ("Outliers", self._outliers, "How many points are thrown far off"),
            ("Seed", self._seed, "The same seed gives a whole class the same points"),
        ):
            form.addRow(name, described(field, f"Practice {name.lower()}", tip))
        self._shown = described(QCheckBox("Show the true line"), "Show the true line", "The dotted line on the scatter")
        self._shown.setChecked(True)
        self._shown.toggled.connect(lambda: self._set_truth(self._truth))
        self._lesson, self._true, self._fitted = Label(wrap=True), Label(wrap=True, bold=True), Label(wrap=True)
        buttons = QHBoxLayout()
        buttons.setSpacing(6)
        buttons.addWidget(described(button("Generate", self.generate), "Generate", "Replace the table with these data"))
        buttons.addWidget(described(button("Another", self.another), "Another", "Generate with the next seed"))
        buttons.addStretch(1)
        form.addRow(buttons)
        words = QVBoxLayout()
        words.setSpacing(8)
        note = Label("These data are synthetic. They replace the table; Undo brings it back.", wrap=True, muted=True)
        for widget in (note, self._lesson, self._shown, self._true, self._fitted):
            words.addWidget(widget)
        words.addStretch(1)
        page = QWidget()
        columns = QHBoxLayout(page)
        columns.setSpacing(20)
        columns.addLayout(form, 1)
        columns.addLayout(words, 2)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(Scrolling(page))
        workspace.settings_changed.connect(self.invalidate)
        workspace.opened.connect(self._forget)

    def refresh(self) -> None:
        fit, truth = self.workspace.fit, self._truth if self._shown.isChecked() else None
        self._lesson.setText(SHAPES[self._recipe().shape].lesson)
        self._true.setText(f"True:  {equation(truth.design, truth.coefficients)}" if truth else "")
        compares = truth is not None and self.workspace.view.best_line
        self._fitted.setText(
            f"Fitted:  {equation(fit.design, estimates(fit), most_terms=6)}" if fit and compares else ""
        )

    def generate(self) -> None:
        recipe = self._recipe()
        self.workspace.runner.submit(LANE, lambda: generate(recipe), self._commit, label="Generating")

    def another(self) -> None:
        self._seed.setValue((self._seed.value() + 1) % MOST_SEED)
        self.generate()

    def commands(self) -> list[Command]:
        return [Command("generate", "&Generate practice data", self.generate, "Model", 5)]

    def _recipe(self) -> Recipe:
        shape = list(SHAPES)[self._shape.currentIndex()]
        return Recipe(shape, self._rows.value(), self._noise.value(), self._outliers.value(), self._seed.value())

    def _commit(self, practice: Practice) -> None:
        workspace, label = self.workspace, "Generate synthetic data"
        workspace.select(NO_ROWS)
        workspace.history.beginMacro(label)  # one undo takes away the true line along with its data
        workspace.commit(label, practice.document)
        workspace.history.push(_SwapTruth(self._set_truth, self._truth, practice.truth))
        workspace.history.endMacro()

    def _set_truth(self, truth: Model | None) -> None:
        self._truth = truth
        line = Overlay("True line (synthetic)", truth, "muted", Qt.PenStyle.DotLine) if truth else None
        self.workspace.set_overlay(TRUE_LINE, line if self._shown.isChecked() else None)
        self.invalidate()

    def _forget(self) -> None:
        self.workspace.runner.cancel(LANE)
        self._truth = None


class _SwapTruth(QUndoCommand):
    def __init__(self, show: Callable[[Model | None], None], before: Model | None, after: Model) -> None:
        super().__init__()
        self._show, self._before, self._after = show, before, after

    def redo(self) -> None:
        self._show(self._after)

    def undo(self) -> None:
        self._show(self._before)
