"""Each code format is run, and must give the app's predictions."""

import sqlite3
from datetime import date

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.data.column import Column
from engine.export.equation import exact_equation
from tests.export.cases import CASES, assert_predicts, export, plain_rows, results_for, results_of, trial


def python_function(results):
    module = {}
    exec(export(results, "python"), module)  # noqa: S102
    return module["predict"]


def by_python(results, rows):
    predict, found = python_function(results), []
    for row in rows:
        try:
            found.append(predict(row))
        except ValueError:
            found.append(None)
    return found


def by_sql(results, rows):
    types = {feature.name: "TEXT" if feature.levels else "" for feature in results.fit.design.features}
    database = sqlite3.connect(":memory:")
    columns = ('"' + name.replace('"', '""') + f'" {types[name]}' for name in rows[0])
    database.execute(f"CREATE TABLE data ({', '.join(columns)})")
    database.executemany(f"INSERT INTO data VALUES ({', '.join('?' * len(types))})", [(*row.values(),) for row in rows])
    cursor = database.execute(export(results, "sql").decode())
    assert [column[0] for column in cursor.description] == ["prediction"]
    return [value for (value,) in cursor]


@pytest.mark.parametrize("run", [by_python, by_sql])
@pytest.mark.parametrize("case", CASES)
def test_reproduces_the_predictions(case, run):
    data, expected = trial(case)
    assert np.isfinite(expected).sum() > 30
    assert_predicts(run(results_of(case), plain_rows(data, CASES[case].spec.predictor_names)), expected)


@given(st.integers(1, 8), st.integers(-20, 20), st.sampled_from([0, 3, 40, 2000, -1e6, 1.7e9]), st.integers(0, 99))
def test_any_offset_scale_and_degree(degree, exponent, offset, seed):
    random = np.random.RandomState(seed)
    x = (offset + random.uniform(-5, 5, 40)) * 10.0**exponent
    results = results_for([Column.of("x", x), Column.of("y", random.normal(10, 1, 40))], degree=degree)
    data = results.fit.document.data
    for run in (by_python, by_sql):
        assert_predicts(run(results, plain_rows(data, ["x"])), results.fit.model.values(data))


def test_a_wide_model_stays_within_the_parsers_limits():
    random = np.random.RandomState(0)
    columns = [Column.of(f"x{at}", random.normal(5, 1, 12)) for at in range(1101)]
    results = results_for(columns, penalty="ridge", alpha=1.0)
    data = results.fit.document.data
    for run in (by_python, by_sql):
        assert_predicts(run(results, plain_rows(data, data.names[:-1])), results.fit.model.values(data))


def test_the_plain_case_reads_plainly():
    results = results_for([Column.of("x", [1, 2, 3, 4]), Column.of("y", [1, -1, -3, -5])])
    assert "    return 3 - 2 * x\n" in export(results, "python").decode()
    assert export(results, "sql") == b'SELECT 3.0 - 2.0 * data."x" AS prediction FROM data\n'
    assert export(results, "excel-formula") == b"=IF(COUNT(A2)=1,3-2*A2,NA())\n"
    assert exact_equation(results.fit) == "y = 3 − 2 x"


def test_years_are_centred_on_a_round_number():
    results = results_for([Column.of("x", range(2000, 2007)), Column.of("y", np.arange(-3, 4) ** 3)], degree=3)
    assert exact_equation(results.fit).endswith(" 1 (x − 2003)^3")


def test_python_says_why_there_is_no_prediction():
    predict = python_function(results_of("quadratic"))
    with pytest.raises(ValueError, match="'C' of 'group' was not seen"):
        predict({"x": 1, "group": "C"})
    for blank in (None, "", float("nan")):
        with pytest.raises(ValueError, match="'x' is blank"):
            predict({"x": blank, "group": "b"})


def test_python_takes_each_usual_type():
    by_size, by_day = python_function(results_of("number levels")), python_function(results_of("blanks"))
    assert len({by_size({"size": two, "shoe size": 0}) for two in (2, 2.0, "2", "2.0")}) == 1
    days = (date(2021, 3, 4), "2021-03-04", "2021-03-04T01:00:00+01:00")
    assert len({by_day({"gappy": "1.5", "gappy group": "p", "gappy day": day}) for day in days}) == 1


def test_python_probabilities_do_not_overflow():
    predict = python_function(results_of("logistic"))
    assert [predict({"x": x, "group": "b"}) for x in (-1e9, 1e9)] == [0, 1]


def test_sql_fails_on_a_missing_column():
    database = sqlite3.connect(":memory:")
    database.execute("CREATE TABLE data (other)")
    with pytest.raises(sqlite3.OperationalError, match="no such column"):
        database.execute(export(results_of("line"), "sql").decode())


@pytest.mark.parametrize("run", [by_python, by_sql])
def test_levels_match_as_other_tools_spell_them(run):
    member = Column.of_labels("member", ["TRUE", "FALSE"] * 2)
    results = results_for([member, Column.of("y", [4, 1, 6, 3])])
    cells = [True, False, "true", " False", 1, 0, "maybe", 10]
    assert_predicts(run(results, [{"member": cell} for cell in cells]), [5, 2, 5, 2, 5, 2, np.nan, np.nan])
    results = results_for([Column.of_labels("g", "ABAB"), Column.of("y", [4, 1, 6, 3])])
    assert_predicts(run(results, [{"g": " A"}, {"g": "B "}]), [5, 2])
