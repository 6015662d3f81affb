import json
import os
import signal
import time
import zipfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import limits
from engine.data.column import Column
from engine.data.dataset import Dataset
from engine.data.document import Document
from engine.data.edits import delete_rows, exclude_rows
from engine.data.spec import ModelSpec, Predictor
from engine.data.split import split
from engine.files.opening import open_file
from engine.files.project import load_project, save_project
from engine.files.records import from_record, to_record
from engine.problems import SlopewiseError
from engine.progress import Cancelled, Watch, watched_by

SETTINGS = {"view": {"x": "dose", "range": [0.1, 2.5]}, "solver": None}
VERSION_1 = Path(__file__).parents[1] / "fixtures" / "version-1.slopewise"


def synthetic_document():
    data = Dataset.of(
        [
            Column.of("dose", [0.1, -0.0, np.nan, 5e-324, 4]),
            Column.of_labels("größe", ["S", None, "=1+1", "S", "L"]),
            Column.of("day", [0, 86400, 1.7e9 + 0.5, np.nan, -1e9], "date"),
            Column.of("y", [1, 2, 3, 4, 5]),
        ]
    )
    data = delete_rows(exclude_rows(data, np.array([1])), np.array([2]))
    predictors = (Predictor("dose", log=True), Predictor("größe", reference="S"), Predictor("day", unit="week"))
    return split(Document(data, ModelSpec("y", predictors, degree=2, penalty="lasso", alpha=0.1)), 0.25, 7)


def bits(document):
    columns = [(c.name, c.kind, c.levels, c.values.to_array().tobytes()) for c in document.data.columns]
    return columns, document.data.flags.to_array().tobytes(), document.spec


@pytest.fixture
def saved(tmp_path):
    save_project(tmp_path / "work.slopewise", synthetic_document(), SETTINGS)
    return tmp_path / "work.slopewise"


def entries(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def repack(path, parts):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)


def test_everything_comes_back_bit_for_bit(saved):
    for path in (saved, VERSION_1):
        opened = open_file(path)
        assert (bits(opened.document), opened.settings) == (bits(synthetic_document()), SETTINGS)


@pytest.mark.parametrize("rows", [0, 600_000])
def test_empty_and_long_tables(saved, rows):
    document = Document(Dataset.of_numbers({"x": np.arange(rows)}), ModelSpec())
    save_project(saved, document, {})
    assert bits(load_project(saved).document) == bits(document)


@given(st.floats(0, 1e308), st.text())
def test_records_round_trip_through_json(alpha, name):
    spec = replace(ModelSpec.of("y", name), alpha=alpha)
    assert from_record(ModelSpec, json.loads(json.dumps(to_record(spec)))) == spec


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format_version": 2, "rows": "unknown"}, "newer Slopewise"),
        ({"rows": 6}, "wrong size"),
        ({"rows": -1}, "damaged"),
        ({"rows": 10**12}, "limits"),
        ({"model": {"target": "gone"}}, "not there"),
        ({"model": {"degree": 99}}, "degree"),
        ({"model": {"family": "cubic"}}, "family"),
        ({"settings": []}, "settings"),
        ({"columns/0.f64": np.full(5, np.inf).tobytes()}, "infinity"),
        ({"columns/1.f64": np.full(5, 3.0).tobytes()}, "levels"),
        ({"columns/1.f64": np.full(5, 0.5).tobytes()}, "levels"),
        ({"flags.u8": bytes([8] * 5)}, "flag"),
        ({"project.json": b"[" * 100_000}, "damaged"),
    ],
)
def test_bad_projects_are_refused(saved, change, message):
    parts = entries(saved)
    if change.keys() <= parts.keys():
        repack(saved, parts | change)
    else:
        repack(saved, parts | {"project.json": json.dumps(json.loads(parts["project.json"]) | change)})
    with pytest.raises(SlopewiseError, match=message):
        load_project(saved)


def test_unpacked_size_is_limited(saved, monkeypatch):
    monkeypatch.setattr(limits, "MAX_PROJECT_BYTES", 100)
    with pytest.raises(SlopewiseError, match="Unpacked"):
        load_project(saved)


def test_damaged_bytes_give_the_same_project_or_a_clear_error(saved):
    whole, random = saved.read_bytes(), np.random.default_rng(0)
    for trial in range(600):
        damaged = bytearray(whole)
        damaged[random.integers(len(whole))] = random.integers(256)
        saved.write_bytes(damaged if trial % 10 else damaged[: random.integers(len(whole))])
        with suppress(SlopewiseError):
            assert bits(load_project(saved).document) == bits(synthetic_document())


def test_a_fuzzed_description_gives_a_project_or_a_clear_error(saved):
    parts, random = entries(saved), np.random.default_rng(1)
    for _ in range(300):
        text = bytearray(parts["project.json"])
        text[random.integers(len(text))] = random.choice(list(b'09-e."x[\xff'))
        repack(saved, parts | {"project.json": bytes(text)})
        with suppress(SlopewiseError):
            document = load_project(saved).document
            assert all(name in document.data for name in document.spec.column_names)


def test_a_cancelled_save_leaves_the_old_file(saved):
    before = saved.read_bytes()
    with watched_by(Watch(cancelled=True)), pytest.raises(Cancelled):
        save_project(saved, Document.empty(), {})
    assert (saved.read_bytes(), list(saved.parent.iterdir())) == (before, [saved])


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_200_kills_while_saving_leave_the_old_or_the_new_file(saved):
    documents = [Document(Dataset.of_numbers({"x": np.full(20_000, value)}), ModelSpec()) for value in (1, 2)]
    wholes = []
    for document in documents:
        save_project(saved, document, {})
        wholes.append(saved.read_bytes())
    interrupted = 0
    for delay in np.random.default_rng(0).uniform(0, 0.006, 200):
        started, starting = os.pipe()
        if (child := os.fork()) == 0:
            try:
                os.write(starting, b".")
                for document in documents * 1000:
                    save_project(saved, document, {})
            finally:
                os._exit(1)
        os.read(started, 1)
        time.sleep(delay)
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)
        os.close(started)
        os.close(starting)
        assert saved.read_bytes() in wholes
        for draft in saved.parent.glob(".*.tmp"):
            interrupted += 1
            draft.unlink()
    assert interrupted > 20
