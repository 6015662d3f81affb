"""An xlsx workbook: the tables, and a sheet that predicts from what is typed into it."""

import io
from typing import Any

import numpy as np
import xlsxwriter

from ..files.dates import SPREADSHEET_DAYS_AT_EPOCH
from ..files.table_writer import ExactNumber
from ..fit import Fit
from ..model.design import Feature
from ..stats.describe import equation, model_name
from ..stats.terms import estimates
from ..views.frame import round_to_pixel
from .formats import Export
from .formula import Part, formula_of
from .levels import has_number_levels
from .results import Results
from .spreadsheet import LINKS, SYNTAX, level_in, listed_lookup, number_in
from .tables import Table, coefficient_table, metric_table, remarks
from .text import one_line

FIRST_INPUT_ROW = 6  # as the sheet numbers it
MOST_TERMS = 60

_STYLES: dict[str, dict[str, object]] = {
    "title": {"bold": True, "bottom": 1},
    "number title": {"bold": True, "bottom": 1, "align": "right"},
    "result": {"bold": True, "font_size": 13},
    "input": {"bg_color": "#FFF4D6", "border": 1, "border_color": "#D9D9D9", "align": "right"},
    "level": {"align": "right"},
    "note": {"font_color": "#626B77"},
    "wrapped": {"text_wrap": True, "valign": "top"},
    "label": {"bold": True, "valign": "top"},
}
_STYLES["date input"] = _STYLES["input"] | {"num_format": "yyyy-mm-dd hh:mm"}
_STYLES["text input"] = _STYLES["input"] | {"num_format": "@"}


def render(results: Results) -> Export:
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream, {"in_memory": True}) as book:
        styles = {name: book.add_format(style) for name, style in _STYLES.items()}
        _write_table(book.add_worksheet("Coefficients"), coefficient_table(results), styles)
        _write_table(book.add_worksheet("Metrics"), metric_table(results), styles)
        _write_prediction(book, results.fit, styles)
        _write_about(book.add_worksheet("About"), results, styles)
    return Export(stream.getvalue())


def _write_table(sheet: Any, table: Table, styles: dict[str, Any]) -> None:
    _write_header(sheet, 0, table.header, styles)
    sheet.freeze_panes(1, 1)
    _set_widths(sheet, [name for name, _ in table.rows])
    for row, (name, values) in enumerate(table.rows, 1):
        sheet.write_string(row, 0, name)
        for column, value in enumerate(values, 1):
            if value is not None:
                sheet.write_number(row, column, ExactNumber(value))


def _write_header(sheet: Any, row: int, titles: list[str], styles: dict[str, Any]) -> None:
    for column, title in enumerate(titles):
        sheet.write_string(row, column, title, styles["number title" if column else "title"])


def _set_widths(sheet: Any, names: list[str]) -> None:
    sheet.set_column(0, 0, min(50, max(14, *map(len, names)) + 3))
    sheet.set_column(1, 8, 21)
    sheet.fit_to_pages(1, 0)


