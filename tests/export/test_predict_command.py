import json
from contextlib import suppress
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from engine.export.predictions import predict_file
from engine.export.saved_model import load_model
from engine.files.project import save_project
from engine.files.table_writer import write_table
from engine.problems import SlopewiseError
from tests.export.cases import CASES, export, results_of, trial

# Fitted to the synthetic rows (x, g, y): (1, A, 3), (2, A, 6), (3, B, 10), (4, B, 13), (5, A, 11), (6, B, 18).
VERSION_1 = Path(__file__).parents[1] / "fixtures" / "model-version-1.json"
BOUNDS = ("prediction", "lower", "upper")


def numbers(rows):
    return np.array([[float(row[key] or "nan") for key in BOUNDS] for row in rows])


@pytest.mark.parametrize("case", CASES)
def test_a_saved_model_predicts_exactly_as_the_fit(case, tmp_path):
    (tmp_path / "model.json").write_bytes(export(results_of(case), "json"))
    data = trial(case)[0]
    write_table(tmp_path / "rows.csv", data)
    table, _ = predict_file(load_model(tmp_path / "model.json"), tmp_path / "rows.csv")
    expected = results_of(case).fit.model.predict(data)
    for name, values in zip(BOUNDS, (expected.value, expected.lower, expected.upper), strict=True):
        np.testing.assert_allclose(table[name].values.to_array(), values[data.live_rows()], rtol=1e-15)


def test_intervals_agree_with_statsmodels(shell):
    shell.run("fit", "data.csv", "--x", "x", "--x", "g", "--x", "dose", "--reference", "dose=10", "-o", "m.json")
    rows, warnings = shell.predict("m.json", "data.csv")
    frame = smf.ols("y ~ x + g + C(dose)", shell.table).fit().get_prediction().summary_frame()
    np.testing.assert_allclose(numbers(rows), frame[["mean", "obs_ci_lower", "obs_ci_upper"]])
    assert list(rows[0]) == [*shell.table.columns, *BOUNDS]
    assert warnings == ""


def test_version_1_still_loads(shell):
    Path("new.csv").write_text("x,g\n2.5,B\n")
    old = pd.DataFrame({"x": [1, 2, 3, 4, 5, 6], "g": list("AABBAB"), "y": [3, 6, 10, 13, 11, 18]})
    frame = smf.ols("y ~ x + g", old).fit().get_prediction(pd.read_csv("new.csv")).summary_frame()
    found = numbers(shell.predict(VERSION_1, "new.csv")[0])
    np.testing.assert_allclose(found, frame[["mean", "obs_ci_lower", "obs_ci_upper"]])


def test_input_comes_back_as_written_and_doubtful_rows_are_flagged(shell):
    lines = ["007,$1.50,A,x", "008,2,C,", "009,2,a,1.10", "010,,B,", "011,99,B,", "012,oops,A,", "013,3.0,B,"]
    Path("new.csv").write_text("\n".join(["code,x,g,prediction", *lines]))
    rows, warnings = shell.predict(VERSION_1, "new.csv")
    assert list(rows[0]) == ["code", "x", "g", "prediction (input)", *BOUNDS]
    assert [",".join(list(row.values())[:4]) for row in rows] == lines
    assert [bool(row["prediction"]) for row in rows] == [True, False, False, False, True, False, True]
    assert "2 rows (from row 2): no prediction, since “g” has a level unseen in training: “C”, “a”" in warnings
    assert "2 rows (from row 4): no prediction, since “x” is blank" in warnings
    assert "1 row (row 5): extrapolation" in warnings


def test_a_large_file_keeps_its_codes_and_stray_words(shell, monkeypatch):
    monkeypatch.setattr("engine.export.predictions.MOST_WRITTEN_CELLS", 0)
    Path("new.csv").write_text("code,x,g,z\n007,1.50,A,0.5\n12345678901234567891,2,B,oops\n009,3,B,1.5\n")
    rows = [list(row.values())[:4] for row in shell.predict(VERSION_1, "new.csv")[0]]
    assert rows[:2] == [["007", "1.5", "A", "0.5"], ["12345678901234567891", "2", "B", "oops"]]


