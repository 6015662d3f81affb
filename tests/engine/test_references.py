"""Agreement with statsmodels and scikit-learn, at sizes that take each of the engine's paths."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy.special import expit
from sklearn import linear_model, metrics
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler

from engine.data.spec import Predictor
from engine.data.split import split
from engine.stats.describe import scikit_learn_setting
from engine.stats.measure import full_fit
from engine.stats.summary import model_table
from tests.engine.fitting import SIZES, dataset, document, fitted, matrix, problem, term_values

sizes = pytest.mark.parametrize("rows", SIZES)
families = pytest.mark.parametrize("family", ["linear", "logistic"])
PENALTIES = {"ridge": 0.0, "lasso": 1.0, "elastic-net": 0.3}


def reference(terms, y, family="linear", errors="classical"):
    kind = "nonrobust" if errors == "classical" else errors
    if family == "linear":
        return sm.OLS(np.asarray(y), terms).fit(method="qr", cov_type=kind, use_t=True)
    return sm.GLM(np.asarray(y), terms, sm.families.Binomial()).fit(tol=1e-13, tol_criterion="params", maxiter=30)


def assert_same_terms(fit, expected, confidence=0.95):
    low, high = expected.conf_int(1 - confidence).T
    figures = {"estimate": expected.params, "std_error": expected.bse, "statistic": expected.tvalues}
    for figure, values in (figures | {"ci_low": low, "ci_high": high}).items():
        assert_allclose(term_values(fit, figure), values, rtol=1e-8, err_msg=figure)
    assert_allclose(term_values(fit, "p_value"), expected.pvalues, rtol=1e-6, atol=1e-290)


def assert_figures(found, **expected):
    assert {key: found[key] for key in expected} == pytest.approx(expected, rel=1e-8, abs=1e-290)


@sizes
@pytest.mark.parametrize("errors", ["classical", "HC1", "HC3"])
@pytest.mark.parametrize(("degree", "intercept"), [(1, True), (2, True), (1, False), (2, False)])
def test_least_squares(rows, errors, degree, intercept):
    frame, new = problem(rows), problem(9, seed=1)
    fit = fitted(frame, degree=degree, intercept=intercept, errors=errors, confidence=0.9)
    ols = reference(matrix(frame, degree, intercept), frame.y, errors=errors)
    assert_same_terms(fit, ols, 0.9)
    # The same hypothesis on orthonormal terms, where statsmodels' robust F keeps its digits.
    orthonormal = np.linalg.qr(ols.model.exog)[0]
    wald = reference(orthonormal, frame.y, errors=errors).f_test(np.eye(len(ols.params))[intercept:])
    assert_figures(
        model_table(fit).train, n=rows, r2=ols.rsquared, adjusted_r2=ols.rsquared_adj, mse=ols.ssr / rows,
        mae=np.abs(ols.resid).mean(), residual_sd=ols.scale**0.5, f=wald.fvalue, f_p_value=wald.pvalue,
        aic=ols.aic, bic=ols.bic,
    )  # fmt: skip
    found = fit.model.predict(dataset(new))
    expected = ols.get_prediction(matrix(new, degree, intercept)).summary_frame(0.1).drop(columns="mean_se")
    assert_allclose([found.value, found.mean_lower, found.mean_upper, found.lower, found.upper], expected.T, rtol=1e-8)
    spreads = ols.model.exog.std(axis=0) / frame.y.std(ddof=0)
    assert_allclose(term_values(fit, "standardised")[intercept:], (ols.params * spreads)[intercept:], rtol=1e-8)


@pytest.mark.parametrize("rows", [*SIZES, 140_000])
@pytest.mark.parametrize(("degree", "intercept"), [(1, True), (2, True), (1, False)])
def test_logistic(rows, degree, intercept):
    frame, new = problem(rows, "logistic"), problem(9, seed=1)
    fit = fitted(frame, family="logistic", degree=degree, intercept=intercept, threshold=0.4)
    logit = sm.Logit(frame.y.to_numpy(), matrix(frame, degree, intercept)).fit(disp=0, tol=1e-11)
    chances = logit.predict()
    if rows in SIZES:
        assert_same_terms(fit, logit)
    assert_allclose(term_values(fit, "odds_ratio"), np.exp(logit.params), rtol=1e-7)
    assert_allclose(term_values(fit, "std_error"), logit.bse, rtol=1e-6)
    assert_figures(
        model_table(fit).train, log_loss=-logit.llf / rows, aic=logit.aic, bic=logit.bic,
        accuracy=np.mean((chances >= 0.4) == frame.y), auc=metrics.roc_auc_score(frame.y, chances),
        pseudo_r2=1 + logit.llf / (rows * metrics.log_loss(frame.y, np.full(rows, frame.y.mean()))),
    )  # fmt: skip
    found, expected = fit.model.predict(dataset(new)), logit.get_prediction(matrix(new, degree, intercept))
    assert_allclose([found.value, found.lower, found.upper], [expected.predicted, *expected.conf_int().T], rtol=1e-6)


@sizes
@pytest.mark.parametrize("errors", ["HC1", "HC3"])
def test_robust_logistic_errors(rows, errors):
    """statsmodels gives HC0 for each of these names, so the factors of R's sandwich package are applied here."""
    frame = problem(rows, "logistic")
    glm = reference(matrix(frame), frame.y, "logistic")
    factors = (rows / (rows - 5)) ** 0.5 if errors == "HC1" else 1 / (1 - glm.get_hat_matrix_diag())
    shifts = (glm.model.exog * (glm.resid_response * factors)[:, None]) @ glm.cov_params()
    found = term_values(fitted(frame, family="logistic", errors=errors), "std_error")
    assert_allclose(found, np.linalg.norm(shifts, axis=0), rtol=1e-7)


