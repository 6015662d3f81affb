"""The checks' figures and the row table, against statsmodels and SciPy."""

import json

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from pytest import approx
from scipy import stats
from sklearn.preprocessing import StandardScaler
from statsmodels.stats.diagnostic import het_breuschpagan, linear_reset
from statsmodels.stats.outliers_influence import variance_inflation_factor
from statsmodels.stats.stattools import durbin_watson

from engine.data.split import split
from engine.stats.checks import checks_record, run_checks
from engine.stats.checks.influence import model_without
from engine.stats.measure import full_fit
from engine.stats.row_table import row_table
from tests.engine.fitting import SIZES, document, fitted, matrix, problem, term_values

UNDEFINED = {"statistic": None, "p_value": None}
sizes = pytest.mark.parametrize("rows", SIZES)


def record_of(fit):
    return json.loads(json.dumps(checks_record(run_checks(fit)), allow_nan=False))


def result(statistic, p_value):
    return {"statistic": approx(statistic, rel=1e-8), "p_value": approx(p_value, rel=1e-8, abs=1e-200)}


def conditioned(terms):
    """The same span, orthonormal, so that the reference keeps its digits."""
    return np.linalg.qr(terms)[0]


@sizes
@pytest.mark.parametrize(("degree", "intercept"), [(1, True), (3, True), (1, False)])
def test_linear_statistics(rows, degree, intercept):
    frame = problem(rows)
    frame.loc[::11, "a"] = np.nan
    fit = full_fit(split(document(frame, degree=degree, intercept=intercept), 0.2, 0))
    frame = frame[fit.document.data.flags.to_array() == 0].dropna()
    terms = conditioned(matrix(frame, degree, intercept))
    ols = sm.OLS(frame.y.to_numpy() - intercept * frame.y.mean(), terms).fit()
    found, table, influence = record_of(fit), row_table(fit), ols.get_influence()

    reset = linear_reset(ols, power=3, use_f=True)
    assert found["reset"] == result(reset.statistic, reset.pvalue)
    assert found["durbin_watson"]["statistic"] == approx(durbin_watson(ols.resid), rel=1e-10)
    with_constant = sm.add_constant(conditioned(matrix(frame, degree))[:, 1:])
    assert found["breusch_pagan"] == result(*het_breuschpagan(ols.resid, with_constant)[:2])
    assert found["jarque_bera"] == result(*stats.jarque_bera(ols.resid))
    assert found["shapiro_wilk"] == (result(*stats.shapiro(ols.resid)) if len(frame) <= 5000 else UNDEFINED)
    assert table.ids.tolist() == frame.index.tolist()
    assert_allclose([table.fitted, table.residual], [frame.y - ols.resid, ols.resid], atol=1e-9)
    assert_allclose(table.leverage, influence.hat_matrix_diag, rtol=1e-8)
    assert_allclose(table.standardised, influence.resid_studentized_internal, rtol=1e-8, atol=1e-10)
    assert_allclose(table.cooks_distance, influence.cooks_distance[0], rtol=1e-8, atol=1e-14)
    assert found["influence"]["max_cooks_distance_row"] == frame.index[influence.cooks_distance[0].argmax()] + 1


@sizes
@pytest.mark.parametrize("degree", [1, 2])
def test_variance_inflation_is_of_centred_powers(rows, degree):
    frame = problem(rows)
    fit = fitted(frame, degree=degree)
    terms = matrix(frame.assign(a=frame.a - frame.a.mean(), b=frame.b - frame.b.mean()), degree)
    expected = {
        fit.design.term_names[term]: variance_inflation_factor(terms, term) for term in range(1, terms.shape[1])
    }
    assert record_of(fit)["vif"] == approx(expected, rel=1e-8)
    assert_allclose(run_checks(fit)[4].plot.heat.values, np.corrcoef(terms[:, 1:].T), atol=1e-10)


def test_a_predictor_with_several_terms_is_judged_by_its_generalised_vif():
    frame = problem(200)
    frame["a"] += 9 * (frame.g == "q")
    frame["b"] += 0.2 * (frame.g == "r")
    correlations = np.corrcoef(matrix(frame)[:, 1:].T)
    worst = max(
        (np.linalg.det(correlations[np.ix_(own, own)] @ np.linalg.inv(correlations)[np.ix_(own, own)]))
        ** (1 / len(own))
        for own in ([0], [1], [2, 3])
    )
    assert run_checks(fitted(frame))[4].statistic == f"Largest VIF = {worst:.3g}"


