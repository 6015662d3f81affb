"""What the checks conclude: error rates on seeded data, known cases, remedies and awkward fits."""

import json
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.signal import lfilter
from scipy.special import expit
from statsmodels.nonparametric.smoothers_lowess import lowess

from engine.problems import SlopewiseError
from engine.samples import SAMPLES
from engine.stats.checks import checks_record, run_checks
from engine.stats.measure import full_fit
from tests.engine.fitting import fitted, problem

FAULTS = ("linearity", "independence", "variance", "normality", "collinearity", "influence")


def checked(fit):
    return {check.key: check for check in run_checks(fit)}


def alarms(fit):
    return {key for key, check in checked(fit).items() if check.is_alarm}


def sample(name):
    return full_fit(next(each for each in SAMPLES if each.name == name).build())


def linear_fit(rows, seed, fault=None):
    random = np.random.default_rng([rows, seed])
    a, (b, noise) = random.uniform(-2, 2, rows), random.normal(size=(2, rows))
    if fault == "linearity":
        noise += 0.6 * a**2
    elif fault == "independence":
        noise = lfilter([1], [1, -0.6], noise)
    elif fault == "variance":
        noise *= 2.3 + a
    elif fault == "normality":
        noise = random.exponential(size=rows)
    elif fault == "collinearity":
        b = a + 0.2 * b
    elif fault == "influence":
        a[0], noise[0] = 5, -12
    return fitted({"a": a, "b": b, "y": 3 * a + 0.5 * b + noise})


def logistic_fit(rows, seed, fault=None):
    random = np.random.default_rng([rows, seed])
    a, b = random.normal(size=(2, rows))
    y = random.random(rows) < expit(1.5 * a + 0.3 * b + (fault in ("linearity", "calibration")) * (a**2 - 1))
    if fault == "influence":
        a[0], y[0] = 10, False
    return fitted({"a": a, "b": b, "y": y}, family="logistic")


FALSE_ALARM_CASES = [(linear_fit, 12), (linear_fit, 30), (linear_fit, 300), (logistic_fit, 60), (logistic_fit, 500)]
FAULT_CASES = [(linear_fit, 100, fault) for fault in FAULTS]
FAULT_CASES += [(logistic_fit, 500, fault) for fault in ("linearity", "calibration", "influence")]


@pytest.mark.parametrize(("make", "rows"), FALSE_ALARM_CASES)
def test_false_alarms_are_rare(make, rows):
    raised = Counter(key for seed in range(120) for key in alarms(make(rows, seed)))
    assert max(raised.values(), default=0) <= 0.05 * 120, raised


@pytest.mark.parametrize(("make", "rows", "fault"), FAULT_CASES)
def test_plain_faults_are_caught(make, rows, fault):
    assert sum(fault in alarms(make(rows, seed, fault)) for seed in range(30)) >= 0.9 * 30


def test_anscombes_quartet_gets_four_different_verdicts():
    assert alarms(sample("anscombe_I")) == set()
    assert alarms(sample("anscombe_II")) == {"linearity"}
    assert alarms(sample("anscombe_III")) == {"normality", "influence"}
    assert alarms(sample("anscombe_IV")) == {"influence"}
    third, fourth = checked(sample("anscombe_III")), checked(sample("anscombe_IV"))
    assert third["normality"].rows.tolist() == third["influence"].rows.tolist() == [2]
    assert (fourth["influence"].rows.tolist(), fourth["linearity"].status) == ([7], "unknown")


def test_slight_faults_pass_among_many_rows_and_plots_stay_small():
    random = np.random.default_rng(0)
    x = random.uniform(-2, 2, 300_000)
    noise = lfilter([1], [1, -0.03], random.standard_t(30, len(x))) * (1 + 0.02 * x)
    noise[1234] = 7
    fit = fitted({"x": x, "y": x + 0.03 * x**2 + noise})
    checks = run_checks(fit, keep=np.array([77, 299_999]))
    assert [check.status for check in checks] == ["fine"] * 6
    assert all("to matter" in check.verdict for check in checks[:4])
    for plot in (check.plot for check in checks if not check.plot.heat):
        assert plot.is_sample
        assert len(plot.ids) < 2500
        assert {77, 1234, 299_999, int(noise.argmin())} <= set(plot.ids.tolist())
    assert {int(x.argmin()), int(x.argmax())} <= set(checks[0].plot.ids.tolist())


