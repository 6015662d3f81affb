"""Builds documents and seeded problems for the tests of fitting, and their design matrices by other means."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import expit

from engine.data.column import Column
from engine.data.dataset import Dataset
from engine.data.document import Document
from engine.data.spec import ModelSpec
from engine.stats.measure import full_fit
from engine.stats.terms import term_table

# One QR block; one chunk of cross-products; several chunks.
SIZES = (60, 4000, 13_000)


def dataset(columns):
    """Text becomes a category, datetime64 a date."""

    def column(name, values):
        values = np.asarray(values)
        if values.dtype.kind in "OUT":
            return Column.of_labels(name, [label if isinstance(label, str) else None for label in values.tolist()])
        if values.dtype.kind == "M":
            return Column.of(name, values.astype("datetime64[s]").astype(float), "date")
        return Column.of(name, values)

    return Dataset.of(column(name, values) for name, values in columns.items())


def document(columns, **settings):
    """The last column is the target."""
    *predictors, target = columns
    return Document(dataset(columns), replace(ModelSpec.of(target, *predictors), **settings))


def fitted(columns, **settings):
    return full_fit(document(columns, **settings))


def term_values(fit, figure="estimate"):
    """NaN for undefined."""
    return np.array([getattr(term, figure) for term in term_table(fit)], dtype=float)


def codes(fit):
    return [problem.code for problem in fit.problems]


def problem(rows, family="linear", seed=0):
    """Two correlated numbers in different units, a category, and a target with uneven noise."""
    random = np.random.default_rng([rows, seed])
    a, other = random.normal(size=(2, rows))
    b, group = 0.5 * a + other, random.permutation(np.arange(rows) % 3)
    score = 0.3 + 0.8 * a - 0.5 * b + np.array([0, 0.6, -0.4])[group]
    if family == "logistic":
        y = (random.random(rows) < expit(score)).astype(float)
    else:
        y = 40 + 3 * (score + random.normal(size=rows) * (1 + 0.3 * np.abs(a)))
    return pd.DataFrame({"a": 10 + 2 * a, "b": b / 50, "g": np.array(["p", "q", "r"])[group], "y": y})


def matrix(frame, degree=1, intercept=True):
    """The raw terms, in the contract's order."""
    terms = [np.ones(len(frame))] if intercept else []
    for name in frame.columns.drop("y", errors="ignore"):
        if pd.api.types.is_numeric_dtype(frame[name]):
            terms += [frame[name].to_numpy(float) ** power for power in range(1, degree + 1)]
        else:
            terms += [(frame[name] == level).to_numpy(float) for level in sorted(set(frame[name]))[1:]]
    return np.column_stack(terms)
