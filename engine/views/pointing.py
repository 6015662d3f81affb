"""The edits that pointing at a Scene stands for."""

import numpy as np

from ..data.document import Document
from ..data.edits import add_rows, set_cells
from ..problems import SlopewiseError
from .dimension import stored
from .frame import Frame
from .scene import Scene


def with_point_added(scene: Scene, frame: Frame, x: float, y: float, paint_positive: bool) -> Document:
    """The new row has the held values, so it lands where it was put in the adjusted view too."""
    data = scene.document.data
    values = {**scene.held, **_values_at(scene, frame, x, y)}
    if scene.kind == "regions":
        if not scene.colour:
            raise SlopewiseError("no-classes", "Choose a y column with two classes before painting points.")
        values[scene.colour.name] = scene.colour.level_at(paint_positive)
    return scene.document.with_data(add_rows(data, 1, {name: stored(data[name], at) for name, at in values.items()}))


def with_point_moved(scene: Scene, frame: Frame, row: int, x: float, y: float) -> Document:
    data, rows = scene.document.data, np.array([row])
    cells = {name: stored(data[name], value) for name, value in _values_at(scene, frame, x, y).items()}
    if scene.kind == "adjusted" and scene.fit:
        target = scene.fit.design.target
        actual, shown, wanted = target.to_numbers(
            np.array([data[target.name].values.at(row), *scene.points_of(rows).y, y])
        )
        cells[target.name] = float(target.from_numbers(actual + wanted - shown))
    return scene.document.with_data(set_cells(data, rows, cells))


def _values_at(scene: Scene, frame: Frame, x: float, y: float) -> dict[str, float | str]:
    if scene.kind == "predicted":
        raise SlopewiseError(
            "not-editable", "A prediction cannot be placed by hand. Show the data to add or move points."
        )
    across, up = frame.pixel_size
    return {scene.x.name: scene.x.value_at(x, across), scene.y.name: scene.y.value_at(y, up)}
