"""The summary in plain text."""

import textwrap
import unicodedata
from collections.abc import Iterable

from ..stats.describe import equation, model_name
from ..stats.terms import estimates
from .equation import exact_equation
from .formats import Export
from .formula import formula_of
from .results import Results
from .tables import Table, coefficient_table, metric_table, remarks

WIDTH = 100
MOST_TERMS = 30
STARS = (("***", 0.001), ("**", 0.01), ("*", 0.05), (".", 0.1))


def render(results: Results) -> Export:
    fit = results.fit
    cancels = fit.design.width <= MOST_TERMS and formula_of(fit).is_centred
    sections = [
        _wrapped(
            [f"Model: {model_name(fit.document.spec, fit.alpha)}", f"Data:  {results.source}, {results.rows_used}"]
        ),
        _wrapped([equation(fit.design, estimates(fit), most_terms=MOST_TERMS)]),
        _wrapped([f"Raw powers lose digits here. To calculate, use {exact_equation(fit)}"] if cancels else []),
        _coefficients(results),
        _aligned(metric_table(results)),
        _checks(results) if results.with_checks else [],
        _listed("Notes", remarks(results)),
        _listed("Warnings", [problem.message for problem in results.problems]),
    ]
    return Export.of_text("\n\n".join("\n".join(lines) for lines in sections if lines))


def one_line(text: str) -> str:
    """Someone's text, unable to start a line or steer a terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def _coefficients(results: Results) -> list[str]:
    lines = _aligned(coefficient_table(results))
    p_values = [term.p_value for term in results.terms]
    for at, p_value in enumerate(p_values, 2):
        lines[at] += next((f"  {stars}" for stars, limit in STARS if p_value is not None and p_value < limit), "")
    if any(p_value is not None and p_value < STARS[-1][1] for p_value in p_values):
        lines.append("   ".join(f"{stars} p < {limit}" for stars, limit in STARS))
    return lines


def _checks(results: Results) -> list[str]:
    from ..stats.checks import STATUS_WORDS

    lines = ["Checks"]
    for check in results.checks:
        figures = f" ({check.statistic})" if check.statistic else ""
        lines += _wrapped([f"{check.title}: {STATUS_WORDS[check.status]}{figures}"], "  ")
        lines += _wrapped([f"{check.verdict} {check.advice if check.is_alarm else ''}"], "      ")
    return lines


def _listed(title: str, items: list[str]) -> list[str]:
    return [title, *_wrapped(items, "  ")] if items else []


def _wrapped(paragraphs: Iterable[str], indent: str = "") -> list[str]:
    wrapper = textwrap.TextWrapper(WIDTH, indent, indent + "    ", break_long_words=False, break_on_hyphens=False)
    return [line for paragraph in paragraphs for line in wrapper.wrap(one_line(paragraph))]


def _aligned(table: Table) -> list[str]:
    rows = [[one_line(cell) for cell in row] for row in (table.header, *table.shown())]
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
    lines = []
    for name, *cells in rows:
        numbers = (cell.rjust(width + 2) for cell, width in zip(cells, widths[1:], strict=True))
        lines.append(name + " " * (widths[0] - _width(name)) + "".join(numbers))
    return [lines[0], "-" * _width(lines[0]), *lines[1:]]


def _width(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in text)
