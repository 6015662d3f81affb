"""The scatter: its layers, its frame, and the mouse and keys."""

from dataclasses import replace

from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QToolTip

from engine.data.edits import delete_rows
from engine.views.frame import Extent, inside
from engine.views.picture import every_point, extent_of, is_small
from engine.views.scene import Scene, scene_of

from ..theme import Theme
from ..widgets import as_html
from ..workspace import NO_ROWS, Workspace
from . import captions
from .chart import ARROWS, Chart
from .cloud import Cloud
from .gestures import ADDING, Gesture, Press, begin
from .headline import Headline
from .legend import Legend
from .marks import Marks
from .model_layers import Curves, Underlay
from .my_line import MyLine
from .pointer import Pointer

REACH_PIXELS = 8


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
        self.pointer = Pointer(self)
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
        return self.plot_area().contains(position)

    def row_at(self, position: QPointF) -> int | None:
        picture = self.cloud.picture
        if picture is None or picture.scene.document.data is not self.workspace.data:
            return None
        return picture.row_at(self.view_frame(), *self.to_data(position), REACH_PIXELS * self.theme.scale)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.setFocus()
        QToolTip.hideText()
        self._put_pointer_away()
        press = Press(event.position(), event.button(), bool(event.modifiers() & ADDING))
        self._gesture = self._gesture or begin(self, press)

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
            self._put_pointer_away()
            workspace.select(NO_ROWS)
        elif key in ARROWS and event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            left, right, bottom, top = self.view_frame().extent
            across, up = ARROWS[key][0] * (right - left) / 10, ARROWS[key][1] * (top - bottom) / 10
            self.frame(left + across, right + across, bottom + up, top + up)
        elif self._gesture is None and self.pointer.take_key(event):
            self._show_words()
        else:
            event.ignore()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() == Qt.FocusReason.MouseFocusReason:
            self.workspace.runner.cancel("select")  # arriving late, it would close a cell that is being typed in
        self._put_pointer_away()

    def _put_pointer_away(self) -> None:
        if self.pointer.at is not None:
            self.pointer.put_away()
            self._show_words()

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
        if self._gesture or self.pointer.holding or self.underMouse() or before.axes != scene.axes:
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
        self.pointer.put_away()

    def _frame_at(self, extent: Extent) -> None:
        self._framed = True
        self.frame(*extent)
        self._frame_changed()

    def _frame_changed(self) -> None:
        self.pointer.holding = None  # what it held is no longer under it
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
        mine, keys = self.my_line.summary(), self.pointer.hint
        first = (keys or mine) if self.my_line.is_untouched else (mine or keys)
        self.headline.show_caption(first or captions.caption(self.workspace, scene))
        overlays, best = self.curves.overlays(), self.curves.best is not None
        entries = captions.legend_entries(self.theme, scene, overlays, best) if scene else []
        entries += captions.band_entries(self.theme, scene, self.workspace.view) if scene and best else []
        count = len(picture.points) if picture and picture.frame is None else None
        self.legend.show_entries(entries, captions.message(self.workspace, scene, count))

    def _show_selection(self) -> None:
        self.workspace.runner.cancel("select")  # a box still being searched must not undo a later choice
        self.marks.show_scene(self.shown)

    def _show_overlays(self) -> None:
        self.curves.update()
        self._show_words()
