import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from engine.fit import fit
from engine.practice import SHAPES, Recipe, generate
from engine.problems import SlopewiseError
from engine.samples import SAMPLES
from engine.stats.terms import estimates
from engine.stats.working import as_text, row_working, working


def fitted(document, **spec):
    return fit(document.with_spec(replace(document.spec, **spec)))


def columns(document):
    return [document.data[name].values.to_array() for name in "xy"]


@given(st.integers(0, 1000), st.integers(3, 9000))
def test_the_working_matches_scipy(seed, rows):
    document = generate(Recipe(rows=rows, seed=seed)).document
    x, y = columns(document)
    reference, values = stats.linregress(x, y), {line.name: line.value for line in working(fit(document)).lines}
    expected = {
        "mean x": x.mean(),
        "mean y": y.mean(),
        "Sxy": (x - x.mean()) @ (y - y.mean()),
        "sx": x.std(ddof=1),
        "sy": y.std(ddof=1),
        "r": reference.rvalue,
        "slope": reference.slope,
        "intercept": reference.intercept,
        "R²": reference.rvalue**2,
        "MSE": np.mean((y - reference.intercept - reference.slope * x) ** 2),
    }
    assert {name: values[name] for name in expected} == pytest.approx(expected)


@pytest.mark.parametrize(
    "spec",
    [
        {},
        {"intercept": False},
        {"degree": 2},
        {"penalty": "elastic-net", "alpha": 90.0},
        {"penalty": "lasso", "alpha": 1e4},
    ],
)
def test_each_line_follows_from_its_numbers_and_each_total_from_its_rows(spec):
    sums = {
        "{} / {}": lambda a, b: a / b,
        "{} − {} × {}": lambda a, b, c: a - b * c,
        "√({} / {})": lambda a, b: (a / b) ** 0.5,
        "{} / √({} × {})": lambda a, b, c: a / (b * c) ** 0.5,
        "{} × {} / {}": lambda a, b, c: a * b / c,
        "({} − {}) / ({} + {})": lambda a, b, c, d: (a - b) / (c + d),
        "√{}": lambda a: a**0.5,
        "1 − {} / {}": lambda a, b: 1 - a / b,
    }
    found = fitted(SAMPLES[0].build(), **spec)
    for line in working(found).lines:
        assert not line.numbers or sums[line.numbers](*line.operands) == pytest.approx(line.value, abs=1e-9), line
    table = row_working(found, 30)
    for cells, total in zip(table.cells, table.totals, strict=True):
        assert total is None or cells.sum() == pytest.approx(total, abs=1e-9)


@pytest.mark.parametrize("spec", [{}, {"intercept": False}, {"degree": 2}, {"penalty": "lasso", "alpha": 0.5}])
@pytest.mark.parametrize("shape", ["line", "classes"])
def test_a_table_of_the_first_rows_has_the_totals_of_all_rows(shape, spec):
    found = fitted(generate(Recipe(shape, rows=200, noise=3)).document, **spec)
    first, whole = row_working(found, 5), row_working(found, 200)
    assert len(first.ids) == 5
    for cells, total in zip(whole.cells, first.totals, strict=True):
        assert total is None or abs(math.fsum(cells) - total) <= 1e-13 * np.abs(cells).sum()


def test_whole_numbers_add_up_to_whole_numbers():
    sums = as_text(fitted(SAMPLES[0].build(), intercept=False)).splitlines()[-1].split("\t")
    assert sums[:5] == ["sum", "89.0", "8300.0", "2641.0", "47800.0"]


def test_logistic_working_adds_up_and_a_constant_target_is_undefined():
    table = row_working(fit(generate(Recipe("classes", noise=3)).document), 30)
    assert table.cells[-1].sum() == pytest.approx(table.totals[-1])
    text = as_text(fit(generate(Recipe("flat", noise=0)).document))
    assert "undefined" in text and "nan" not in text


@pytest.mark.parametrize("name", SHAPES)
def test_the_right_model_recovers_each_true_curve(name):
    practice = generate(Recipe(name, rows=50_000))
    design = practice.truth.design
    found = fitted(practice.document, degree=design.features[0].degree, log_target=design.target.log)
    assert estimates(found) == pytest.approx(practice.truth.coefficients, rel=0.05, abs=0.01)


def test_a_recipe_repeats_and_outliers_move_only_that_many_points():
    plain, again, stray = (columns(generate(Recipe(outliers=count)).document) for count in (0, 0, 3))
    assert np.array_equal(plain, again)
    assert np.array_equal(plain[0], stray[0]) and (plain[1] != stray[1]).sum() == 3


@pytest.mark.parametrize("change", [{"rows": 1}, {"noise": -1}, {"outliers": 31}, {"seed": -1}, {"shape": "blob"}])
def test_a_bad_recipe_is_refused(change):
    with pytest.raises(SlopewiseError):
        generate(Recipe(**change))
