"""Time and peak memory of reading a 1M × 10 CSV, against bare pandas.read_csv."""

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from engine.data.column import Column
from engine.data.dataset import Dataset
from engine.files.table_writer import write_table

from .common import Row

ROWS = 1_000_000

# Each reading gets a process of its own. The peak is Linux's, less what the interpreter and its imports take.
TRIAL = """
import pathlib, re, sys, time
from pandas import read_csv
from engine.files.reader import read_table
def peak(): return int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) * 1.024e-3
start, before = time.perf_counter(), peak()
(read_csv if sys.argv[1] == "pandas" else read_table)(pathlib.Path(sys.argv[2]))
print((time.perf_counter() - start) * 1000, peak() - before)
"""


def _tables() -> Iterator[tuple[str, list[Column]]]:
    random = np.random.default_rng(0)
    numbers = random.normal(size=(10, ROWS))
    yield "17 digits", [Column.of(f"x{at}", values) for at, values in enumerate(numbers)]
    rounded = [Column.of(f"x{at}", values.round(6)) for at, values in enumerate(numbers)]
    yield "6 decimals", rounded
    towns = Column.of("town", random.integers(3, size=ROWS), "category", ["Oslo", "Köln", "Rome"])
    days = Column.of("day", 86400 * random.integers(19000, 20000, ROWS), "date")
    yield "with accents and dates", [towns, days, *rounded[2:]]
    yield "with timestamps", [Column.of("time", 1.7e9 + 60 * np.arange(ROWS), "date"), *rounded[1:]]


def _median_trial(reader: str, path: Path) -> list[float]:
    command = [sys.executable, "-c", TRIAL, reader, str(path)]
    return sorted([*map(float, subprocess.check_output(command).split())] for _ in range(3))[1]


def run() -> Iterator[Row]:
    with TemporaryDirectory() as folder:
        path, peaks = Path(folder) / "table.csv", []
        for name, columns in _tables():
            write_table(path, Dataset.of(columns))
            (ours, peak), (peer, _) = (_median_trial(reader, path) for reader in ("slopewise", "pandas"))
            yield Row(f"Read a 1M × 10 CSV, {name}", ours, "pandas.read_csv", peer, 1 / 2.5)
            size = max(path.stat().st_size, 8 * ROWS * len(columns)) / 1e6
            peaks.append(Row(f"Peak memory in reading, at worst ({name})", peak, "file or table", size, 1 / 4, "MB"))
        yield min(peaks, key=lambda row: row.peer / row.ours)
