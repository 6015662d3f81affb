"""The report's plots."""

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Ints
from ..fit import Fit
from ..formatting import show
from ..stats.checks import Check, HeatMap
from ..stats.metrics import Ranking
from ..views.curves import curves
from ..views.dimension import Dimension
from ..views.frame import padded
from ..views.held import held_text
from ..views.scene import ROLES, TESTING, UNUSED, Scene, scene_of
from ..views.settings import ViewSettings
from .svg import FIT, LETTER, MUTED, POINTS, SERIES, TEST, TEXT, Axes, Canvas, shortened

MOST_POINTS = 2000
MOST_HELD = 8
WIDE, HALF, SMALL = (720, 340), (400, 290), (330, 200)


@dataclass(frozen=True)
class Figure:
    canvas: Canvas
    caption: str = ""


def fit_figure(fit: Fit, view: ViewSettings) -> Figure:
    """With several predictors the points are adjusted, since raw ones would not lie about the line."""
    scene = scene_of(fit.document, fit, replace(view, kind="raw" if fit.design.is_logistic else "adjusted"))
    assert scene is not None
    words = []
    if fit.model.covariance_root is not None:
        words.append(f"The shading is the {fit.model.confidence * 100:.10g}% confidence band.")
    if names := scene.held_names:
        data = fit.document.data
        held = [f"{name} = {held_text(data[name].kind, scene.held[name])}" for name in names[:MOST_HELD]]
        subject = "Points are adjusted to" if scene.kind == "adjusted" else "The fit is drawn at"
        words.append(f"{subject} {', '.join(held)}{', …' if len(names) > MOST_HELD else '.'}")
    return _scene_figure(fit, scene, WIDE, "The data and the fit", words)


def quality_figure(fit: Fit) -> Figure:
    if not fit.design.is_logistic:
        scene = scene_of(fit.document, fit, ViewSettings("predicted", colour_by=""))
        assert scene is not None
        return _scene_figure(fit, scene, HALF, "Actual against predicted", ["A perfect fit would lie on the line."])
    assert fit.measures is not None
    sides = [("train", POINTS, fit.measures.train), ("test", TEST, fit.measures.test)]
    rankings = [(name, colour, side) for name, colour, side in sides if isinstance(side, Ranking) and side.auc]
    legend = [(f"{name}, AUC {show(ranking.auc, 3)}", colour) for name, colour, ranking in rankings]
    rates = Dimension("false positive rate"), Dimension("true positive rate")
    axes = Axes(HALF, "ROC curve", (-0.02, 1.02, -0.02, 1.02), *rates, legend)
    axes.line(np.arange(2.0), np.arange(2.0), MUTED, dashed=True)
    for _, colour, ranking in rankings:
        axes.line(*ranking.roc(), colour)
    return Figure(axes, "ROC curve. Guessing would follow the dashed line.")


def _sample(count: int) -> Ints:
    return np.sort(np.random.default_rng(0).choice(count, min(count, MOST_POINTS), replace=False))


def _scene_figure(fit: Fit, scene: Scene, size: tuple[int, int], title: str, words: list[str]) -> Figure:
    live = fit.document.data.live_rows()
    points = scene.points_of(live[_sample(len(live))])
    groups, roles = np.divmod(points.styles, ROLES)
    x, y, levels = scene.x, scene.y, scene.colour.levels if scene.colour else ()
    across = (-0.6, len(x.levels) - 0.4) if x.levels else _span(points.x.tolist())
    up = (-0.08, 1.08) if fit.design.is_logistic else _span(points.y.tolist())
    if fit.design.is_logistic:
        y = Dimension(f"probability of {y.name} = {y.levels[1]}")
    elif scene.kind == "adjusted":
        y = replace(y, name=f"{y.name}, adjusted")
    legend = [(level, SERIES[at % len(SERIES)]) for at, level in enumerate(levels)]
    if (roles == TESTING).any() and not levels:
        legend = [("train", POINTS), ("test", TEST)]
    axes = Axes(size, title, (*across, *up), x, y, legend)
    for style in np.unique(points.styles).tolist():
        group, role = divmod(style, ROLES)
        colour = MUTED if role == UNUSED else SERIES[group - 1] if group else TEST if role == TESTING else POINTS
        these = points[points.styles == style]
        axes.points(these.x, these.y, colour, len(points), hollow=role == UNUSED or (role == TESTING and group > 0))
    for curve in curves(scene, fit.model, *across, with_bands=True):
        colour = FIT if curve.level is None else SERIES[curve.level % len(SERIES)]
        if curve.bands:
            axes.band(curve.x, curve.bands.mean_lower, curve.bands.mean_upper, colour)
        if scene.kind == "predicted":
            diagonal = np.array([max(across[0], up[0]), min(across[1], up[1])])
            axes.line(diagonal, diagonal, colour)
        else:
            axes.line(curve.x, curve.y, colour)
    for present, remark in (
        (((roles == TESTING) & (groups > 0)).any(), "Hollow points are test rows."),
        ((roles == UNUSED).any(), "Grey points are not used."),
        (len(live) > MOST_POINTS, f"A random {MOST_POINTS:,} of the {len(live):,} rows are drawn."),
    ):
        words += [remark] if present else []
    return Figure(axes, " ".join([f"{title}.", *words]))


def _span(values: list[float]) -> tuple[float, float]:
    return padded(min(values, default=1.0), max(values, default=0.0), 0.07)


def check_figure(check: Check) -> Figure | None:
    plot = check.plot
    if plot.heat:
        return Figure(_heat_map(plot.heat, check.title)) if len(plot.heat.names) > 1 else None
    if not len(plot.x):
        return None
    axes = Axes(SMALL, check.title, plot.extent, Dimension(plot.x_label), Dimension(plot.y_label))
    if plot.band:
        axes.band(plot.band.x, plot.band.lower, plot.band.upper, MUTED)
    axes.points(plot.x, plot.y, POINTS, 2 * len(plot.x))
    for line in plot.lines:
        axes.line(line.x, line.y, MUTED if line.is_guide else FIT, dashed=line.is_guide)
    return Figure(axes, "The plot shows a sample of the rows, and the most extreme ones." if plot.is_sample else "")


def _heat_map(heat: HeatMap, title: str) -> Canvas:
    """Blue for a positive correlation and orange for a negative one. Columns are in the order of the rows."""
    canvas, count = Canvas(*SMALL, title), len(heat.names)
    names = [shortened(name, 18) for name in heat.names]
    cell, left = min((SMALL[1] - 12) / count, 62.0), max(10 + LETTER * max(map(len, names)), 60.0)
    top = (SMALL[1] - cell * count) / 2
    for (row, column), value in np.ndenumerate(heat.values):
        x, y, colour = left + column * cell, top + row * cell, POINTS if value >= 0 else FIT
        side, opacity = cell * 0.95, 0.05 + 0.85 * abs(float(value))
        canvas.add("rect", x=x, y=y, width=side, height=side, fill=colour, fill_opacity=opacity)
        if cell >= 34:
            canvas.text(x + side / 2, y + side / 2 + 4, f"{value:.2f}", fill="#ffffff" if opacity > 0.65 else TEXT)
    for row, name in enumerate(names if cell >= 7 else []):
        canvas.text(left - 5, top + (row + 0.5) * cell + 3, name, "end", font_size=min(11.0, cell))
    return canvas
