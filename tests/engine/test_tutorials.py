"""The answers that the usual tutorials print, to their last digit."""

import pytest

from engine.data.spec import Predictor
from engine.data.split import split
from engine.files.opening import open_file
from engine.samples import SAMPLES
from engine.stats.measure import full_fit
from engine.stats.summary import model_table
from engine.stats.terms import term_table
from tests.engine.fitting import dataset, term_values


def printed(value, decimals=6):
    return pytest.approx(value, abs=0.51 * 10**-decimals)


def tutorial(folder, name, test_size, seed, *predictors):
    document = open_file(folder / "tutorial" / name).document
    for predictor in predictors:
        document = document.with_spec(document.spec.with_predictor(predictor))
    fit = full_fit(split(document, test_size, seed))
    return {term.name: term.estimate for term in term_table(fit)}, model_table(fit).test


def test_jackets():
    fit = full_fit(SAMPLES[0].build())
    assert term_values(fit) == printed([2229.160883, -57.022082])
    assert fit.model.predict(dataset({"temperature": [15]})).value == printed([1373.829653])


def test_salary(reference_data):
    terms, test = tutorial(reference_data, "Salary_Data.csv", 0.1, 7)
    assert list(terms.values()) == printed([24525.043002, 9589.490013])
    assert (test["r2"], test["mse"]) == (printed(0.874335), printed(48721996.59, 2))


def test_startups_with_ordinal_states(reference_data):
    terms, test = tutorial(reference_data, "50_Startups.csv", 0.2, 1, Predictor("State", ordinal=True))
    found = [terms["intercept"], terms["State"], test["r2"]]
    assert found == printed([49637.343622, 173.159640, 0.964983])
    assert 8913.354557 <= test["rmse"] < 8913.354558  # 8913.35455799 in 60-digit arithmetic


def test_startups_with_dummies(reference_data):
    terms, test = tutorial(reference_data, "50_Startups.csv", 0.2, 1)
    found = [terms["intercept"], terms["State[Florida]"], terms["State[New York]"], test["r2"]]
    assert found == printed([49549.707304, 582.738646, 272.794662, 0.964962])


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample.name)
def test_samples_fit_cleanly_and_say_where_they_come_from(sample):
    fit = full_fit(sample.build())
    assert fit.problems == ()
    if sample.name.startswith("anscombe"):
        assert "Anscombe" in sample.title
        assert term_values(fit) == printed([3.0, 0.5], 2)
    else:
        assert "synthetic" in sample.title


def test_lasso_singles_out_the_three_predictors_that_matter():
    fit = full_fit(next(sample for sample in SAMPLES if sample.name == "few_matter").build())
    assert [term.name for term in term_table(fit)[1:] if abs(term.estimate) > 0.5] == ["x1", "x5", "x12"]
