"""What must hold for any data: invariance, edits equal to a fresh fit, and no silent nonsense at extremes."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from engine.data.edits import add_rows, delete_rows, exclude_rows, set_cells
from engine.fit import fit
from engine.problems import SlopewiseError
from engine.refit import refit
from engine.stats.measure import full_fit
from engine.stats.summary import model_table
from tests.engine.fitting import codes, document, fitted, problem, term_values

MODELS = [
    {},
    {"degree": 3, "errors": "HC3"},
    {"intercept": False},
    {"penalty": "lasso", "alpha": 0.05, "degree": 2},
    {"penalty": "ridge", "alpha": 0.5},
    {"family": "logistic"},
    {"family": "logistic", "penalty": "elastic-net", "alpha": 0.02, "degree": 2},
]
models = pytest.mark.parametrize("settings", MODELS, ids=lambda settings: " ".join(map(str, settings.values())))
sizes = pytest.mark.parametrize("rows", [80, 9000])


def frame_for(rows, settings):
    return problem(rows, settings.get("family", "linear"))


@sizes
@models
def test_row_and_column_order_change_nothing(rows, settings):
    frame = frame_for(rows, settings)
    first, second = fitted(frame, **settings), fitted(frame.sort_values("a"), **settings)
    for figure in ("estimate", "std_error"):
        assert_allclose(term_values(second, figure), term_values(first, figure), rtol=1e-8)
    swapped = fitted(frame[["g", "b", "a", "y"]], **settings)
    assert_allclose(swapped.model.values(first.document.data), first.model.values(first.document.data), rtol=1e-8)


@sizes
@models
@pytest.mark.parametrize(("unit", "offset"), [(1e-9, 0), (-1e12, 0), (1, 2.0**30), (1e-40, 0), (1e40, 0)])
def test_units_and_offsets_change_no_prediction(rows, settings, unit, offset):
    frame = frame_for(rows, settings).round({"a": 0})
    offset *= settings.get("intercept", True)
    first, second = fitted(frame, **settings), fitted(frame.assign(a=frame.a * unit + offset), **settings)
    for bound in ("value", "upper"):
        found, expected = (getattr(each.model.predict(each.document.data), bound) for each in (second, first))
        assert_allclose(found, expected, rtol=1e-8)
    assert_allclose(term_values(second, "statistic")[-3:], term_values(first, "statistic")[-3:], rtol=1e-7)


def edited(data, kind, place, value):
    row = np.array([int(place * (data.size - 1))])
    if kind == "add":
        return add_rows(data, 1, {"a": value, "b": 0.01, "g": row[0] % 3, "y": data["y"].values.at(row[0])})
    if kind == "move":
        return set_cells(data, row, {"a": value})
    return delete_rows(data, row) if kind == "delete" else exclude_rows(data, row, kind == "exclude")


EDITS = st.tuples(
    st.sampled_from(["add", "move", "delete", "exclude", "include", "undo"]),
    st.floats(0, 1),
    st.floats(5, 15) | st.just(np.nan),
)


@given(st.sampled_from([80, 4095, 8192]), st.sampled_from(MODELS), st.lists(EDITS, min_size=1, max_size=6))
def test_any_edits_and_undos_equal_a_fresh_fit(rows, settings, edits):
    history = [document(frame_for(rows, settings), **settings)]
    latest = fit(history[0])
    for kind, place, value in edits:
        if kind != "undo":
            history.append(history[-1].with_data(edited(history[-1].data, kind, place, value)))
        elif len(history) > 1:
            history.pop()
        latest, fresh = refit(latest, history[-1]) or fit(history[-1], latest), fit(history[-1])
        # Over several chunks a provisional logistic fit is one Newton step, which the full fit then finishes.
        is_stepped = "family" in settings and history[-1].data.size > 4096
        assert latest.count == fresh.count
        found, expected = (each.model.values(history[0].data) for each in (latest, fresh))
        assert_allclose(found, expected, rtol=1e-3 if is_stepped else 1e-8)
    assert_allclose(term_values(fit(history[-1], latest)), term_values(fresh), rtol=1e-7)


@sizes
@models
@pytest.mark.parametrize("column", ["a", "y"])
def test_a_point_at_1e15_leaves_no_trace(rows, settings, column):
    start = document(frame_for(rows, settings), **settings)
    cells = {"a": 10, "b": 0, "g": 0, "y": 1} | {"b" if "family" in settings and column == "y" else column: 1e15}
    added = start.with_data(add_rows(start.data, 1, cells))
    removed = added.with_data(delete_rows(added.data, np.array([rows])))
    first = fit(start)
    for during in (refit(first, added) or fit(added, first), fit(added)):
        for after in (start, removed):
            for last in (refit(during, after) or fit(after, during), fit(after, during)):
                assert codes(last) == []
                assert_allclose(term_values(last), term_values(first), rtol=1e-7)


def test_removing_the_far_points_that_set_the_anchor():
    start = document({"x": [1e15, 1.1e15, 1.2e15, 1.3e15, 0.1, 0.2, 0.4], "y": [5, 5, 5, 5, 1, 2, 4]})
    removed = start.with_data(delete_rows(start.data, np.arange(4)))
    assert_allclose(term_values(refit(fit(start), removed) or fit(removed)), [0, 10], atol=1e-9)


@pytest.mark.parametrize("rows", [12, 13_000])
@pytest.mark.parametrize("x_unit", [1e-300, 1e-160, 1e-30, 1, 1e160, 1e300])
@pytest.mark.parametrize("y_unit", [1e-300, 1e-160, 1, 1e140, 1e300])
def test_extreme_magnitudes_give_the_right_answer_or_a_clear_error(rows, x_unit, y_unit):
    frame = problem(rows)[["a", "y"]]
    plain = fitted(frame)
    try:
        scaled = fitted(frame * [x_unit, y_unit])
        slope, statistic, r2 = (
            term_values(scaled)[1],
            term_values(scaled, "statistic")[1],
            model_table(scaled).train["r2"],
        )
    except SlopewiseError as error:
        assert error.problem.code == "too-large"
        assert max(abs(np.log10([x_unit, y_unit]))) > 100
        return
    assert_allclose(slope * x_unit / y_unit, term_values(plain)[1], rtol=1e-9)
    assert_allclose(statistic, term_values(plain, "statistic")[1], rtol=1e-9)
    assert r2 == pytest.approx(model_table(plain).train["r2"])


CELLS = st.sampled_from([0, 1, 1, 2, -1, 0.1, 1e-300, 1e15, 1e300, -1.7e308, 1.7e308, np.nan])


@given(st.lists(st.tuples(CELLS, CELLS, st.integers(0, 1)), max_size=7), st.sampled_from(MODELS))
def test_any_small_table_gives_a_fit_or_a_clear_error(cells, settings):
    a, b, y = np.reshape(cells, (-1, 3)).T
    try:
        found = full_fit(document({"a": a, "b": b, "y": y}, **settings))
        estimates, figures = term_values(found), model_table(found).train
    except SlopewiseError as error:
        assert error.problem.message.endswith(".")
        return
    assert np.isfinite(estimates).any()
    assert all(value is None or np.isfinite(value) for value in figures.values())
