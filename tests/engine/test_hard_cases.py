"""Kinds of input on which regression tools are known to go wrong."""

import math
from dataclasses import replace

import numpy as np
import pytest
import statsmodels.api as sm
from pytest import approx
from scipy.optimize import linprog
from scipy.special import expit

from engine.data.dataset import TEST
from engine.data.edits import add_rows, set_cells
from engine.data.spec import Predictor
from engine.data.split import split
from engine.problems import SlopewiseError
from engine.stats.measure import full_fit
from engine.stats.summary import model_table
from tests.engine.fitting import codes, dataset, document, fitted, problem, term_values

NAN = math.nan


@pytest.mark.parametrize(
    ("columns", "degree", "expected"),
    [
        ({"x": 1700000000 + np.arange(5), "y": [1, 3, 5, 7, 9]}, 1, [-3399999999, 2]),
        ({"x1": [1e6, 2e6, 3e6, 4e6, 5e6], "x2": [0, 1, 0, 1, 1], "y": [3, 10, 7, 14, 16]}, 1, [1, 2e-6, 5]),
        ({"x": np.arange(2000, 2007), "y": [-27, -8, -1, 0, 1, 8, 27]}, 3, [-8036054027, 12036027, -6009, 1]),
        ({"g": list("AABB"), "y": [1, 3, 5, 7]}, 1, [2, 4]),
    ],
    ids=["large offset", "mixed units", "powers of years", "reference level"],
)
@pytest.mark.parametrize("copies", [1, 3000])
def test_exact_answers(columns, degree, expected, copies):
    fit = fitted({name: np.tile(values, copies) for name, values in columns.items()}, degree=degree)
    assert term_values(fit) == approx(expected, rel=1e-15 if copies == 1 else 1e-12, abs=0)


@pytest.mark.parametrize("unit", [1, 1e-8, 1e12])
def test_units_do_not_change_p(unit):
    fit = fitted({"x": np.arange(1, 6) * unit, "y": [2, 1, 4, 3, 5]})
    assert term_values(fit, "p_value")[1] == approx(0.104088, abs=5e-7)


def test_a_redundant_column_is_named():
    fit = fitted({"x1": [1, 2, 3, 4], "x2": [1, 2, 3, 4], "y": [3, 5, 7, 9]})
    assert term_values(fit) == approx([1, 2, NAN], nan_ok=True)
    assert codes(fit) == ["redundant-column"]
    assert "x2" in fit.problems[0].message


@pytest.mark.parametrize("rows", [30, 13_000])
@pytest.mark.parametrize("family", ["linear", "logistic"])
@pytest.mark.parametrize(
    "extra",
    [lambda f: f.a + f.b, lambda f: 1.8 * f.a + 32, lambda f: 0 * f.a + 0.1, lambda f: 1.0 * (f.g == "p")],
    ids=["sum", "other units", "constant", "dummy trap"],
)
def test_a_redundant_column_changes_nothing_else(rows, family, extra):
    frame = problem(rows, family)
    plain = fitted(frame, family=family)
    frame.insert(3, "extra", extra(frame))
    fit = fitted(frame, family=family)
    assert codes(fit) == ["redundant-column"]
    for figure in ("estimate", "std_error", "p_value"):
        assert term_values(fit, figure) == approx([*term_values(plain, figure), NAN], rel=1e-7, nan_ok=True)


def test_powers_of_a_two_valued_column_are_redundant():
    fit = fitted({"x": [3, 3, 7, 7, 7], "y": [1, 2, 5, 6, 7]}, degree=3)
    assert term_values(fit) == approx([-1.875, 1.125, NAN, NAN], nan_ok=True)


@pytest.mark.parametrize("rows", [3, 30_000])
def test_constant_target(rows):
    fit = fitted({"x": np.arange(rows) + 1, "y": np.full(rows, 0.1)})
    assert term_values(fit).tolist() == [0.1, 0]
    assert model_table(fit).train["r2"] is None


@pytest.mark.parametrize(
    "columns",
    [
        {"x": [], "y": []},
        {"x": [1], "y": [2]},
        {"x": [0.1, 0.1, 0.1], "y": [1, 2, 3]},
        {"x": [1, NAN], "y": [NAN, 2]},
        {"a": [1, 2], "b": [4, 3], "c": [0, 7], "y": [1, 2]},
    ],
)
def test_too_little_data(columns):
    with pytest.raises(SlopewiseError) as raised:
        fitted(columns)
    assert raised.value.problem.code == "too-little-data"
    if len(columns) > 2:
        rescued = full_fit(document(columns).with_spec(raised.value.problem.remedy.spec))
        assert rescued.model.values(dataset(columns)) == approx([1, 2], abs=0.01)


