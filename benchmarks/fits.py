"""The engine against the fastest of its peers. Every row first checks that the answers agree."""

import tracemalloc
import warnings
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import statsmodels.api as sm
from glum import GeneralizedLinearRegressor
from sklearn.linear_model import LassoCV, LinearRegression, LogisticRegression, Ridge
from sklearn.model_selection import KFold
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from engine.arrays import Floats
from engine.data.column import Column
from engine.data.dataset import Dataset
from engine.data.document import Document
from engine.data.spec import ModelSpec
from engine.data.split import split
from engine.fit import fit
from engine.stats.measure import full_fit
from engine.stats.terms import term_table

from .common import Row, document_of, synthetic, timed

Peers = dict[str, Callable[[], Floats]]


def _estimates(document: Document) -> Floats:
    """With standard errors, p-values and intervals, which most of the peers do not compute."""
    return np.array([term.estimate for term in term_table(fit(document))])


def _coefficients(estimator: Any, x: Any, y: Floats) -> Floats:
    estimator.fit(x, y)
    return np.append(estimator.intercept_, estimator.coef_)


def _with_statsmodels(x: Floats, y: Floats) -> Floats:
    result = sm.OLS(y, sm.add_constant(x)).fit()
    return np.column_stack([result.params, result.bse, result.pvalues, result.conf_int()])[:, 0]


def _race(work: str, document: Document, peers: Peers, goal: float = 2, repeats: int = 5, within: float = 1e-4) -> Row:
    ours, answer = timed(partial(_estimates, document), repeats)
    times = {}
    for name, peer in peers.items():
        with warnings.catch_warnings(action="ignore"):
            times[name], theirs = timed(peer, min(repeats, 3) if ours > 5 else repeats)
        np.testing.assert_allclose(answer, theirs, rtol=within, atol=within, err_msg=f"{work}: {name} disagrees")
    fastest = min(times, key=times.__getitem__)
    return Row(work, ours, fastest, times[fastest], goal)


def _least_squares_peers(prepare: Callable[[], tuple[Any, Floats]], everyone: bool = False) -> Peers:
    estimators = {"scikit-learn Ridge(0)": Ridge(0, solver="cholesky"), "glum": GeneralizedLinearRegressor(alpha=0)}
    peers: Peers = {name: lambda each=each: _coefficients(each, *prepare()) for name, each in estimators.items()}
    if everyone:
        peers["scikit-learn LinearRegression"] = lambda: _coefficients(LinearRegression(), *prepare())
        peers["statsmodels"] = lambda: _with_statsmodels(*prepare())
    return peers


def _plain(work: str, rows: int, predictors: int, repeats: int = 5, everyone: bool = False) -> Row:
    x, y = synthetic(rows, predictors)
    return _race(work, document_of(x, y), _least_squares_peers(lambda: (x, y), everyone), repeats=repeats)


def _logistic(work: str, rows: int, predictors: int, goal: float) -> Row:
    x, y = synthetic(rows, predictors, classes=True)
    document = document_of(x, y)
    estimators = {
        "scikit-learn newton-cholesky": LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-8),
        "scikit-learn lbfgs": LogisticRegression(C=np.inf, tol=1e-8),
        "glum": GeneralizedLinearRegressor(family="binomial", alpha=0, gradient_tol=1e-8),
    }
    peers: Peers = {name: partial(_coefficients, each, x, y) for name, each in estimators.items()}
    return _race(work, document.with_spec(replace(document.spec, family="logistic")), peers, goal)


def _lasso() -> Row:
    x, y = synthetic(200_000, 50)
    x = StandardScaler().fit_transform(x)
    document = document_of(x, y)
    document = document.with_spec(replace(document.spec, penalty="lasso"))
    peer = LassoCV(alphas=100, eps=1e-4, cv=KFold(5, shuffle=True, random_state=0))
    work = "Lasso, 100 alphas × 5 folds, 200k × 50"
    return _race(work, document, {"scikit-learn LassoCV": partial(_coefficients, peer, x, y)}, 10, within=1e-3)


def _memory() -> Row:
    x, y = synthetic(1_000_000, 20)
    document = document_of(x, y)
    tracemalloc.start()
    full_fit(document)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return Row("Extra memory in a 1M × 20 fit", peak / 1e6, "the data", (x.nbytes + y.nbytes) / 1e6, 2, "MB")


def headline() -> Iterator[Row]:
    yield _plain("Least squares with standard errors, 1M × 20", 1_000_000, 20, everyone=True)
    yield _logistic("Logistic, 1M × 20", 1_000_000, 20, goal=3)
    yield _lasso()
    yield _memory()


def wide() -> Iterator[Row]:
    yield _plain("Least squares, 30 × 1", 30, 1, repeats=101, everyone=True)
    yield _logistic("Logistic, 1,000 × 5", 1000, 5, goal=2)
    yield _plain("Least squares, 10M × 5", 10_000_000, 5, repeats=3)
    yield _plain("Least squares, 50k × 500", 50_000, 500, repeats=3)

    x, y = synthetic(500_000, 1)
    codes = np.random.default_rng(1).integers(200, size=len(y))
    group = Column.of("group", codes, "category", (f"g{code:03}" for code in range(200)))
    data = Dataset.of([Column.of("x", x[:, 0]), group, Column.of("y", y)])

    def with_dummies() -> tuple[Any, Floats]:
        return np.hstack([x, OneHotEncoder(drop="first", sparse_output=False).fit_transform(codes[:, None])]), y

    document = Document(data, ModelSpec.of("y", "x", "group"))
    yield _race("A 200-level category, 500k rows", document, _least_squares_peers(with_dummies), repeats=3)

    document = document_of(x, y)
    peers: Peers = {"NumPy Polynomial.fit": lambda: np.polynomial.Polynomial.fit(x[:, 0], y, 10).convert().coef}
    yield _race("Degree 10, 500k rows", document.with_spec(replace(document.spec, degree=10)), peers)

    x, y = synthetic(1_000_000, 10)
    document = split(document_of(x, y), 0.2, 0)
    training = document.data.flags.to_array() == 0
    yield _race("A 20% test split, 1M × 10", document, _least_squares_peers(lambda: (x[training], y[training])))

    x[np.random.default_rng(2).random(x.shape) < 0.01] = np.nan

    def without_blanks() -> tuple[Any, Floats]:
        complete = ~np.isnan(x).any(axis=1)
        return x[complete], y[complete]

    yield _race("1% blanks, 1M × 10", document_of(x, y), _least_squares_peers(without_blanks))

    small, large = (timed(partial(_estimates, document_of(*synthetic(rows, 10))), 3)[0] for rows in (10**6, 10**7))
    yield Row("Least squares, 10M × 10", large, "12 times our own at 1M", 12 * small, 1)
