import csv
import io
import json
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from engine.cli import cli


@dataclass
class Shell:
    """Runs commands in a folder that holds `data.csv`, a synthetic table."""

    table: pd.DataFrame

    def run(self, *arguments):
        result = CliRunner().invoke(
            cli, [str(each) for each in arguments], prog_name="slopewise", catch_exceptions=False
        )
        assert result.exit_code == 0, result.stderr
        return result

    def fit(self, *options, file="data.csv"):
        return json.loads(self.run("fit", file, "--format", "json", *options).stdout, parse_constant=pytest.fail)

    def predict(self, *arguments):
        result = self.run("predict", *arguments)
        return list(csv.DictReader(io.StringIO(result.stdout))), result.stderr

    def refusal(self, *arguments):
        result = CliRunner().invoke(cli, list(arguments), prog_name="slopewise", catch_exceptions=False)
        assert (result.exit_code, result.stdout) == (2, "")
        (message,) = result.stderr.splitlines()
        return message


@pytest.fixture
def shell(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    random = np.random.RandomState(1)
    table = pd.DataFrame({"id": [f"{at:03}" for at in range(80)], "x": random.uniform(1, 9, 80)})
    table["g"], table["dose"] = random.choice(["A", "B", "NA"], 80), random.choice([1.0, 2.5, 10.0], 80)
    table["ok"] = np.where(table.x + random.normal(0, 3, 80) > 5, "yes", "no")
    table["y"] = 9 + 2 * table.x + 3 * (table.g == "B") + random.normal(size=80)
    table.to_csv("data.csv", index=False)
    return Shell(table)
