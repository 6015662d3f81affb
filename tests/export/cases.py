"""Synthetic documents that between them use every kind of model, and helpers that run their exports."""

import math
from dataclasses import replace
from functools import cache

import numpy as np

from engine.data.column import Column
from engine.data.dataset import Dataset
from engine.data.document import Document
from engine.data.edits import add_rows, delete_rows, exclude_rows, set_cells
from engine.data.spec import ModelSpec, Predictor
from engine.data.split import split
from engine.export.formats import FORMATS
from engine.export.results import Results
from engine.stats.measure import full_fit

ROWS = 60
AWKWARD = ["<b>x</b>", "=1+1", 'a"b', "a'; --", '"""\\', "{{7*7}} $_%&#^~", "größe", "class", "row"]
AWKWARD_LEVELS = [*AWKWARD, "a", "A", "a*", "two\nlines"]


def _table():
    random = np.random.RandomState(0)
    x, year = random.uniform(1, 9, ROWS), 1990.0 + np.arange(ROWS) % 31
    group, size = np.arange(ROWS) % 3, random.randint(3, size=ROWS)
    y = 20 + 2 * x + 3 * group + np.sin((year - 2005) / 4) + random.normal(size=ROWS)
    gaps = np.where(np.arange(ROWS) % 7 == 3, np.nan, 0)
    days = 1.6e9 + 86400.0 * random.randint(900, size=ROWS)
    columns = [
        Column.of("x", x),
        Column.of("year", year),
        Column.of("count", random.randint(1, 3_000_000, ROWS)),
        Column.of("group", group, "category", ["b", "B", "c"]),
        Column.of("size", size, "category", ["2", "10", "2.5"]),
        Column.of("many", np.arange(ROWS) % 12, "category", [f"{case}{at}" for case in "kK" for at in range(6)]),
        Column.of("shoe size", np.arange(ROWS) % 10, "category", ["0", *(f"{at}.5" for at in range(9))]),
        Column.of("day", days, "date"),
        Column.of("moment", 1.7e9 + random.randint(4000, size=ROWS), "date"),
        Column.of("gappy", random.normal(size=ROWS) + gaps),
        Column.of("gappy group", size + np.roll(gaps, 1), "category", ["p", "q", "r"]),
        Column.of("gappy size", group + np.roll(gaps, 2), "category", ["1", "2", "3"]),
        Column.of("gappy day", days + np.roll(gaps, 3), "date"),
        Column.of("twice", 2 * x),
        Column.of("tiny", x * 1e-120),
        Column.of("passed", y + random.normal(0, 5, ROWS) > 33, "category", ["no", "yes"]),
        Column.of("y", y),
        *(Column.of(name, random.normal(size=ROWS)) for name in AWKWARD[1:]),
        Column.of(AWKWARD[0], np.arange(ROWS) % len(AWKWARD_LEVELS), "category", AWKWARD_LEVELS),
        Column.of("</td>'y'", y),
        Column.of("member", np.arange(ROWS) % 2 + gaps, "category", ["False", "True"]),
        *(Column.of(name, random.normal(size=ROWS)) for name in ("intercept", "x^2", "group[c]")),
    ]
    return Dataset.of(columns)


def _document(*predictors, target="y", **settings):
    chosen = tuple(Predictor(each) if isinstance(each, str) else each for each in predictors)
    return Document(_table(), ModelSpec(target, chosen, **settings))


def _edited():
    document = split(_document("x", "group"), 0.25, 3)
    data = exclude_rows(delete_rows(document.data, np.array([2, 5])), np.array([7, 8]))
    data = add_rows(set_cells(data, np.array([0]), {"y": 99.5}), 1, {"x": 4.25, "group": 1, "y": 10})
    return document.with_data(data)


LOGISTIC = {"target": "passed", "family": "logistic"}
CASES = {
    "line": _document("x"),
    "years": _document("year", degree=6),
    "integers": _document("count", degree=4),
    "quadratic": _document("x", "group", degree=2),
    "reference": _document("x", Predictor("group", reference="c"), "many", errors="HC3", confidence=0.9),
    "ordinal": _document(Predictor("size", ordinal=True), Predictor("group", ordinal=True), degree=2),
    "number levels": _document("size", "shoe size"),
    "logs": _document(Predictor("x", log=True), "group", degree=2, log_target=True),
    "dates": _document(Predictor("day", unit="year"), Predictor("moment", unit="second"), degree=2),
    "blanks": _document("gappy", "gappy group", "gappy day"),
    "fills": _document("gappy", "gappy group", "gappy size", "gappy day", fill_blanks=True),
    "no intercept": _document("x", "group", intercept=False, errors="HC1"),
    "redundant": _document("x", "twice", "year"),
    "tiny": _document("tiny", degree=2),
    "logistic": _document("x", "group", **LOGISTIC),
    "robust logistic": _document("x", "year", errors="HC3", degree=2, **LOGISTIC),
    "ridge": _document("year", "x", "group", degree=3, penalty="ridge", alpha=0.1),
    "lasso": _document("x", "count", "group", "gappy", penalty="lasso", alpha=0.8),
    "elastic net": split(_document("x", "group", degree=2, penalty="elastic-net"), 0.2, 1),
    "ridge through zero": _document("x", "count", penalty="ridge", alpha=0.1, intercept=False, degree=2),
    "ridge logistic": _document("x", "group", penalty="ridge", alpha=0.05, **LOGISTIC),
    "lasso logistic": _document("x", "group", penalty="lasso", alpha=0.02, **LOGISTIC),
    "flat logistic": _document("x", "group", penalty="lasso", alpha=5.0, **LOGISTIC),
    "truth": _document("x", "member"),
    "filled truth": _document("x", "member", fill_blanks=True),
    "names of terms": _document("intercept", "x", "x^2", "group", "group[c]", degree=2),
    "awkward": _document(*AWKWARD, target="</td>'y'"),
    "edited": _edited(),
}


@cache
def results_of(case):
    return Results(full_fit(CASES[case]), "<i>data</i>\n'.csv")


def export(results, form):
    return FORMATS[form].render(results).content


def results_for(columns, **settings):
    """The last column is the target."""
    *predictors, target = (column.name for column in columns)
    spec = replace(ModelSpec.of(target, *predictors), **settings)
    return Results(full_fit(Document(Dataset.of(columns), spec)), "test")


@cache
def trial(case):
    """The case's rows and two more, of unseen levels and of zeros; and the app's predictions for them."""
    fit = results_of(case).fit
    columns = [
        replace(column, levels=(*column.levels, "7" if "size" in column.name else "C")) if column.levels else column
        for column in fit.document.data.columns
    ]
    last = {column.name: column.values.at(1) for column in columns}
    data = replace(fit.document.data, columns=tuple(columns))
    data = add_rows(data, 1, last | {column.name: len(column.levels) - 1 for column in columns if column.levels})
    data = add_rows(data, 1, last | {"x": 0})
    return data, fit.model.values(data)


def plain_rows(data, names):
    """Dicts of what another tool would hold: None, integers, floats and text."""

    def plain(column, value):
        if math.isnan(value):
            return None
        if column.kind == "number":
            return int(value) if value.is_integer() and abs(value) < 2**53 else value
        return column.text(value)

    return [{name: plain(data[name], float(data[name].values.at(row))) for name in names} for row in range(data.size)]


def assert_predicts(found, expected, tolerance=1e-9):
    np.testing.assert_allclose(np.array(found, float), expected, rtol=tolerance, atol=0, equal_nan=True)