def test_reset_on_powers_of_years_equals_reset_on_small_numbers():
    x = np.arange(40.0)
    y = x + np.random.default_rng(0).normal(size=40)
    ols = sm.OLS(y - y.mean(), np.vander(x / 20 - 1, 3)).fit()
    powers = np.column_stack([ols.model.exog, ols.fittedvalues**2, ols.fittedvalues**3])
    expected = sm.OLS(y, conditioned(powers)).fit().compare_f_test(sm.OLS(y, ols.model.exog).fit())[:2]
    assert record_of(fitted({"x": x + 2000, "y": y + 1e3}, degree=2))["reset"] == result(*expected)


def test_the_durbin_watson_p_value_matches_simulation():
    random = np.random.default_rng(0)
    x = np.linspace(-1, 1, 25)
    span, noise = conditioned(np.vander(x, 4)), random.normal(size=(25, 100_000))
    simulated = durbin_watson(noise - span @ (span.T @ noise))
    for share in (0.005, 0.025, 0.2, 0.975):
        y = noise[:, np.argsort(simulated)[int(share * 100_000)]]
        found = record_of(fitted({"x": x, "y": y}, degree=3))["durbin_watson"]["p_value"]
        assert found == approx(2 * min(share, 1 - share), rel=0.2)


@sizes
def test_logistic_statistics(rows):
    frame = problem(rows, "logistic")
    fit = fitted(frame, family="logistic")
    glm = sm.GLM(frame.y.to_numpy(), matrix(frame), sm.families.Binomial()).fit(tol=1e-14)
    found, table, influence, scores = record_of(fit), row_table(fit), glm.get_influence(), glm.predict(which="linear")
    reset = glm.score_test(exog_extra=np.column_stack([scores**2, scores**3]))
    assert found["reset"] == result(reset[0].item(), reset[1].item())
    assert_allclose(table.leverage, influence.hat_matrix_diag, rtol=1e-8)
    assert_allclose(table.standardised, influence.resid_studentized, rtol=1e-8)
    assert_allclose(table.cooks_distance, influence.cooks_distance[0], rtol=1e-8)
    tenths = np.array_split(np.argsort(scores), 10)
    observed, expected = (
        [part[tenth].sum() for tenth in tenths for part in (values, 1 - values)] for values in (glm.model.endog, glm.mu)
    )
    assert found["hosmer_lemeshow"] == result(*stats.chisquare(observed, expected, ddof=11))
    assert found["durbin_watson"] == found["breusch_pagan"] == UNDEFINED


@pytest.mark.parametrize("penalty", ["ridge", "lasso"])
def test_penalised_leverage_is_the_pull_of_a_row_on_its_own_prediction(penalty):
    frame = problem(40)
    fit = fitted(frame, penalty=penalty, alpha=0.4)
    table = row_table(fit)
    for row in (0, 17):
        nudged = fitted(frame.assign(y=frame.y + 1e-4 * (frame.index == row)), penalty=penalty, alpha=0.4)
        assert (row_table(nudged).fitted[row] - table.fitted[row]) / 1e-4 == approx(table.leverage[row], rel=1e-6)
    sizes = np.linalg.svd(StandardScaler().fit_transform(matrix(frame, intercept=False)))[1] ** 2
    ridge = 1 + (sizes / (sizes + 16)).sum()
    assert table.parameters == approx(ridge if penalty == "ridge" else np.count_nonzero(term_values(fit)))


@sizes
@pytest.mark.parametrize("settings", [{}, {"penalty": "lasso"}, {"fill_blanks": True}])
def test_the_model_without_some_rows(rows, settings):
    frame = problem(rows)
    fit, left_out = fitted(frame, **settings), np.array([3, rows - 1])
    expected = fitted(frame.drop(left_out), **settings, alpha=fit.alpha).model
    assert_allclose(model_without(fit, left_out).values(fit.document.data), expected.values(fit.document.data))


def test_there_is_no_model_without_unused_or_indispensable_rows():
    fit = fitted({"x": [1, 1, 2, np.nan], "y": [1, 2, 3, 4]})
    assert model_without(fit, np.array([2])) is None
    assert model_without(fit, np.array([3])) is None
