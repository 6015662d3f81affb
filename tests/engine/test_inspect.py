import json

import pytest
from click.testing import CliRunner

from engine.cli.inspect import inspect


@pytest.fixture
def run(tmp_path):
    (tmp_path / "table.csv").write_text("when;g;y\n03/04/2024;01;1.200\n05/06/2024;02;\n")
    return lambda *options: CliRunner().invoke(inspect, [str(tmp_path / "table.csv"), *options])


def test_json_lists_columns_and_problems(run):
    result = run("--format", "json")
    report = json.loads(result.stdout)
    assert report["rows"] == 2
    assert [(c["name"], c["kind"], c["missing"], c["mean"]) for c in report["columns"]] == [
        ("when", "date", 0, None),
        ("g", "number", 0, 1.5),
        ("y", "number", 1, 1.2),
    ]
    assert [problem["code"] for problem in report["problems"]] == ["ambiguous-date", "ambiguous-number"]
    assert result.stderr.count("warning: ") == 2


def test_options_reach_the_reader(run):
    result = run("--separator", "semicolon", "--decimal", "comma", "--date-order", "mdy", "--kind", "g=category")
    assert result.stderr == ""
    for expected in ("2024-03-04 to 2024-05-06", "2 levels: “01”, “02”", "mean 1200"):
        assert expected in result.stdout
    assert run("--kind", "g").exit_code == 2
