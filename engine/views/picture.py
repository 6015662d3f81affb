"""The points inside a frame: one by one while they are few, and counted into cells when they are many."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from ..arrays import Ints
from ..data.chunked import CHUNK_ROWS
from ..data.document import Document
from ..progress import checkpoint
from .frame import Extent, Frame, inside, padded
from .scene import NO_POINTS, Points, Scene, join

MOST_MARKERS = 5000
CELL_PIXELS = 3
BATCH_CHUNKS = 16
MOST_CHANGED_CHUNKS = 8


@dataclass(frozen=True, eq=False)
class Density:
    """Flat grids, row by row from the top."""

    frame: Frame
    shape: tuple[int, int]
    counts: NDArray[np.int32]
    owners: NDArray[np.int64]  # the sum of the ids in each cell, which names the row of a lone point
    styles: NDArray[np.uint8]  # of the point added last

    @classmethod
    def empty(cls, frame: Frame) -> "Density":
        shape = (math.ceil(frame.height / CELL_PIXELS), math.ceil(frame.width / CELL_PIXELS))
        cells = shape[0] * shape[1]
        return cls(frame, shape, np.zeros(cells, np.int32), np.zeros(cells, np.int64), np.zeros(cells, np.uint8))

    def copy(self) -> "Density":
        return replace(self, counts=self.counts.copy(), owners=self.owners.copy(), styles=self.styles.copy())

    def add(self, points: Points, sign: int = 1) -> None:
        """`points` lie inside the frame."""
        frame, (rows, columns) = self.frame, self.shape
        across = ((points.x - frame.left) * (columns / (frame.right - frame.left))).astype(np.int64)
        down = ((frame.top - points.y) * (rows / (frame.top - frame.bottom))).astype(np.int64)
        cells = np.minimum(down, rows - 1) * columns + np.minimum(across, columns - 1)
        np.add.at(self.counts, cells, np.int32(sign))
        np.add.at(self.owners, cells, sign * points.ids)
        if sign > 0:
            self.styles[cells] = points.styles

    def lone_rows_near(self, x: float, y: float, reach: float) -> Ints:
        """Nothing inside a crowd, where no single point can be told apart."""
        frame, (rows, columns) = self.frame, self.shape
        across, down = (x - frame.left) / (frame.right - frame.left), (frame.top - y) / (frame.top - frame.bottom)
        cells = math.ceil(reach / CELL_PIXELS)
        near = tuple(
            slice(max(0, int(at) - cells), max(0, int(at) + cells + 1)) for at in (down * rows, across * columns)
        )
        counts = self.counts.reshape(self.shape)[near]
        lone: Ints = self.owners.reshape(self.shape)[near][(counts == 1) & (counts.sum() <= 8)]
        return lone


@dataclass(frozen=True, eq=False)
class Picture:
    scene: Scene
    frame: Frame | None  # None: `points` holds every point, so any frame will do
    points: Points = NO_POINTS
    density: Density | None = None

    def edited(self, document: Document) -> "Picture | None":
        """After an edit to a few chunks; None if it must be made afresh. The model stays as it was."""
        before, after = self.scene, replace(self.scene, document=document)
        changed = sorted(document.data.changed_chunks(before.document.data, before.column_names))
        if len(changed) > MOST_CHANGED_CHUNKS or self.frame is None:
            return None
        if not changed:
            return replace(self, scene=after)
        added = _visible(after, changed, self.frame)
        if self.density is None:
            points = join([self.points[~np.isin(self.points.ids // CHUNK_ROWS, changed)], added])
            return Picture(after, self.frame, points) if len(points) <= 2 * MOST_MARKERS else None
        density = self.density.copy()
        density.add(_visible(before, changed, self.frame), -1)
        density.add(added)
        return Picture(after, self.frame, density=density)

    def row_at(self, frame: Frame, x: float, y: float, reach: float) -> int | None:
        """The nearest row within `reach` pixels."""
        points = self.scene.points_of(self.density.lone_rows_near(x, y, reach)) if self.density else self.points
        if not len(points):
            return None
        across, up = frame.pixel_size
        with np.errstate(over="ignore"):
            distances = np.hypot((points.x - x) / across, (points.y - y) / up)
        nearest = len(distances) - 1 - distances[::-1].argmin()  # of points on one spot, the one drawn on top
        return int(points.ids[nearest]) if distances[nearest] <= reach else None


def is_small(scene: Scene) -> bool:
    """Whether a pass over the scene's points is quick enough for every edit."""
    rows = scene.document.data.size
    return rows <= MOST_MARKERS and rows * len(scene.column_names) <= 20 * MOST_MARKERS


def picture_of(scene: Scene, frame: Frame) -> Picture:
    if is_small(scene):
        return Picture(scene, None, every_point(scene))
    density, parts, count = Density.empty(frame), [], 0
    for points in _batches(scene):
        points = _within(points, frame.extent)
        density.add(points)
        count += len(points)
        if count <= MOST_MARKERS:
            parts.append(points)
    return Picture(scene, frame, join(parts)) if count <= MOST_MARKERS else Picture(scene, frame, density=density)


def every_point(scene: Scene) -> Points:
    return join(list(_batches(scene)))


def rows_inside(scene: Scene, extent: Extent) -> Ints:
    return np.concatenate([points.ids[inside(extent, points.x, points.y)] for points in _batches(scene)])


def extent_of(scene: Scene) -> Extent:
    """A frame for all points, with room to click around them."""
    ends = [[math.inf, -math.inf] * 2]
    ends += [[part.x.min(), part.x.max(), part.y.min(), part.y.max()] for part in _batches(scene) if len(part)]
    (left, _, bottom, _), (_, right, _, top) = np.min(ends, axis=0).tolist(), np.max(ends, axis=0).tolist()
    across = (-0.6, len(scene.x.levels) - 0.4) if scene.x.levels else padded(left, right, 0.1)
    up = (-0.15, len(scene.y.levels) - 0.85) if scene.y.levels else padded(bottom, top, 0.14)
    return (*across, *up)


def _batches(scene: Scene) -> Iterator[Points]:
    chunks = range(len(scene.document.data.flags.chunks))
    length = 1 if scene.uses_model else BATCH_CHUNKS  # encoding a wide design takes memory for every row at hand
    for start in chunks[::length]:
        checkpoint(start / len(chunks))
        yield scene.points(chunks[start : start + length])


def _within(points: Points, extent: Extent) -> Points:
    shown = inside(extent, points.x, points.y)
    return points if shown.all() else points[shown]


def _visible(scene: Scene, chunks: list[int], frame: Frame) -> Points:
    existing = [index for index in chunks if index < len(scene.document.data.flags.chunks)]
    return _within(scene.points(existing), frame.extent) if existing else NO_POINTS
