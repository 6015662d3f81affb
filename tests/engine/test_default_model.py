import numpy as np
import pytest

from engine.data.column import Column
from engine.data.dataset import Dataset
from engine.data.defaults import default_spec
from engine.data.spec import ModelSpec

COUNT = np.arange(1.0, 41)
NOISE = np.random.default_rng(0).normal(size=40)


@pytest.mark.parametrize(
    ("column", "used"),
    [
        *((Column.of(name, COUNT), True) for name in ("x", "x1", "day", "Humid_time", "s", "experience", "Load (kg)")),
        *((Column.of(name, COUNT), False) for name in ("", "Unnamed: 0", "No.", "index", "Person", "S.No.", "n", "i")),
        *((Column.of(name, COUNT * 7), False) for name in ("id", "PassengerId", "user_id")),
        (Column.of("acid", COUNT * 7), True),
        (Column.of("year", COUNT + 1999), True),
        (Column.of("when", COUNT * 86400, "date"), True),
        (Column.of_labels("g", ["A", "B"] * 20), True),
        (Column.of_labels("remark", [f"note {n}" for n in COUNT]), False),
        (Column.of("empty", COUNT * np.nan), False),
        (Column.of("sparse", np.where(COUNT < 8, NOISE, np.nan)), False),
        (Column.of("gappy", np.where(COUNT < 35, NOISE, np.nan)), True),
    ],
    ids=lambda value: getattr(value, "name", None),
)
def test_which_columns_are_predictors(column, used):
    spec = default_spec(Dataset.of([column, Column.of("w", NOISE), Column.of("y", NOISE)]))
    assert spec == ModelSpec.of("y", *([column.name] if used else []), "w")


def test_small_tables_keep_their_predictors():
    data = Dataset.of([Column.of("x", [1, 2, 3, 4]), Column.of("y", [1, 3, 5, 7]), Column.of_labels("g", "AABB")])
    assert default_spec(data) == ModelSpec.of("y", "x", "g")
    assert default_spec(data, "g") == ModelSpec.of("g", "x", "y")


def test_the_target_is_no_id_and_not_blank():
    data = Dataset.of_numbers({"x": NOISE, "y": NOISE, "id": COUNT, "empty": COUNT * np.nan})
    assert default_spec(data) == ModelSpec.of("y", "x")
    assert default_spec(Dataset.of([Column.of_labels("g", "AAB")])).target is None
    assert default_spec(Dataset.of_numbers({"x": [], "y": []})) == ModelSpec.of("y", "x")


def test_too_many_levels_are_left_out():
    rows = np.arange(100_000)
    data = Dataset.of([Column.of("g", rows // 50, "category", map(str, range(2000))), Column.of("y", rows % 7)])
    assert default_spec(data) == ModelSpec.of("y")
