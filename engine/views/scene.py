"""What the scatter shows for a document, its fit and the view settings: the axes, and where each row lies."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats, Ints, Mask
from ..data.chunked import CHUNK_ROWS
from ..data.dataset import DELETED, EXCLUDED, TEST
from ..data.document import Document
from ..fit import Fit
from ..model.rows import Rows
from .dimension import Dimension
from .held import Held, held_rows, held_values
from .settings import ViewKind, ViewSettings

# A point's style is `group * ROLES + role`. Group 0 is uncoloured; the others follow the colour levels.
TRAINING, TESTING, UNUSED = range(ROLES := 3)
GROUPS = 8
MOST_COLOURS = 24


@dataclass(frozen=True, eq=False)
class Points:
    ids: Ints
    x: Floats
    y: Floats
    styles: NDArray[np.uint8]

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, which: Mask | Ints) -> "Points":
        return Points(self.ids[which], self.x[which], self.y[which], self.styles[which])


def join(parts: Sequence[Points]) -> Points:
    return Points(*(np.concatenate([getattr(part, name) for part in parts]) for name in ("ids", "x", "y", "styles")))


NO_POINTS = Points(np.empty(0, np.int64), np.empty(0), np.empty(0), np.empty(0, np.uint8))


@dataclass(frozen=True, eq=False)
class Scene:
    document: Document
    fit: Fit | None
    kind: ViewKind
    x: Dimension
    y: Dimension
    colour: Dimension | None
    held: Held

    @property
    def axes(self) -> tuple[object, ...]:
        """Scenes with equal axes can share a frame."""
        return self.kind, self.x, self.y

    @property
    def uses_model(self) -> bool:
        """Whether the points move when the fit does."""
        return self.kind in ("adjusted", "predicted")

    @property
    def held_names(self) -> list[str]:
        """The predictors that neither an axis nor the colours show."""
        shown = (self.x.name, self.y.name, self.colour and self.colour.name)
        return [name for name in self.held if name not in shown]

    @cached_property
    def column_names(self) -> list[str]:
        return self.document.spec.column_names + ([self.colour.name] if self.colour else [])

    def points(self, chunks: Sequence[int]) -> Points:
        """The rows of these chunks that can be drawn."""
        data = self.document.data
        starts = [index * CHUNK_ROWS for index in chunks]
        ids = np.concatenate([np.arange(start, min(start + CHUNK_ROWS, data.size)) for start in starts])
        return self._points(ids, data.flags.joined(chunks), lambda name: data[name].values.joined(chunks))

    def points_of(self, ids: Ints) -> Points:
        data = self.document.data
        ids = ids[ids < data.size]
        if not len(ids):
            return NO_POINTS
        return self._points(ids, data.flags.take(ids), lambda name: data[name].values.take(ids))

    def _points(self, ids: Ints, flags: NDArray[np.uint8], cells: Callable[[str], Floats]) -> Points:
        data, spec = self.document.data, self.document.spec
        y = self.y.positions(data[self.y.name], cells(self.y.name))
        if self.fit and self.uses_model:
            rows = Rows(self.fit.design, data, with_target=False)
            terms = rows.encode([cells(name) for name in spec.predictor_names])
        if self.fit and self.kind == "predicted":
            x = self.fit.model.response(self.fit.model.scores(terms))
        else:
            x = self.x.positions(data[self.x.name], cells(self.x.name))
        if self.fit and self.kind == "adjusted":
            target = self.fit.design.target
            y = target.from_numbers(target.to_numbers(y) - self._held_effect(self.fit, terms))
        styles = flags & np.uint8(TEST)
        unused = flags >= EXCLUDED
        for name in spec.column_names[-1:] if spec.fill_blanks else spec.column_names:
            if name not in (self.x.name, self.y.name):
                unused |= np.isnan(cells(name))
        styles[unused] = UNUSED
        if self.colour:
            groups = self.colour.positions(data[self.colour.name], cells(self.colour.name))
            styles += (np.nan_to_num(groups % GROUPS + 1) * ROLES).astype(np.uint8)
        drawn = np.isfinite(x) & np.isfinite(y) & (flags < DELETED)
        points = Points(ids, x, y, styles)
        return points if drawn.all() else points[drawn]

    def _held_effect(self, fit: Fit, terms: Floats) -> Floats:
        """How much each row's prediction owes to its held predictors' not being at the held values."""
        rows = Rows(fit.design, held_rows(fit.design, self.held), with_target=False)
        coefficients, names = np.zeros(fit.design.width), set(self.held_names)
        for feature, place in fit.design.placed_features():
            coefficients[place] = fit.model.coefficients[place] if feature.name in names else 0
        return replace(fit.model, coefficients=coefficients).scores(terms - rows.encode_chunks(range(1)))


def view_kinds(document: Document) -> list[ViewKind]:
    spec = document.spec
    if spec.family == "logistic":
        return ["regions", "raw", "predicted"] if len(_continuous(document)) > 1 else ["raw", "predicted"]
    return ["raw", "adjusted", "predicted"] if len(spec.predictors) > 1 else ["raw", "predicted"]


def scene_of(document: Document, fit: Fit | None, view: ViewSettings) -> Scene | None:
    """None until there is a target and a predictor. Settings that do not apply fall back to their defaults."""
    data, spec = document.data, document.spec
    if spec.target is None or not spec.predictors:
        return None
    if fit and not _describes(fit, document):
        fit = None
    kinds, continuous = view_kinds(document), _continuous(document)
    kind = view.kind if view.kind in kinds and (fit or view.kind in ("raw", "regions")) else kinds[0]
    choices = continuous if kind == "regions" else spec.predictor_names
    x = Dimension.of(data[view.x if view.x in choices else (continuous or choices)[0]])
    y, colour = _target_dimension(document, fit), _colour_dimension(document, view, x.name)
    if kind == "regions":
        others = [name for name in continuous if name != x.name]
        y, colour = Dimension.of(data[view.second if view.second in others else others[0]]), y if y.levels else None
    elif kind == "predicted":
        x = Dimension("predicted probability" if spec.family == "logistic" else f"predicted {spec.target}")
    return Scene(document, fit, kind, x, y, colour, held_values(document, fit, view.held))


def _continuous(document: Document) -> list[str]:
    return [name for name in document.spec.predictor_names if document.data[name].kind != "category"]


def _describes(fit: Fit, document: Document) -> bool:
    """Whether a fit that may trail the document can still be drawn on it."""
    columns = [(name, document.data[name].kind) for name in document.spec.column_names]
    same_family = fit.document.spec.family == document.spec.family
    return same_family and columns == [(feature.name, feature.kind) for feature in fit.design.columns]


def _target_dimension(document: Document, fit: Fit | None) -> Dimension:
    column = document.data[document.spec.column_names[-1]]
    if fit and fit.design.is_logistic:
        return Dimension(column.name, column.kind, fit.design.target.levels)
    if document.spec.family == "logistic" and column.kind == "number":
        first = column.values.chunks[0]
        if np.isin(first[~np.isnan(first)], (0, 1)).all():
            return Dimension(column.name, column.kind, ("0", "1"))
    return Dimension.of(column)


def _colour_dimension(document: Document, view: ViewSettings, x_name: str) -> Dimension | None:
    data = document.data
    candidates = document.spec.predictor_names if view.colour_by is None else [view.colour_by]
    most = GROUPS if view.colour_by is None else MOST_COLOURS
    for name in candidates:
        if name in data and name != x_name and data[name].kind == "category" and 0 < len(data[name].levels) <= most:
            return Dimension.of(data[name])
    return None