def test_a_file_of_levels_alone(shell):
    Path("old.csv").write_text("g,y\nA,1\nA,3\nB,5\nB,7\n")
    Path("new.csv").write_text("g\nB\nC\nA\n")
    shell.run("fit", "old.csv", "-o", "m.json")
    assert [row["prediction"] for row in shell.predict("m.json", "new.csv")[0]] == ["6", "", "2"]


def test_a_workbook_gets_numbers(shell):
    Path("new.csv").write_text("x,g\n2.50,B\n")
    shell.run("predict", VERSION_1, "new.csv", "-o", "out.xlsx")
    (row,) = openpyxl.load_workbook("out.xlsx").active.iter_rows(min_row=2, values_only=True)
    assert row == (2.5, "B", *numbers(shell.predict(VERSION_1, "new.csv")[0])[0])


def test_a_project_as_input(shell):
    save_project(Path("work.slopewise"), CASES["edited"], {})
    shell.run("fit", "work.slopewise", "--x", "year", "--ordinal", "year", "--test-size", 0, "-o", "m.json")
    rows, warnings = shell.predict("m.json", "work.slopewise")
    assert len(rows) == 59 and all(row["prediction"] for row in rows[:-1])
    assert "1 row (row 61)" in warnings


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "not a saved model"),
        ("[1]", "not a saved model"),
        ("[" * 100_000, "not a saved model"),
        (VERSION_1.read_text()[:900], "not a saved model"),
        ('{"format_version": 2}', "newer Slopewise"),
        ('{"format_version": 1}', "damaged"),
        (VERSION_1.read_text().replace('"reference": "A"', '"reference": "Z"'), "reference"),
    ],
    ids=range(7),
)
def test_a_bad_model_is_refused(shell, text, words):
    Path("m.json").write_text(text)
    assert words in shell.refusal("predict", "m.json", "data.csv")


def test_other_bad_input(shell):
    Path("other.csv").write_text("x,h\n1,A\n")
    assert "needs “g”" in shell.refusal("predict", str(VERSION_1), "other.csv")
    assert "gone.json" in shell.refusal("predict", "gone.json", "data.csv")
    assert "replace the input" in shell.refusal("predict", str(VERSION_1), "data.csv", "-o", "data.csv")


def places(node):
    for key in node if isinstance(node, dict) else range(len(node)):
        yield node, key
        if isinstance(node[key], dict | list):
            yield from places(node[key])


def test_damage_to_any_field_is_refused_or_harmless(tmp_path):
    record, path, rows, refused = json.loads(VERSION_1.read_text()), tmp_path / "m.json", tmp_path / "rows.csv", 0
    rows.write_text("x,g\n1,A\n2,B\n")
    for node, key in list(places(record["model"])):
        kept = node[key]
        for node[key] in (None, -1, "a", [], float("nan")):
            path.write_text(json.dumps({"format_version": 1, "model": record["model"]}))
            refused += 1
            with suppress(SlopewiseError):
                assert predict_file(load_model(path), rows, as_written=False)[0].size == 2
                refused -= 1
        node[key] = kept
    assert refused > 200


def test_true_and_false_match_in_any_spelling(shell):
    Path("old.csv").write_text("member,y\nTrue,4\nFalse,1\nTrue,6\nFalse,3\n")
    Path("new.csv").write_text("member\nTRUE\nfalse\n1\n")
    shell.run("fit", "old.csv", "-o", "m.json")
    assert numbers(shell.predict("m.json", "new.csv")[0])[:, 0] == pytest.approx([5, 2, 5])


def test_decimal_commas_come_back_as_points_like_the_predictions(shell):
    Path("new.csv").write_text("code;x;g\n007;2,50;A\n008;1.200;B\n009;soon;B\n010;3,0;A\n")
    rows, _ = shell.predict(VERSION_1, "new.csv")
    assert [(row["code"], row["x"]) for row in rows] == [("007", "2.5"), ("008", "1200"), ("009", "soon"), ("010", "3")]
