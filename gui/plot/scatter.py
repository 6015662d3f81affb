"""The scatter: its layers, its frame, and the mouse and keys."""

from dataclasses import replace

from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QToolTip

from engine.data.edits import delete_rows
from engine.views.frame import Extent, inside
from engine.views.picture import every_point, extent_of, is_small
from engine.views.scene import Scene, scene_of

from ..theme import Theme
from ..widgets import as_html
from ..workspace import NO_ROWS, Workspace
from . import captions
from .chart import Chart
from .cloud import Cloud
from .gestures import Gesture, begin
from .headline import Headline
from .legend import Legend
from .marks import Marks
from .model_layers import Curves, Underlay
from .my_line import MyLine

REACH_PIXELS = 8
ARROWS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Down: (0, -1),
    Qt.Key.Key_Up: (0, 1),
}


class Scatter(Chart):
    _ready = False  # pyqtgraph sends a resize event from its constructor

    def __init__(self, workspace: Workspace, theme: Theme) -> None:
        super().__init__(theme, "Scatter")
        self.setObjectName("scatter")
        self.workspace = workspace
        self.shown: Scene | None = None
        self._gesture: Gesture | None = None
        self._framed = False  # whether the frame is known for the present axes
        self.cloud = Cloud(self, workspace.runner)
        self.curves, self.marks = Curves(self, workspace), Marks(self, workspace)
        self.my_line = MyLine(self, workspace, self.cloud)
        self._layers = (Underlay(self, workspace, self.cloud), self.curves, self.marks, self.my_line)
        self.legend, self.headline = Legend(self), Headline(self, theme)
        self.box.sigRangeChanged.connect(self._frame_changed)
        self.box.sigResized.connect(self._frame_changed)
        self.cloud.changed.connect(self._show_words)
        workspace.opened.connect(self._forget)
        for signal in (workspace.fit_changed, workspace.settings_changed):
            signal.connect(self.refresh)
        workspace.selection_changed.connect(self._show_selection)
        workspace.overlays_changed.connect(self._show_overlays)
        workspace.tool_changed.connect(self._show_words)
        theme.changed.connect(self._lay_out)
        self._ready = True

    def refresh(self) -> None:
        workspace, before = self.workspace, self.shown
        scene = self.shown = scene_of(workspace.document, workspace.fit, workspace.view)
        self.marks.hovered = None
        if scene:
            self._label_axes(scene)
            if before is None and workspace.view.extent:
                self._frame_at(workspace.view.extent)
            elif before is None or before.axes != scene.axes:
                self.reset_view(keep_points=False)
        if self._framed or scene is None:
            self.cloud.show_scene(scene)
        if before and scene and before.document.data is not scene.document.data and self._has_outgrown(before, scene):
            self.reset_view()
        for layer in self._layers:
            layer.show_scene(scene)
        self._show_equation()
        self._show_words()

    def reset_view(self, keep_points: bool = True) -> None:
        self.workspace.runner.cancel("extent")
        if (scene := self.shown) is None:
            return
        if is_small(scene):
            self._frame_at(extent_of(scene))
            return
        if not keep_points:
            self._framed = False
            self.cloud.show_scene(None)
        self.workspace.runner.submit("extent", lambda: extent_of(scene), self._frame_at)

    def zoom(self, factor: float, about: tuple[float, float] | None = None) -> None:
        left, right, bottom, top = self.view_frame().extent
        x, y = about or ((left + right) / 2, (bottom + top) / 2)
        spans = ((right - left) * factor, x), ((top - bottom) * factor, y)
        if all(max(abs(middle) * 1e-13, 1e-290) < span < 1e290 for span, middle in spans):
            self.frame(
                x + (left - x) * factor, x + (right - x) * factor, y + (bottom - y) * factor, y + (top - y) * factor
            )

    def is_on_plot(self, position: QPointF) -> bool:
        left, right, bottom, top = self.view_frame().extent
        x, y = self.to_data(position)
        return left <= x <= right and bottom <= y <= top

    def row_at(self, position: QPointF) -> int | None:
        picture = self.cloud.picture
        if picture is None or picture.scene.document.data is not self.workspace.data:
            return None
        return picture.row_at(self.view_frame(), *self.to_data(position), REACH_PIXELS * self.theme.scale)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.setFocus()
        QToolTip.hideText()
        self._gesture = self._gesture or begin(self, event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._gesture and event.buttons() & self._gesture.button:
            self._gesture.move(event.position())
        else:
            self._gesture = None
            self._hover(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._gesture and event.button() == self._gesture.button:
            try:
                self._gesture.release()
            finally:
                self._gesture = None

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self._gesture is None:
            self.zoom(0.9985 ** event.angleDelta().y(), self.to_data(event.position()))

    def leaveEvent(self, event: QEvent) -> None:
        self.marks.hovered = None
        self.marks.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        workspace, key = self.workspace, event.key()
        if key in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace) and len(workspace.selection):
            workspace.commit(
                "Remove points", workspace.document.with_data(delete_rows(workspace.data, workspace.selection))
            )
        elif key == Qt.Key.Key_Escape:
            workspace.select(NO_ROWS)
        elif key in ARROWS and not event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier:
            left, right, bottom, top = self.view_frame().extent
            across, up = ARROWS[key][0] * (right - left) / 10, ARROWS[key][1] * (top - bottom) / 10
            self.frame(left + across, right + across, bottom + up, top + up)
        else:
            event.ignore()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if self._ready:
            self._lay_out()

    def _hover(self, event: QMouseEvent) -> None:
        position = event.position()
        on_plot = self.is_on_plot(position)
        row = self.row_at(position) if on_plot else None
        movable = row is not None or self.my_line.handle_at(position) is not None
        cursor = Qt.CursorShape.CrossCursor if on_plot and self.workspace.tool == "add" else Qt.CursorShape.ArrowCursor
        self.viewport().setCursor(Qt.CursorShape.OpenHandCursor if movable else cursor)
        if row != self.marks.hovered:
            self.marks.hovered = row
            self.marks.update()
            text = as_html(captions.row_text(self.shown, row)) if self.shown and row is not None else ""
            QToolTip.showText(event.globalPosition().toPoint(), text, self)

    def _has_outgrown(self, before: Scene, scene: Scene) -> bool:
        """Whether an edit made elsewhere calls for a new frame. Under the pointer the view never moves."""
        if self._gesture or self.underMouse() or before.axes != scene.axes:
            return False
        if abs(scene.document.data.size - before.document.data.size) > 1:
            return True
        if not (is_small(scene) and is_small(before)):
            return False
        extent = self.view_frame().extent
        was_hidden, is_hidden = ((~inside(extent, all_.x, all_.y)).sum() for all_ in map(every_point, (before, scene)))
        return bool(is_hidden and not was_hidden)

    def _forget(self) -> None:
        self.workspace.runner.cancel("extent")
        self.shown, self._gesture, self._framed = None, None, False
        self.cloud.show_scene(None)

    def _frame_at(self, extent: Extent) -> None:
        self._framed = True
        self.frame(*extent)
        self._frame_changed()

    def _frame_changed(self) -> None:
        if self._framed:
            # Set quietly: it is saved with a project, and nothing else follows it.
            self.workspace.view = replace(self.workspace.view, extent=self.view_frame().extent)
            if self.shown and not is_small(self.shown):
                self.cloud.show_scene(self.shown)
        self.box.update()

    def _label_axes(self, scene: Scene) -> None:
        y_label = f"{scene.y.name}, adjusted" if scene.kind == "adjusted" else scene.y.name
        levels = scene.y.levels
        if levels and scene.document.spec.family == "logistic" and len(levels) == 2:
            ticks = (f"{levels[0][:12]}", "0.25", "0.5", "0.75", f"{levels[1][:12]}")
            self.y_axis.describe(f"probability of {y_label} = {levels[1]}", levels=ticks, spacing=0.25)
        else:
            self.y_axis.describe(y_label, scene.y.kind, levels)
        self.x_axis.describe(scene.x.name, scene.x.kind, scene.x.levels)

    def _lay_out(self) -> None:
        self.plotItem.setContentsMargins(8, self.headline.place(), 12, 2)
        self.curves.show_scene(self.shown)
        self._show_equation()
        self._show_words()

    def _show_equation(self) -> None:
        fitter, fit = self.workspace.fitter, self.shown.fit if self.shown else None
        hidden = fit is not None and not self.workspace.view.best_line
        instead = "The best line is hidden" if hidden else "No line yet" if fitter.error else "Fitting…"
        self.headline.show_fit(None if hidden else fit, instead, fitter.is_current)

    def _show_words(self) -> None:
        scene, picture = self.shown, self.cloud.picture
        self.headline.show_caption(self.my_line.summary() or captions.caption(self.workspace, scene))
        overlays, best = self.curves.overlays(), self.curves.best is not None
        entries = captions.legend_entries(self.theme, scene, overlays, best) if scene else []
        count = len(picture.points) if picture and picture.frame is None else None
        self.legend.show_entries(entries, captions.message(self.workspace, scene, count))

    def _show_selection(self) -> None:
        self.marks.show_scene(self.shown)

    def _show_overlays(self) -> None:
        self.curves.update()
        self._show_words()