def test_two_points_give_the_line_and_no_errors():
    fit = fitted({"x": [1, 3], "y": [5, 1]})
    assert term_values(fit).tolist() == [7, -2]
    assert np.isnan([term_values(fit, "std_error"), term_values(fit, "p_value")]).all()


def test_logistic_has_no_hidden_penalty():
    fit = fitted({"x": [0, 0, 0, 0, 1, 1, 1, 1], "y": [0, 0, 0, 1, 0, 1, 1, 1]}, family="logistic")
    assert term_values(fit) == approx([-math.log(3), math.log(9)], rel=1e-12)


@pytest.mark.parametrize("copies", [1, 3000])
@pytest.mark.parametrize(
    "columns",
    [
        {"x": [1, 2, 3, 4], "y": [0, 0, 1, 1]},
        {"x": [-1, 0, 0, 1], "y": [0, 0, 1, 1]},
        {"x": [1, 2, 2.000001, 1e4], "y": [0, 0, 1, 1]},
        {"g": list("aaabbbcc"), "y": [0, 1, 1, 0, 0, 1, 1, 1]},
        {"a": [0, 1, 2, 1, 2, 3], "b": [2, 1, 0, 2, 1, 0], "y": [0, 0, 0, 1, 1, 1]},
    ],
    ids=["complete", "quasi", "narrow", "by a level", "by a sum"],
)
def test_separation_is_named(columns, copies):
    asked = document({name: np.tile(values, copies) for name, values in columns.items()}, family="logistic")
    fit = full_fit(asked)
    assert codes(fit) == ["separation"]
    assert np.isnan(term_values(fit, "p_value")).all()
    assert fit.model.values(asked.data)[-1] > 0.99
    assert full_fit(asked.with_spec(fit.problems[0].remedy.spec)).problems == ()


@pytest.mark.parametrize("rows", [200, 150_000])
def test_one_small_pure_level_is_separation_among_many_rows(rows):
    frame = problem(rows, "logistic")
    frame.loc[:1, ["g", "y"]] = "z", 1.0
    assert codes(fitted(frame, family="logistic")) == ["separation"]


def test_separation_agrees_with_linear_programming():
    outcomes = []
    for seed in range(120):
        random = np.random.default_rng(seed)
        x = random.normal(size=(14, 2)).round(seed % 3)
        y = (random.random(14) < expit(x @ [2, -2])).astype(float)
        signed = sm.add_constant(x) * (2 * y - 1)[:, None]
        is_separated = -linprog(-signed.sum(axis=0), -signed, np.zeros(14), bounds=(-1, 1)).fun > 1e-7
        found = codes(fitted({"a": x[:, 0], "b": x[:, 1], "y": y}, family="logistic"))
        assert found == ["separation"] * is_separated, seed
        outcomes.append(is_separated)
    assert 20 < sum(outcomes) < 100


@pytest.mark.parametrize("far", [1e3, 1e6, 1e9, 1e15])
@pytest.mark.parametrize("side", [1, -1])
def test_a_far_point_on_the_right_side_is_not_separation(far, side):
    x, y = [0, 0, 0, 0, 1, 1, 1, 1, side * far], [0, 0, 0, 1, 0, 1, 1, 1, side > 0]
    fit = fitted({"x": x, "y": y}, family="logistic")
    assert codes(fit) == []
    assert term_values(fit) == approx([-math.log(3), math.log(9)], rel=1e-6)


@pytest.mark.parametrize("far", [1e3, 1e6, 1e9])
def test_a_far_point_on_the_wrong_side_flattens_the_fit(far):
    x, y = np.array([0, 0, 0, 0, 1, 1, 1, 1, far]), np.array([0, 0, 0, 1, 0, 1, 1, 1, 0])
    fit = fitted({"x": x, "y": y}, family="logistic")
    assert codes(fit) == []
    assert abs((y - fit.model.values(fit.document.data)) @ x) < 1e-4