def _write_prediction(book: Any, fit: Fit, styles: dict[str, Any]) -> None:
    """A row for each predictor, so that no formula nears Excel's limits. Each carries its value, for viewers
    that do not calculate."""
    formula, target, sheet = formula_of(fit), fit.design.target, book.add_worksheet("Predict")
    lookups = _write_levels(book, formula.parts, styles)
    title = f"Probability that {target.name} = {target.levels[1]}" if target.levels else f"Predicted {target.name}"
    _set_widths(sheet, [f"{title}    ", *(part.feature.name for part in formula.parts)])
    unusable = "An unseen level" if fit.document.spec.fill_blanks else "A blank or an unseen level"
    sheet.write_string("A2", f"Type into the shaded cells. {unusable} gives #N/A.", styles["note"])
    _write_header(sheet, FIRST_INPUT_ROW - 3, ["Predictor", "Value", "As a number", "Contribution"], styles)
    sheet.write_string(f"A{FIRST_INPUT_ROW - 1}", "constant")
    sheet.write_number(f"D{FIRST_INPUT_ROW - 1}", ExactNumber(formula.constant))
    score = formula.constant
    for row, (part, extent) in enumerate(zip(formula.parts, fit.model.ranges, strict=True), FIRST_INPUT_ROW):
        feature, cell = part.feature, f"B{row}"
        sheet.write_string(f"A{row}", feature.name)
        if part.table:
            levels, values = lookups[feature.name]
            first = feature.reference or feature.levels[0]
            _write_level(sheet, cell, part, first, styles["input" if has_number_levels(feature) else "text input"])
            sheet.data_validation(cell, {"validate": "list", "source": f"={levels}"})
            text, number = listed_lookup(level_in(feature, cell), levels, values), part.table[first]
            if part.fill_level is not None:
                text = f'IF({cell}="",{SYNTAX.literal(part.table[part.fill_level])},{text})'
        else:
            start = _typical(feature, *extent)
            typed = start / 86400 + SPREADSHEET_DAYS_AT_EPOCH if feature.unit else start
            sheet.write_number(cell, ExactNumber(typed), styles["date input" if feature.unit else "input"])
            text, number = number_in(feature, cell), float(feature.to_numbers(np.array(start)))
            if feature.fill is None:
                text = f"IF(ISNUMBER({cell}),{text},NA())"
        sheet.write_formula(f"C{row}", f"={text}", None, number)
        sheet.write_formula(f"D{row}", f"={SYNTAX.sum(SYNTAX.of_part(part, f'C{row}'))}", None, part.value(number))
        score += part.value(number)
    total = LINKS[formula.link].format(f"SUM(D{FIRST_INPUT_ROW - 1}:D{FIRST_INPUT_ROW + len(formula.parts) - 1})")
    value = float(fit.model.response(np.array(score - target.anchor)))
    sheet.write_string("A1", title, styles["result"])
    sheet.write_formula("B1", f"={total}", styles["result"], value)


def _typical(feature: Feature, low: float, high: float) -> float:
    """A round value among the data, for the sheet to start with."""
    middle = float(np.clip(feature.from_numbers(np.array(feature.anchor)), low, high))
    if feature.unit:
        return round(middle)
    return float(np.clip(round_to_pixel(middle, (high - low) / 100 or 1), low, high))


def _write_levels(book: Any, parts: tuple[Part, ...], styles: dict[str, Any]) -> dict[str, tuple[str, str]]:
    """For each category, the ranges that hold its levels and their numbers."""
    categories = [part for part in parts if part.table]
    if not categories:
        return {}
    sheet, ranges, row = book.add_worksheet("Levels"), {}, 1
    _write_header(sheet, 0, ["Predictor", "Level", "Effect or code"], styles)
    _set_widths(sheet, [part.feature.name for part in categories])
    for part in categories:
        first, last = row + 1, row + len(part.table)
        ranges[part.feature.name] = (f"Levels!$B${first}:$B${last}", f"Levels!$C${first}:$C${last}")
        for row, (level, value) in enumerate(part.table.items(), first):
            sheet.write_string(f"A{row}", part.feature.name)
            _write_level(sheet, f"B{row}", part, level, styles["level"])
            sheet.write_number(f"C{row}", ExactNumber(value))
    return ranges


def _write_level(sheet: Any, cell: str, part: Part, level: str, style: Any) -> None:
    if has_number_levels(part.feature):
        sheet.write_number(cell, ExactNumber(level), style)
    else:
        sheet.write_string(cell, level, style)


def _write_about(sheet: Any, results: Results, styles: dict[str, Any]) -> None:
    fit = results.fit
    rows = [
        ("Model", model_name(fit.document.spec, fit.alpha)),
        ("Data", results.source),
        ("Rows", results.rows_used),
        ("Equation", equation(fit.design, estimates(fit), most_terms=MOST_TERMS)),
        *(("Note", remark) for remark in remarks(results)),
        *(("Warning", problem.message) for problem in results.problems),
    ]
    if results.with_checks:
        rows += [(check.title, f"{check.verdict} {check.statistic}") for check in results.checks]
    sheet.set_column(0, 0, 24)
    sheet.set_column(1, 1, 100)
    for row, (label, text) in enumerate(rows):
        sheet.set_row(row, min(400, 15 * (len(text) // 95 + 1)))  # LibreOffice does not fit rows to wrapped text
        sheet.write_string(row, 0, label, styles["label"])
        sheet.write_string(row, 1, one_line(text), styles["wrapped"])
