"""A script that fits the same model again in statsmodels, or in scikit-learn if it is penalised.
It carries its rows, so that edits, exclusions and the split made in the window come with it."""

import io
from dataclasses import replace

import numpy as np

from ..data.chunked import Chunked
from ..data.column import Column
from ..data.dataset import DELETED, EXCLUDED, TEST, Dataset
from ..data.spec import SECONDS_IN
from ..files.table_writer import write_csv
from ..fit import Fit
from ..model.design import Feature
from ..stats.describe import model_name, scikit_learn_setting
from .formats import Export
from .formula import formula_of
from .results import Results
from .templates import fill

_ROWS_GO_HERE = "\0"


def render(results: Results) -> Export:
    fit = results.fit
    design, spec, data = fit.design, fit.document.spec, fit.document.data
    formula, names, kept = formula_of(fit), design.term_names, set(fit.solution.terms.tolist())
    text = fill(
        "script.py.jinja",
        title=model_name(spec, fit.alpha).replace("α", "alpha"),
        source=results.source,
        rows_used=results.rows_used,
        spec=spec,
        design=design,
        columns=[data[name] for name in spec.column_names],
        parts=[
            (part, _number(part.feature), names[place])
            for part, place in zip(formula.parts, design.places, strict=True)
        ],
        centred=formula.is_centred,
        redundant=[place - 1 for place in range(1, design.width) if place not in kept],
        estimator=_estimator(fit) if fit.alpha else None,
        positive=_class_literal(design.target),
        rows=_ROWS_GO_HERE,
    )
    before, after = text.split(_ROWS_GO_HERE)
    stream = io.BytesIO()
    stream.write(before.encode())
    write_csv(stream, _rows(fit))
    stream.write(after.encode() + b"\n")
    return Export(stream.getvalue(), "The script holds the rows of the columns that the model uses.")


def _rows(fit: Fit) -> Dataset:
    """With numbers for names and levels, so that nobody's text can end the string that holds them."""
    data = fit.document.data
    flags = data.flags.to_array()
    columns = [data[name] for name in fit.document.spec.column_names]
    plain = [
        replace(column, name=str(at), kind="date" if column.kind == "date" else "number", levels=())
        for at, column in enumerate(columns)
    ]
    gone = np.where(flags >= EXCLUDED, DELETED, 0).astype(np.uint8)
    return Dataset((Column.of("test", flags & TEST), *plain), Chunked.of(gone))


def _number(feature: Feature) -> str:
    """Python for a predictor's number, from its column `x`."""
    if feature.levels:
        return f"x.map({ {level: code for code, level in enumerate(feature.levels)}!r}).astype(float)"
    if feature.unit:
        return f"x / {SECONDS_IN[feature.unit]}"
    return "np.log(x.where(x > 0))" if feature.log else "x"


def _class_literal(target: Feature) -> list[str] | list[float]:
    return list(target.levels) if target.kind == "category" else [float(level) for level in target.levels]


def _estimator(fit: Fit) -> str:
    """Its default tolerance would stop several digits short."""
    settings = ["tol=1e-12", "max_iter=1_000_000"]
    if not fit.document.spec.l1_share:
        settings = ["solver='newton-cholesky'", "tol=1e-12"] if fit.design.is_logistic else ["solver='svd'"]
    elif fit.design.is_logistic:
        settings.append("random_state=0")
    if not fit.design.intercept:
        settings.append("fit_intercept=False")
    return f"{scikit_learn_setting(fit).removesuffix(')')}, {', '.join(settings)})"