@pytest.mark.parametrize("overlap", [1, 1e-2, 1e-4])
def test_a_steep_fit_is_not_separation(overlap):
    x = np.r_[np.linspace(-50, -2, 40), overlap, -overlap, np.linspace(2, 50, 40)]
    y = np.repeat([0.0, 1.0], 41)
    fit = fitted({"x": x, "y": y}, family="logistic")
    assert codes(fit) == []
    assert np.abs((y - fit.model.values(fit.document.data)) @ x) < 1e-9


def test_a_chosen_reference_level():
    fit = fitted({"g": list("AABB"), "y": [1, 3, 5, 7]}, predictors=(Predictor("g", reference="B"),))
    assert dict(zip(fit.design.term_names, term_values(fit), strict=True)) == {"intercept": 6, "g[A]": -4}


@pytest.mark.parametrize("settings", [{}, {"fill_blanks": True}, {"penalty": "lasso", "alpha": 99}])
@pytest.mark.parametrize("ordinal", [False, True])
def test_an_unseen_level_gets_no_prediction(settings, ordinal):
    fit = fitted({"g": list("AABB"), "y": [1, 3, 5, 7]}, predictors=(Predictor("g", ordinal=ordinal),), **settings)
    assert np.isnan(fit.model.predict(dataset({"g": ["B", "C", "A"]})).value).tolist() == [False, True, False]


@pytest.mark.parametrize("rows", [60, 9000])
@pytest.mark.parametrize("settings", [{"degree": 3}, {"penalty": "lasso"}, {"penalty": "ridge", "fill_blanks": True}])
def test_test_rows_leak_into_nothing(rows, settings):
    frame = problem(rows)
    frame.loc[::7, "a"] = NAN
    before = split(document(frame, **settings), 0.3, 1)
    held = np.flatnonzero(before.data.flags.to_array() == TEST)
    after = before.with_data(set_cells(before.data, held, {"a": 1e9, "b": NAN, "g": 0, "y": -held}))
    first, second = full_fit(before), full_fit(after)
    assert (first.alpha, term_values(first).tolist()) == (second.alpha, term_values(second).tolist())


def test_a_level_seen_only_in_test_rows_is_reported():
    asked = split(document(problem(30)), 0.2, 0)
    frame = problem(30)
    frame.loc[np.flatnonzero(asked.data.flags.to_array())[0], "g"] = "new"
    fit = full_fit(split(document(frame), 0.2, 0))
    assert (codes(fit), model_table(fit).test["n"], len(term_values(fit))) == (["unseen-level"], 5, 5)


@pytest.mark.parametrize(("penalty", "alpha", "slope"), [("ridge", 1, 1), ("lasso", 1, 1), ("lasso", 2, 0)])
def test_penalty_scale(penalty, alpha, slope):
    fit = fitted({"x": [-1, -1, 1, 1], "y": [-2, -2, 2, 2]}, penalty=penalty, alpha=alpha)
    assert term_values(fit) == approx([0, slope], abs=1e-12)
    assert np.isnan(term_values(fit, "p_value")).all()


@pytest.mark.parametrize("rows", [20, 13_000])
def test_a_log_of_zero_names_its_row(rows):
    asked = document({"x": np.arange(rows) + 1, "y": np.arange(rows) + 5}, log_target=True)
    asked = asked.with_data(add_rows(asked.data, 1, {"x": 2, "y": 0}))
    with pytest.raises(SlopewiseError, match=f"row {rows + 1},") as raised:
        full_fit(asked)
    assert raised.value.problem.remedy.spec == replace(asked.spec, log_target=False)


@pytest.mark.parametrize("rows", [20, 13_000])
def test_a_rare_third_class_is_refused(rows):
    frame = problem(rows, "logistic").drop(columns="g")
    frame.loc[rows - 3, "y"] = 2
    with pytest.raises(SlopewiseError, match="two classes"):
        fitted(frame, family="logistic")


def test_a_test_size_that_leaves_too_few_rows_is_named():
    with pytest.raises(SlopewiseError, match="test size holds back 99%"):
        full_fit(split(document({"x": [1, 2, 3, 4, 5], "y": [2, 1, 4, 3, 5]}), 0.99, 0))


@pytest.mark.parametrize("penalty", ["ridge", "lasso"])
def test_a_penalised_fit_is_exact_to_rounding(penalty):
    found = term_values(fitted({"x": [-1, -1, 1, 1], "y": [-2, -2, 2, 2]}, penalty=penalty, alpha=1.0))
    assert found == approx([0, 1], abs=1e-15)
