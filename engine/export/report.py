"""The report: one HTML page that loads nothing else. The window prints the same page as PDF."""

from collections.abc import Callable

from markupsafe import Markup

from .. import __version__
from ..stats.checks import STATUS_WORDS
from ..stats.describe import equation, model_name
from ..stats.terms import estimates
from .equation import exact_equation
from .figures import check_figure, fit_figure, quality_figure
from .formats import Export
from .results import Results
from .svg import Canvas
from .tables import coefficient_table, metric_table, remarks
from .templates import fill

MOST_TERMS = 16


def render(results: Results) -> Export:
    return Export.of_text(_page(results, lambda canvas: Markup(canvas.svg), for_print=False))


def printable(results: Results) -> tuple[str, list[Canvas]]:
    """The page in the HTML that Qt can lay out, and its plots. An image's source is its plot's position."""
    canvases: list[Canvas] = []

    def image(canvas: Canvas) -> Markup:
        canvases.append(canvas)
        return Markup('<img src="{}" width="{}" height="{}">').format(len(canvases) - 1, canvas.width, canvas.height)

    return _page(results, image, for_print=True), canvases


def _page(results: Results, draw: Callable[[Canvas], Markup], for_print: bool) -> str:
    fit = results.fit
    return fill(
        "report.html",
        for_print=for_print,
        draw=draw,
        results=results,
        version=__version__,
        target=fit.design.target.name,
        model=model_name(fit.document.spec, fit.alpha),
        equation=equation(fit.design, estimates(fit), most_terms=MOST_TERMS),
        exact_equation=exact_equation(fit),
        coefficients=coefficient_table(results),
        metrics=metric_table(results),
        remarks=remarks(results),
        fit_figure=fit_figure(fit, results.view),
        quality_figure=quality_figure(fit),
        checks=[(check, STATUS_WORDS[check.status], check_figure(check)) for check in results.checks],
    )
