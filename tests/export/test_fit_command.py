import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import statsmodels.formula.api as smf
from sklearn.linear_model import Lasso, LinearRegression
from sklearn.model_selection import KFold, cross_val_score, train_test_split
from statsmodels.stats.stattools import durbin_watson

from engine.export.formats import FORMATS
from engine.files.project import save_project
from engine.solvers.catalogue import SOLVERS
from tests.export.cases import CASES, results_of

MAIN = Path(__file__).parents[2] / "main.py"


def column(model, key):
    return [term[key] for term in model["terms"]]


@pytest.mark.parametrize(
    ("options", "formula", "settings"),
    [
        ("", "y ~ x + I(1*(g=='B')) + I(1*(g=='NA')) + dose + I(1*(ok=='yes'))", {}),
        ("--x x --degree 2 --robust HC3", "y ~ x + I(x**2)", {"cov_type": "HC3", "use_t": True}),
        ("--x x --log x --log-y", "np.log(y) ~ np.log(x)", {}),
        ("--y x --x y --no-intercept", "x ~ y - 1", {}),
        ("--x g --reference g=B", "y ~ C(g, Treatment('B'))", {}),
        ("--x dose --reference dose=2.5", "y ~ C(dose, Treatment(2.5))", {}),
        ("--x dose --ordinal dose", "y ~ I(1*(dose>1) + 1*(dose>3))", {}),
    ],
)
def test_agrees_with_statsmodels(shell, options, formula, settings):
    model = shell.fit(*options.split(), "--confidence", 0.9)
    reference = smf.ols(formula, shell.table).fit(**settings)
    expected = (reference.params, reference.bse, reference.pvalues, reference.conf_int(0.1)[0])
    for key, values in zip(("estimate", "std_error", "p_value", "ci_low"), expected, strict=True):
        np.testing.assert_allclose(column(model, key), values, rtol=1e-8)
    assert model["metrics"]["train"]["r2"] == pytest.approx(reference.rsquared)
    assert (model["format_version"], model["metrics"]["test"]) == (1, None)


def test_logistic(shell):
    model = shell.fit("--y", "ok", "--x", "x", "--model", "logistic", "--threshold", 0.7)
    reference = smf.logit("I(1*(ok=='yes')) ~ x", shell.table).fit(disp=0)
    np.testing.assert_allclose(column(model, "estimate"), reference.params)
    assert model["metrics"]["train"]["accuracy"] == ((reference.predict() >= 0.7) == (shell.table.ok == "yes")).mean()
    assert model["positive_class"] == "yes"


def test_split_folds_and_checks(shell):
    model = shell.fit("--x", "x", "--test-size", 0.25, "--seed", 7)
    train, test = train_test_split(shell.table, test_size=0.25, random_state=7)
    score = LinearRegression().fit(train[["x"]], train.y).score(test[["x"]], test.y)
    assert model["metrics"]["test"]["r2"] == pytest.approx(score)
    model = shell.fit("--x", "x", "--cross-validate", "--folds", 4, "--seed", 2, "--checks")
    folds, table = KFold(4, shuffle=True, random_state=2), shell.table
    scores = cross_val_score(LinearRegression(), table[["x"]], table.y, cv=folds, scoring="neg_mean_squared_error")
    np.testing.assert_allclose(model["cross_validation"]["folds"], -scores)
    statistic = durbin_watson(smf.ols("y ~ x", table).fit().resid)
    assert model["checks"]["durbin_watson"]["statistic"] == pytest.approx(statistic)
    text = shell.run("fit", "data.csv", "--checks", "--cross-validate").stdout
    assert "Durbin-Watson" in text and "Cross-validated MSE over 5 folds" in text


def test_penalty(shell):
    x = shell.table[["x"]]
    reference = Lasso(0.5).fit((x - x.mean()) / x.std(ddof=0), shell.table.y)
    model = shell.fit("--x", "x", "--penalty", "lasso", "--alpha", 0.5)
    assert model["terms"][1]["estimate"] == pytest.approx(reference.coef_[0] / x.x.std(ddof=0))
    assert column(model, "p_value") == [None, None]
    assert shell.fit("--penalty", "ridge") == shell.fit("--penalty", "ridge", "--alpha", "cv")


