"""NIST's Statistical Reference Datasets, against the values certified in each file's header."""

import re

import mpmath
import numpy as np
import pytest

from engine.stats.summary import model_table
from tests.engine.fitting import fitted, term_values

DEGREES = {"Norris": 1, "Pontius": 2, "NoInt1": 1, "NoInt2": 1, "Filip": 10, "Longley": 1}
DEGREES |= {f"Wampler{number}": 5 for number in range(1, 6)}


def correct_digits(found, certified):
    with np.errstate(divide="ignore"):
        return -np.log10(np.abs((found - certified) / certified).max())


@pytest.mark.parametrize("order", [1, -1], ids=["as published", "reversed"])
@pytest.mark.parametrize("name", DEGREES)
def test_certified_values(reference_data, name, order):
    lines = (reference_data / "nist" / f"{name}.dat").read_text().splitlines()
    header = "\n".join(lines[:60])
    estimates, errors = np.array(re.findall(r"^\s*B\d+\s+(\S+)\s+(\S+)\s*$", header, re.MULTILINE), float).T
    y, *xs = np.loadtxt(lines[60:])[::order].T
    columns = {f"x{number}": x for number, x in enumerate(xs)} | {"y": y}
    fit = fitted(columns, degree=DEGREES[name], intercept=not name.startswith("NoInt"))

    assert fit.problems == ()
    assert correct_digits(term_values(fit), estimates) >= 13
    if errors.all():
        assert correct_digits(term_values(fit, "std_error"), errors) >= 10
    else:
        assert (term_values(fit, "std_error") <= 1e-13 * np.abs(estimates)).all()
    assert correct_digits(model_table(fit).train["r2"], float(re.search(r"R-Squared\s+(\S+)", header)[1])) >= 10


@pytest.mark.parametrize(("offset", "degree"), [(-6, 10), (2000, 6), (1e9, 3)])
def test_ill_conditioned_polynomials_against_high_precision(offset, degree):
    random = np.random.default_rng(degree)
    x = offset + random.uniform(-3, 3, 40)
    y = np.sin(x) + random.normal(0, 0.01, 40)
    with mpmath.workdps(200):
        powers = mpmath.matrix([[mpmath.mpf(value) ** power for power in range(degree + 1)] for value in x])
        inverse = (powers.T * powers) ** -1
        exact = inverse * (powers.T * mpmath.matrix(y))
        variance = mpmath.norm(powers * exact - mpmath.matrix(y)) ** 2 / (39 - degree)
        errors = [float(mpmath.sqrt(variance * inverse[term, term])) for term in range(degree + 1)]
    fit = fitted({"x": x, "y": y}, degree=degree)
    assert correct_digits(term_values(fit), np.array([float(value) for value in exact])) >= 13
    assert correct_digits(term_values(fit, "std_error"), np.array(errors)) >= 10
