"""What pressing, moving and releasing the mouse does on the scatter."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QApplication

from engine.arrays import Ints
from engine.data.edits import delete_rows
from engine.problems import SlopewiseError
from engine.views.picture import is_small, rows_inside
from engine.views.pointing import with_point_added, with_point_moved

from ..workspace import NO_ROWS

if TYPE_CHECKING:
    from .scatter import Scatter

ADDING = Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.ControlModifier


@dataclass(frozen=True)
class Press:
    position: QPointF
    button: Qt.MouseButton = Qt.MouseButton.LeftButton
    extends: bool = False  # the selection


class Gesture:
    """A press is a click until the pointer has moved a few pixels, and a drag from then on."""

    def __init__(self, scatter: "Scatter", press: Press) -> None:
        self.scatter, self.workspace, self.button = scatter, scatter.workspace, press.button
        self.start, self.frame = press.position, scatter.view_frame()
        self.extends = press.extends
        self.dragging = False

    def move(self, position: QPointF) -> None:
        self.dragging |= (position - self.start).manhattanLength() > QApplication.startDragDistance() / 2
        if self.dragging:
            self.drag(position)

    def release(self) -> None:
        if self.dragging:
            self.drop()
        else:
            self.click()

    def click(self) -> None:
        pass

    def drag(self, position: QPointF) -> None:
        pass

    def drop(self) -> None:
        pass


class Pan(Gesture):
    def drag(self, position: QPointF) -> None:
        frame, moved = self.frame, position - self.start
        across, up = moved.x() * frame.pixel_size[0], moved.y() * frame.pixel_size[1]
        self.scatter.frame(frame.left - across, frame.right - across, frame.bottom + up, frame.top + up)


class AddOrPan(Pan):
    def click(self) -> None:
        workspace, scene = self.workspace, self.scatter.shown
        if scene is None:
            return
        x, y = self.scatter.to_data(self.start)
        if workspace.edit(
            "Add point", lambda _: with_point_added(scene, self.frame, x, y, workspace.view.paint_positive)
        ):
            workspace.select(np.array([workspace.data.size - 1]))


class BoxSelect(Gesture):
    def click(self) -> None:
        if not self.extends:
            self.workspace.select(NO_ROWS)

    def drag(self, position: QPointF) -> None:
        self.scatter.marks.box = self.scatter.extent_between(self.start, position)
        self.scatter.marks.update()

    def drop(self) -> None:
        scene, box, kept = self.scatter.shown, self.scatter.marks.box, self.workspace.selection
        self.scatter.marks.box = None
        self.scatter.marks.update()
        if scene is None or box is None:
            return

        def find() -> Ints:
            rows = rows_inside(scene, box)
            return np.union1d(kept, rows) if self.extends and len(kept) else rows

        def select(rows: Ints) -> None:
            if self.workspace.data is scene.document.data:
                self.workspace.select(rows)

        if is_small(scene):
            select(find())
        else:
            self.workspace.runner.submit("select", find, select, label="Selecting")


class OnPoint(Gesture):
    def __init__(self, scatter: "Scatter", press: Press, row: int) -> None:
        super().__init__(scatter, press)
        self.row, self.rows = row, np.array([row])
        self.scene = scatter.shown  # as at the press: in the adjusted view the fit must not move the point in hand
        self.latest = self.workspace.document


class MovePoint(OnPoint):
    def click(self) -> None:
        self.workspace.select(np.setxor1d(self.workspace.selection, self.rows) if self.extends else self.rows)

    def drag(self, position: QPointF) -> None:
        # An undo or any other edit in the middle of a drag ends it.
        if self.scene is None or self.workspace.document is not self.latest:
            return
        try:
            self.latest = with_point_moved(self.scene, self.frame, self.row, *self.scatter.to_data(position))
        except SlopewiseError as error:
            self.workspace.notify(error.problem)
            self.scene = None
            return
        self.workspace.select(self.rows)
        self.workspace.commit("Move point", self.latest, gesture=self.rows)


class RemovePoint(OnPoint):
    def click(self) -> None:
        if self.workspace.document is self.latest:
            self.workspace.commit("Remove point", self.latest.with_data(delete_rows(self.latest.data, self.rows)))


class MoveHandle(Gesture):
    def __init__(self, scatter: "Scatter", press: Press, handle: int) -> None:
        super().__init__(scatter, press)
        self.handle, self.dragging = handle, True

    def drag(self, position: QPointF) -> None:
        if self.scatter.my_line.is_on:
            self.scatter.my_line.move_handle(self.handle, *self.scatter.to_data(position))


def begin(scatter: "Scatter", press: Press) -> Gesture:
    position, button = press.position, press.button
    if button == Qt.MouseButton.MiddleButton or not scatter.is_on_plot(position):
        return Pan(scatter, press)
    row = scatter.row_at(position)
    if button != Qt.MouseButton.LeftButton:
        return Pan(scatter, press) if row is None else RemovePoint(scatter, press, row)
    if (handle := scatter.my_line.handle_at(position)) is not None:
        return MoveHandle(scatter, press, handle)
    if row is not None:
        return MovePoint(scatter, press, row)
    selecting = scatter.workspace.tool == "select" or press.extends
    return BoxSelect(scatter, press) if selecting else AddOrPan(scatter, press)
