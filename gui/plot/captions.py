"""The words on the scatter: its caption, legend, empty message and hover text."""

from collections.abc import Iterable
from dataclasses import replace

from PySide6.QtCore import Qt

from engine.data.dataset import EXCLUDED, TEST
from engine.formatting import show_cell
from engine.views.held import held_text
from engine.views.scene import GROUPS, ROLES, TESTING, TRAINING, Scene
from engine.views.settings import ViewSettings

from ..theme import Theme
from ..workspace import Overlay, Workspace
from .legend import Entry
from .markers import style_marker

ADD_HINT = "Click to add a point, drag one to move it, right-click to remove it. Scroll to zoom."
SELECT_HINT = "Drag a box to select points, with Shift to add more. Delete removes them."
MOST_LISTED = 8


def caption(workspace: Workspace, scene: Scene | None) -> str:
    if scene is None:
        return ""
    if scene.kind == "predicted":
        return "Each row's actual value against the model's prediction for it."
    if names := scene.held_names:
        data = scene.document.data
        listed = ", ".join(f"{name} = {held_text(data[name].kind, scene.held[name])}" for name in names[:MOST_LISTED])
        points = "Points are adjusted to" if scene.kind == "adjusted" else "Points are raw data. The fit is drawn at"
        return f"{points} {listed}{', …' if len(names) > MOST_LISTED else ''}"
    if scene.fit and (dated := next((each for each in scene.fit.design.features if each.unit), None)):
        return f"In the equation, {dated.name} counts {dated.unit}s since 1970-01-01."
    return ADD_HINT if workspace.tool == "add" else SELECT_HINT


def message(workspace: Workspace, scene: Scene | None, points: int | None) -> str:
    """Why there is no line. `points` is how many are drawn, if they are few."""
    error = workspace.fitter.error
    if scene and points == 0 and not len(scene.document.data.live_rows()[:1]):
        return "Click anywhere to add your first point,\nor open a file or a sample."
    if scene and points == 1 and error and error.code == "too-little-data":
        return "One point cannot fix a line.\nClick to add a second."
    return error.message if error else ""


def legend_entries(theme: Theme, scene: Scene, overlays: Iterable[Overlay], shows_best: bool) -> list[Entry]:
    entries = [Entry(overlay.label, theme.pen(overlay.colour, 2, overlay.style)) for overlay in overlays]
    line_each = scene.colour is not None and scene.colour.name in scene.held
    if entries and shows_best and not line_each:
        entries.insert(0, Entry("Best fit", theme.pen("fit", 2.5)))
    if scene.colour:
        entries.append(Entry(f"{scene.colour.name}:"))
        for position, level in enumerate(scene.colour.levels):
            entries.append(Entry(level, style_marker(theme, (position % GROUPS + 1) * ROLES)))
    if scene.document.spec.test_size:
        muted = scene.colour is not None  # then shape alone tells the sets apart
        for label, role in (("train", TRAINING), ("test", TESTING)):
            marker = style_marker(theme, role)
            entries.append(Entry(label, replace(marker, rgba=theme.colour("muted").rgba()) if muted else marker))
    return entries


def band_entries(theme: Theme, scene: Scene, view: ViewSettings) -> list[Entry]:
    if not (scene.fit and (view.confidence_band or view.prediction_band)) or scene.kind in ("regions", "predicted"):
        return []
    model, entries = scene.fit.model, []
    if model.covariance_root is None:
        return [Entry("A penalised fit has no bands" if scene.fit.alpha else "This fit has no bands")]
    if model.design.is_logistic and not view.confidence_band:
        return [Entry("A logistic fit has only a confidence band")]
    predicts = view.prediction_band and not model.design.is_logistic
    for name, shown, opacity in (("confidence", view.confidence_band, 0.3), ("prediction", predicts, 0.12)):
        if shown:
            pen = theme.pen("fit", 10, opacity=opacity)
            pen.setCapStyle(Qt.PenCapStyle.FlatCap)
            entries.append(Entry(f"{model.confidence * 100:g}% {name}", pen))
    return entries


def row_text(scene: Scene, row: int) -> str:
    data = scene.document.data
    flags = int(data.flags.at(row))
    state = " (excluded)" if flags & EXCLUDED else " (test)" if flags & TEST else ""
    first = [name for name in (scene.x.name, scene.y.name) if name in data]
    names = list(dict.fromkeys([*first, *scene.column_names[::-1][:MOST_LISTED], *data.names]))[:MOST_LISTED]
    cells = (f"{name}: {show_cell(data[name], data[name].values.at(row), 7) or 'blank'}" for name in names)
    return "\n".join([f"Row {row + 1}{state}", *cells])