def test_the_plots_of_a_sound_fit_look_sound():
    checks = checked(linear_fit(2000, 0))
    quantiles, band = checks["normality"].plot, checks["normality"].plot.band
    lower, upper = (np.interp(quantiles.x, band.x, edge) for edge in (band.lower, band.upper))
    assert np.mean((lower <= quantiles.y) & (quantiles.y <= upper)) > 0.9
    assert np.abs(checks["linearity"].plot.lines[1].y).max() < 0.3


def test_the_smoother_is_close_to_lowess():
    x = np.linspace(-1, 1, 2000)
    trend = checked(fitted({"x": x, "y": x + x**2}))["linearity"].plot.lines[1]
    expected = lowess(x**2 - 1 / 3, x + 1 / 3, frac=0.33, it=0, xvals=trend.x)
    assert np.abs(trend.y - expected).max() < 0.005


@pytest.mark.parametrize("fault", ["linearity", "variance", "collinearity"])
def test_the_first_remedy_cures_the_fault(fault):
    fit = linear_fit(200, 0, fault)
    assert fault not in alarms(full_fit(fit.document.with_spec(checked(fit)[fault].remedies[0].spec)))


def test_a_log_is_offered_only_for_positive_values():
    random = np.random.default_rng(0)
    x = random.uniform(-1, 3, 200)
    y = np.exp(x + random.normal(0, 0.3, 200))
    fit = fitted({"x": x, "y": y})
    remedies = checked(fit)["linearity"].remedies
    assert [remedy.label for remedy in remedies] == ["Raise the degree to 2", "Take the log of y"]
    assert alarms(fit) - alarms(full_fit(fit.document.with_spec(remedies[1].spec))) >= {"linearity", "variance"}
    shifted = checked(fitted({"x": x + 2, "y": y - 1}))["linearity"]
    assert [remedy.label for remedy in shifted.remedies] == ["Raise the degree to 2", "Take the log of x"]


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda: sample("jackets"), "Too few rows"),
        (lambda: fitted({"x": np.arange(50), "y": 0.1 * np.arange(50) + 7}), "every point"),
        (lambda: fitted({"x": np.arange(90_000), "y": 0.1 * np.arange(90_000) + 7}), "every point"),
        (lambda: fitted({"x": np.arange(50), "y": np.arange(50) > 20}, family="logistic"), "no finite"),
    ],
)
def test_it_says_when_it_cannot_tell(make, reason):
    checks = [check for check in run_checks(make()) if check.key != "collinearity"]
    assert all(check.status == "unknown" and reason in check.verdict for check in checks)


def test_rows_sorted_by_the_target_are_not_called_dependent():
    check = checked(fitted(problem(200).sort_values("y")))["independence"]
    assert (check.status, "sorted by" in check.verdict) == ("unknown", True)


def test_powers_and_levels_of_one_predictor_are_not_called_collinear():
    assert checked(fitted(problem(300), degree=6))["collinearity"].status == "fine"
    assert checked(fitted(problem(300)[["g", "y"]]))["linearity"].status == "fine"


def test_a_redundant_predictor_fails_and_can_be_dropped():
    frame = problem(50)
    frame.insert(2, "twice a", 2 * frame.a)
    check = checked(fitted(frame))["collinearity"]
    assert (check.status, check.figures["vif"]["twice a"]) == ("failed", None)
    assert check.remedies[0].spec.predictor_names == ["a", "b", "g"]


CELLS = st.sampled_from([0, 0, 1, 1, 2, 3, 5, -1, 0.1, 1e-9, 1e15, np.nan])
MODELS = st.fixed_dictionaries(
    {
        "family": st.sampled_from(["linear", "logistic"]),
        "degree": st.sampled_from([1, 1, 2, 4]),
        "intercept": st.booleans(),
        "penalty": st.sampled_from(["none", "none", "ridge", "lasso"]),
        "alpha": st.sampled_from([1e-3, 1e3]),
    }
)


@settings(max_examples=200)
@given(st.integers(1, 30).flatmap(lambda n: st.lists(st.tuples(CELLS, CELLS, CELLS), min_size=n, max_size=n)), MODELS)
def test_every_fit_gets_verdicts_finite_plots_and_strict_json(cells, model):
    a, b, y = np.transpose(cells)
    try:
        fit = fitted({"a": a, "b": b, "y": y > 0.5 if model["family"] == "logistic" else y}, **model)
    except SlopewiseError:
        return
    checks = run_checks(fit)
    json.dumps(checks_record(checks), allow_nan=False)
    for check in checks:
        left, right, bottom, top = check.plot.extent
        assert np.isfinite([left, right, bottom, top, *check.plot.y]).all() and left < right and bottom < top
        assert check.verdict.endswith(".")
        assert not any(word in check.verdict + check.statistic for word in ("nan", "None", "–"))
