"""Cross-validation against scikit-learn pipelines, which learn everything again in each fold."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import ElasticNet, LassoCV, LinearRegression, LogisticRegression, Ridge
from sklearn.metrics import log_loss, mean_squared_error
from sklearn.model_selection import KFold, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, PolynomialFeatures, StandardScaler

from engine.data.split import deal_folds, split
from engine.fit import fit
from engine.problems import SlopewiseError
from engine.stats.cross_validation import fold_errors
from engine.stats.tuning import against_degree
from tests.engine.fitting import document, fitted, problem, term_values


def estimator(spec, alpha, rows):
    if spec.family == "logistic":
        solver = "saga" if spec.l1_share else "newton-cholesky"
        strength = 1 / (alpha * rows) if alpha else np.inf
        return LogisticRegression(C=strength, l1_ratio=spec.l1_share, solver=solver, tol=1e-10, max_iter=9999)
    if not alpha:
        return LinearRegression()
    return (
        ElasticNet(alpha, l1_ratio=spec.l1_share, tol=1e-12, max_iter=99999) if spec.l1_share else Ridge(alpha * rows)
    )


def reference_errors(frame, spec, alpha):
    errors = []
    for train, test in KFold(spec.folds, shuffle=True, random_state=spec.seed).split(frame):
        powers = make_pipeline(SimpleImputer(), StandardScaler(), PolynomialFeatures(spec.degree, include_bias=False))
        encoder = make_column_transformer((powers, ["a"]), (powers, ["b"]), (OneHotEncoder(drop="first"), ["g"]))
        pipeline = make_pipeline(encoder, StandardScaler(), estimator(spec, alpha, len(train)))
        pipeline.fit(frame.iloc[train], frame.y.iloc[train])
        held = frame.iloc[test]
        if spec.family == "logistic":
            errors.append(log_loss(held.y, pipeline.predict_proba(held), labels=[0, 1]))
        else:
            errors.append(mean_squared_error(held.y, pipeline.predict(held)))
    return errors


@pytest.mark.parametrize(("rows", "folds"), [(10, 3), (103, 5), (7, 7)])
def test_folds_are_scikit_learns(rows, folds):
    dealt = deal_folds(rows, folds, 4)
    expected = [test.tolist() for _, test in KFold(folds, shuffle=True, random_state=4).split(dealt)]
    assert [np.flatnonzero(dealt == fold).tolist() for fold in range(folds)] == expected


@pytest.mark.parametrize("rows", [121, 9000])
@pytest.mark.parametrize(
    "settings",
    [
        {"alpha": 0},
        {"penalty": "ridge", "degree": 3},
        {"penalty": "lasso", "degree": 2},
        {"penalty": "elastic-net", "fill_blanks": True},
        {"family": "logistic", "alpha": 0},
        {"family": "logistic", "penalty": "ridge", "degree": 2, "fill_blanks": True},
        {"family": "logistic", "penalty": "lasso"},
    ],
    ids=lambda settings: " ".join(map(str, settings.values())),
)
def test_fold_errors_of_the_training_rows(rows, settings):
    frame = problem(rows, settings.get("family", "linear"))
    frame.loc[::8, "a"] = np.nan
    asked = split(document(frame, **{"alpha": 0.02, "folds": 3} | settings), 0.2, 3)
    train = train_test_split(frame, test_size=0.2, random_state=3)[0].sort_index()
    expected = reference_errors(train if asked.spec.fill_blanks else train.dropna(), asked.spec, asked.spec.alpha)
    assert_allclose(fold_errors(asked, fit(asked).tally, [asked.spec.alpha])[:, 0], expected, rtol=1e-7)


@pytest.mark.parametrize("rows", [80, 5000])
def test_the_chosen_alpha_is_the_best_and_is_used(rows):
    frame = problem(rows)
    chosen = fitted(frame, penalty="lasso", degree=3, folds=3)
    curve, spec = chosen.alpha_curve, chosen.document.spec
    for index in (0, 40, int(np.argmin(curve.errors)), 99):
        assert_allclose(curve.fold_errors[:, index], reference_errors(frame, spec, curve.settings[index]), rtol=1e-7)
    assert chosen.alpha == curve.settings[np.argmin(curve.errors)]
    assert_allclose(term_values(chosen), term_values(fitted(frame, penalty="lasso", degree=3, alpha=chosen.alpha)))
    limit = curve.errors.min() + curve.fold_errors[:, np.argmin(curve.errors)].std(ddof=1) / 3**0.5
    assert curve.one_standard_error == curve.settings[curve.errors <= limit].max()


def test_the_lasso_grid_starts_where_scikit_learns_does():
    frame = problem(80).drop(columns="g")
    expected = LassoCV().fit(StandardScaler().fit_transform(frame[["a", "b"]]), frame.y).alphas_[0]
    assert fitted(frame, penalty="lasso").alpha_curve.settings[0] == pytest.approx(expected)


def test_error_against_degree_finds_a_parabola():
    frame = problem(90)
    frame["y"] += (frame.a - 10) ** 2
    found = fitted(frame, folds=3)
    curve = against_degree(found).curve
    for degree in (1, 2, 4):
        expected = reference_errors(frame, replace(found.document.spec, degree=degree), 0)
        assert_allclose(curve.fold_errors[:, degree - 1], expected, rtol=1e-7)
    assert curve.one_standard_error == 2


@pytest.mark.parametrize("rows", [40, 9000])
@pytest.mark.parametrize("family", ["linear", "logistic"])
def test_a_level_with_one_row_does_not_stop_cross_validation(rows, family):
    frame = problem(rows, family)
    frame.loc[5, "g"] = "a rare one"
    assert np.isfinite(fitted(frame, family=family, penalty="ridge", folds=2).alpha_curve.errors).all()


def test_too_few_rows_for_folds():
    with pytest.raises(SlopewiseError, match="Add rows"):
        fitted({"x": [1, 2], "y": [1, 3]}, penalty="ridge")