def test_ties_in_the_ranking_and_named_classes():
    frame = problem(300, "logistic")[["g", "y"]]
    fit = fitted(frame.assign(y=np.where(frame.y, "yes", "no")), family="logistic")
    chances = frame.groupby("g").y.transform("mean")
    assert_allclose(fit.model.values(fit.document.data), chances)
    assert_figures(model_table(fit).train, auc=metrics.roc_auc_score(frame.y, chances))
    corners = np.unique(fit.measures.train.roc(), axis=1)
    assert_allclose(corners, metrics.roc_curve(frame.y, chances, drop_intermediate=False)[:2])
    confusion = list(vars(fit.measures.train.confusion(0.55)).values())
    assert confusion == metrics.confusion_matrix(frame.y, chances >= 0.55).ravel().tolist()


@sizes
def test_logs_dates_and_ordinal_codes(rows):
    frame = problem(rows)
    days = np.random.default_rng(0).integers(15_000, 20_000, rows)
    frame["b"] = days.astype("datetime64[D]")
    predictors = (Predictor("a", log=True), Predictor("b", unit="week"), Predictor("g", ordinal=True))
    fit = fitted(frame, predictors=predictors, log_target=True)
    numbers = pd.DataFrame({"a": np.log(frame.a), "b": days / 7, "g": frame.g.map({"p": 0, "q": 1, "r": 2})})
    ols = reference(matrix(numbers), np.log(frame.y))
    assert_same_terms(fit, ols)
    assert_allclose(fit.model.predict(fit.document.data).upper, np.exp(ols.get_prediction().conf_int(obs=True)[:, 1]))


@sizes
@families
@pytest.mark.parametrize("fill", [False, True])
def test_splits_with_blanks(rows, family, fill):
    frame = problem(rows, family)
    for name, step in (("a", 9), ("g", 10), ("y", 13)):
        frame.loc[step::step, name] = np.nan
    fit = full_fit(split(document(frame, family=family, fill_blanks=fill), 0.3, 5))
    parts = [part.dropna(subset="y") for part in train_test_split(frame, test_size=0.3, random_state=5)]
    fills = {"a": parts[0].a.mean(), "g": parts[0].g.mode()[0]}
    train, test = (part.fillna(fills) if fill else part.dropna() for part in parts)
    expected = reference(matrix(train), train.y, family)
    assert_same_terms(fit, expected)
    predicted, found = expected.predict(matrix(test)), model_table(fit).test
    assert f"{rows - len(train) - len(test):,} rows left out" in fit.problems[-1].message
    if family == "linear":
        mse, mae = metrics.mean_squared_error(test.y, predicted), metrics.mean_absolute_error(test.y, predicted)
        assert_figures(found, n=len(test), r2=metrics.r2_score(test.y, predicted), mse=mse, rmse=mse**0.5, mae=mae)
    else:
        assert_figures(
            found, log_loss=metrics.log_loss(test.y, predicted), auc=metrics.roc_auc_score(test.y, predicted)
        )