@pytest.mark.parametrize("solver", SOLVERS)
def test_each_solver_is_offered_and_arrives(shell, solver):
    assert solver in shell.run("fit", "--help").stdout.partition("--solver")[2].partition("--learning-rate")[0]
    Path("far.csv").write_text("x,y\n1000,3\n2000,5\n3000,7\n4000,9\n")
    assert column(shell.fit("--solver", solver, file="far.csv"), "estimate") == pytest.approx([1, 0.002], rel=1e-3)


def test_dates_fills_and_warnings(shell):
    Path("days.csv").write_text("when,a,b,y\n2024-01-01,1,1,1\n2024-01-08,,,3\n2024-01-15,5,5,5\n2024-01-29,2,2,9\n")
    assert shell.fit("--x", "when", "--date-unit", "week", file="days.csv")["terms"][1]["estimate"] == pytest.approx(2)
    assert shell.fit("--x", "a", "--fill-blanks", file="days.csv")["metrics"]["train"]["n"] == 4
    result = shell.run("fit", "days.csv", "--x", "a", "--x", "b", "--format", "json")
    model = json.loads(result.stdout)
    assert model["terms"][2]["estimate"] is None
    assert [problem["code"] for problem in model["problems"]] == ["redundant-column", "rows-with-blanks"]
    assert result.stderr.splitlines() == [f"warning: {problem['message']}" for problem in model["problems"]]
    assert "--seed changes nothing" in shell.run("fit", "data.csv", "--seed", 1).stderr


def test_a_project_keeps_its_model_and_split_unless_overridden(shell):
    save_project(Path("work.slopewise"), CASES["edited"], {})
    own = shell.fit(file="work.slopewise")
    assert column(own, "estimate") == [term.estimate for term in results_of("edited").terms]
    changed = shell.fit("--degree", 2, file="work.slopewise")
    assert "x^2" in column(changed, "name")
    assert changed["metrics"]["test"]["n"] == own["metrics"]["test"]["n"]
    assert shell.fit("--test-size", 0, file="work.slopewise")["metrics"]["test"] is None
    assert "reading options" in shell.refusal("fit", "work.slopewise", "--sheet", "A")


@pytest.mark.parametrize("form", FORMATS.keys() - {"xlsx"})
def test_output_holds_what_would_be_printed(shell, form):
    assert shell.run("fit", "data.csv", "--format", form, "--output", "out").stdout == ""
    assert Path("out").read_bytes() == shell.run("fit", "data.csv", "--format", form).stdout_bytes


def test_the_outputs_ending_chooses_the_format(shell):
    for name, start in (("a.json", b"{"), ("a.XLSX", b"PK"), ("a.html", b"<!DOCTYPE"), ("a.log", b"Model:")):
        shell.run("fit", "data.csv", "-o", name)
        assert Path(name).read_bytes().startswith(start)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--alpha 1", "--penalty"),
        ("--penalty ridge --alpha much", "number or cv"),
        ("--penalty ridge --alpha nan", "from 0 up"),
        ("--penalty ridge --l1-ratio 0.3", "elastic-net"),
        ("--penalty lasso --robust HC1", "no penalty"),
        ("--learning-rate 0.1", "iterative solver"),
        ("--no-scale", "iterative solver"),
        ("--solver gd --learning-rate 0", "above 0"),
        ("--solver gd --no-scale --learning-rate 50", "diverged"),
        ("--solver newton --learning-rate 1", "no learning rate"),
        ("--solver magic", "adam"),
        ("--threshold 0.3", "logistic"),
        ("--folds 3", "--cross-validate"),
        ("--checks --format sql", "json"),
        ("--x nope", "“dose”"),
        ("--x y", "--y"),
        ("--y g", "logistic"),
        ("--x x --ordinal g", "--x"),
        ("--x g --degree 2", "numeric predictor"),
        ("--log g", "category"),
        ("--log y", "--log-y"),
        ("--reference g=Z", "“A”, “B”, “NA”"),
        ("--reference g", "COL=LEVEL"),
        ("--date-unit year", "needs a date"),
        ("--degree 0", "from 1 to"),
        ("--degree two", "fit --help"),
        ("--test-size 1", "below 1"),
        ("--seed -1", "range"),
        ("--format docx", "'json'"),
        ("--wrong", "fit --help"),
        ("-o data.csv", "replace the input"),
        ("-o missing/out.json", "Could not save"),
    ],
)
def test_bad_input_gets_one_message(shell, options, words):
    before = Path("data.csv").read_bytes()
    assert words in shell.refusal("fit", "data.csv", *options.split())
    assert os.listdir() == ["data.csv"] and Path("data.csv").read_bytes() == before  # noqa: PTH208


