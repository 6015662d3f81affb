"""The reproduction script is run, and statsmodels or scikit-learn must find the same fit."""

import re
import subprocess
import sys

import numpy as np
import pytest

from engine.data.dataset import EXCLUDED
from tests.export.cases import CASES, export, results_of


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("case", CASES)
def test_finds_the_same_fit(case, capsys):
    results, script = results_of(case), {"__name__": "__main__"}
    exec(export(results, "script"), script)  # noqa: S102
    data = results.fit.document.data
    expected = results.fit.model.values(data)[data.flags.to_array() < EXCLUDED]
    np.testing.assert_allclose(script["predictions"], expected[np.isfinite(expected)], rtol=1e-7)
    estimates = {term.name: term.estimate for term in results.terms if term.estimate is not None}
    assert script["coefficients"].to_dict() == pytest.approx(estimates, rel=1e-6, abs=1e-12)
    counts = [side["n"] for side in (results.metrics.train, results.metrics.test) if side]
    assert list(map(int, re.findall(r": n = (\d+)", capsys.readouterr().out))) == counts


@pytest.mark.parametrize("case", ["line", "reference", "no intercept", "logistic", "robust logistic"])
def test_prints_the_same_inference(case, capsys):
    exec(export(results_of(case), "script"), {"__name__": "__main__"})  # noqa: S102
    term = next(term for term in results_of(case).terms if term.name == "x")
    printed = next(line for line in capsys.readouterr().out.splitlines() if line.startswith("x ")).split()[1:]
    expected = [term.estimate, term.std_error, term.statistic, term.p_value, term.ci_low, term.ci_high]
    assert list(map(float, printed)) == pytest.approx(expected, abs=6e-4)


def test_runs_on_its_own(tmp_path):
    (tmp_path / "refit.py").write_bytes(export(results_of("edited"), "script"))
    done = subprocess.run([sys.executable, "refit.py"], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert float(done.stdout.split("MSE = ")[-1]) == pytest.approx(results_of("edited").metrics.test["mse"])
