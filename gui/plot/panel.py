"""The scatter with the controls for what it shows, and its commands."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from engine.views.own_line import allows_own_line
from engine.views.scene import MOST_COLOURS, view_kinds
from engine.views.settings import ViewKind

from ..actions import Command
from ..theme import Theme
from ..widgets import Choice, Label, Panel
from ..workspace import Tool, Workspace
from .scatter import Scatter

VIEW_NAMES: dict[ViewKind, str] = {
    "raw": "Raw data",
    "adjusted": "Adjusted for the others",
    "predicted": "Actual against predicted",
    "regions": "Decision regions",
}
ZOOM_STEP = 1.4


class ScatterPanel(Panel):
    def __init__(self, workspace: Workspace, theme: Theme) -> None:
        scatter = Scatter(workspace, theme)  # first, so that it hears of each change before the controls read it
        super().__init__(workspace, theme)
        self.scatter = scatter
        self._bar = QWidget()
        self._row = QHBoxLayout(self._bar)
        self._row.setContentsMargins(6, 3, 6, 3)
        self._labels: dict[Choice, Label] = {}
        self._kind = self._add_choice("Show", "kind", 3)
        self._x, self._second = self._add_choice("X axis", "x", 2), self._add_choice("Y axis", "second", 2)
        self._colour, self._paint = (
            self._add_choice("Colour", "colour_by", 2),
            self._add_choice("Paint", "paint_positive", 2),
        )
        self._row.addStretch(1)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self._bar)
        layout.addWidget(self.scatter, 1)
        workspace.settings_changed.connect(self.invalidate)

    def _add_choice(self, name: str, setting: str, stretch: int) -> Choice:
        choice = Choice(name, lambda value: self.workspace.set_view(**{setting: value}))
        choice.setMaximumWidth(260)
        self._labels[choice] = Label(name, muted=True)
        self._row.addWidget(self._labels[choice])
        self._row.addWidget(choice, stretch)
        return choice

    def refresh(self) -> None:
        scene, workspace = self.scatter.shown, self.workspace
        data, names = workspace.data, workspace.spec.predictor_names
        categories = [column.name for column in data.columns if 0 < len(column.levels) <= MOST_COLOURS]
        categories = [name for name in categories if name != workspace.spec.target]
        self._bar.setVisible(scene is not None and (len(names) > 1 or bool(categories) or scene.kind != "raw"))
        if scene is None or self._bar.isHidden():
            return
        regions = scene.kind == "regions"
        axes = [(name, name) for name in names if not regions or data[name].kind != "category"]
        classes = scene.colour.levels[:2] if regions and scene.colour else ()
        self._offer(self._kind, [(VIEW_NAMES[kind], kind) for kind in view_kinds(scene.document)], scene.kind)
        self._offer(self._x, axes if scene.kind != "predicted" else [], scene.x.name)
        self._offer(self._second, [axis for axis in axes if regions and axis[0] != scene.x.name], scene.y.name)
        colours = [("None", ""), *((name, name) for name in categories if not regions and name != scene.x.name)]
        self._offer(self._colour, colours, scene.colour.name if scene.colour else "")
        self._offer(
            self._paint, [(level, bool(index)) for index, level in enumerate(classes)], workspace.view.paint_positive
        )

    def _offer(self, choice: Choice, options: Sequence[tuple[str, object]], value: object) -> None:
        for widget in (choice, self._labels[choice]):
            widget.setVisible(len(options) > 1)
        choice.offer(options)
        choice.show_value(value)

    def commands(self) -> list[Command]:
        workspace, scatter, my_line = self.workspace, self.scatter, self.scatter.my_line
        keys = QKeySequence.StandardKey
        return [
            self._tool("add", "&Add points", "Ctrl+1"),
            self._tool("select", "&Select points", "Ctrl+2"),
            Command(
                "my_line",
                "&My line",
                my_line.toggle,
                "View",
                0,
                "Ctrl+3",
                enabled=lambda: allows_own_line(scatter.shown),
                checked=lambda: my_line.is_on,
            ),
            self._switch("best_line", "&Best line", "Ctrl+B"),
            self._switch("residuals", "&Residuals", "Ctrl+R"),
            self._switch("confidence_band", "&Confidence band"),
            self._switch("prediction_band", "&Prediction band"),
            Command(
                "predicted_view",
                "Actual against pre&dicted",
                lambda: workspace.set_view(kind=None if workspace.view.kind == "predicted" else "predicted"),
                "View",
                1,
                checked=lambda: workspace.view.kind == "predicted",
            ),
            Command("go_to_scatter", "&Go to the scatter", scatter.setFocus, "View", 3, "Ctrl+G"),
            Command("zoom_in", "Zoom &in", partial(scatter.zoom, 1 / ZOOM_STEP), "View", 2, keys.ZoomIn),
            Command("zoom_out", "Zoom &out", partial(scatter.zoom, ZOOM_STEP), "View", 2, keys.ZoomOut),
            Command("reset_view", "Reset &view", scatter.reset_view, "View", 2, "Ctrl+0"),
        ]

    def _tool(self, tool: Tool, text: str, shortcut: str) -> Command:
        choose = partial(self.workspace.set_tool, tool)
        return Command(f"{tool}_tool", text, choose, "View", 0, shortcut, checked=lambda: self.workspace.tool == tool)

    def _switch(self, setting: str, text: str, shortcut: str | None = None) -> Command:
        def is_on() -> bool:
            return bool(getattr(self.workspace.view, setting))

        def flip() -> None:
            self.workspace.set_view(**{setting: not is_on()})

        return Command(setting, text, flip, "View", 1, shortcut, checked=is_on)