def test_help_version_and_missing_file(shell):
    assert "slopewise [FILE]" in shell.run("--help").stdout
    assert shell.run("--version").stdout.startswith("Slopewise ")
    assert "gone.csv" in shell.refusal("fit", "gone.csv")
    assert "FILE" in shell.refusal("fit")


def imported_by(*arguments):
    done = subprocess.run([sys.executable, "-X", "importtime", MAIN, *arguments], capture_output=True, text=True)
    assert done.returncode == 0
    return {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}


def test_only_what_is_needed_is_imported(shell):
    unneeded = {"PySide6", "jinja2", "xlsxwriter", "scipy.stats", "engine.stats.checks"}
    assert not imported_by("--version") & {*unneeded, "pandas", "scipy", "engine.fit"}
    assert not imported_by("fit", "data.csv", "--format", "json") & unneeded


def test_output_is_utf8_on_any_console_and_a_closed_pipe_is_quiet(shell):
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    done = subprocess.run(
        [sys.executable, MAIN, "fit", "data.csv", "--seed=1", "--x=é"], capture_output=True, env=environment
    )
    assert done.returncode == 2 and "“é”" in done.stderr.decode()
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([sys.executable, MAIN, "fit", "data.csv"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert done.stderr == b""


@pytest.mark.parametrize(
    ("table", "target"),
    [
        ({"x": "00001111", "ok": "nnnynyyy"}, "ok"),
        ({"ok": "00010111", "x": "15326234"}, "ok"),
        ({"x": "15326234", "ok": "00010111", "g": "abababba"}, "ok"),
    ],
)
def test_a_logistic_fit_finds_its_two_classes(shell, table, target):
    Path("two.csv").write_text("".join(",".join(row) + "\n" for row in [table, *zip(*table.values(), strict=True)]))
    assert shell.fit("--model", "logistic", file="two.csv")["target"] == target


def test_columns_left_out_of_the_default_model_are_named(shell):
    assert "“id” (row numbers or ids)" in shell.run("fit", "data.csv").stderr
    assert not shell.run("fit", "data.csv", "--x", "x").stderr
    Path("names.csv").write_text("g,y\nA,1\nB,2\nC,4\n")
    assert "“g” (too many different texts). Choose columns with --x" in shell.refusal("fit", "names.csv")


def test_figures_beside_the_table_are_not_its_target(shell):
    Path("side.csv").write_text("x,y,,slope,2.01\n1,3,,intercept,0.4\n2,4,,r2,0.98\n3,7,,,\n4,8,,,\n5,11,,,\n")
    model = shell.fit(file="side.csv")
    assert (model["target"], [term["name"] for term in model["terms"]]) == ("y", ["intercept", "x"])


@pytest.mark.parametrize(("options", "words"), [("-o a.pdf", "Only the window"), ("--sheet Q3", "no sheets")])
def test_an_option_that_cannot_be_met_is_refused(shell, options, words):
    assert words in shell.refusal("fit", "data.csv", *options.split())