def standardised_terms(frame, degree):
    numbers = frame.columns.drop(["g", "y"], errors="ignore")
    centred = frame.assign(**{name: frame[name] - frame[name].mean() for name in numbers})
    return StandardScaler().fit_transform(matrix(centred, degree, intercept=False))


@sizes
@families
@pytest.mark.parametrize("penalty", PENALTIES)
@pytest.mark.parametrize("degree", [1, 3])
def test_penalties_match_the_scikit_learn_setting_shown(rows, family, penalty, degree):
    frame = problem(rows, family)
    fit = fitted(frame, family=family, degree=degree, penalty=penalty, alpha=0.03, l1_ratio=0.3)
    name, arguments = scikit_learn_setting(fit).rstrip(")").split("(")
    settings = dict(argument.split("=") for argument in arguments.split(", "))
    settings = {key: value.strip("'") if key == "solver" else float(value) for key, value in settings.items()}
    if family == "logistic" and penalty == "ridge":
        settings["solver"] = "newton-cholesky"
    terms = standardised_terms(frame, degree)
    estimator = getattr(linear_model, name)(**settings, tol=1e-11, max_iter=20_000, random_state=0).fit(terms, frame.y)
    expected = estimator.predict(terms) if family == "linear" else estimator.predict_proba(terms)[:, 1]
    assert_allclose(fit.model.values(fit.document.data), expected, rtol=1e-6)
    assert_allclose(
        expit(matrix(frame, degree) @ term_values(fit)), expit(expected) if family == "linear" else expected, 1e-6
    )
    if degree == 1:
        assert (term_values(fit)[1:] == 0).tolist() == (estimator.coef_.ravel() == 0).tolist()


@families
@pytest.mark.parametrize("penalty", PENALTIES)
@pytest.mark.parametrize("alpha", [0.2, 1e-2, 1e-4])
@pytest.mark.parametrize(
    ("rows", "width", "intercept"), [(50, 8, True), (50, 8, False), (15, 60, True), (5000, 8, True)]
)
def test_optimality_with_duplicate_columns_and_more_terms_than_rows(family, penalty, alpha, rows, width, intercept):
    for seed in range(3 if rows < 100 else 1):
        random = np.random.default_rng(seed)
        x = random.normal(size=(rows, width)) + random.normal(size=(rows, 1))
        x[:, 1], x[:, 2], x[:, 5] = x[:, 0], 5 - 3 * x[:, 0], x[:, 3] + x[:, 4]
        y = x[:, 0] - 2 * x[:, 3] + random.normal(size=rows)
        y = y if family == "linear" else 1.0 * (y > 0)
        columns = {f"x{number}": column for number, column in enumerate(x.T)} | {"y": y}
        fit = fitted(columns, family=family, penalty=penalty, alpha=alpha, l1_ratio=0.3, intercept=intercept)
        coefficients, share = term_values(fit), PENALTIES[penalty]
        scores = x @ coefficients[intercept:] + intercept * coefficients[0]
        residuals = y - (scores if family == "linear" else expit(scores))
        weights = coefficients[intercept:] * x.std(axis=0)
        pull = (residuals @ x / x.std(axis=0) / rows - alpha * (1 - share) * weights) / alpha
        assert fit.problems == ()
        assert not intercept or abs(residuals.mean()) < 1e-9
        assert_allclose(pull[weights != 0], share * np.sign(weights[weights != 0]), atol=1e-5)
        assert np.abs(pull).max() <= share + 1e-5
