"""Time and peak memory of reading synthetic CSV files, against bare pandas.read_csv.

python benchmarks/reading.py [ROWS]
"""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

ROOT = Path(__file__).parents[1]
sys.path.insert(0, str(ROOT))

from engine.data.column import Column  # noqa: E402
from engine.data.dataset import Dataset  # noqa: E402
from engine.files.table_writer import write_table  # noqa: E402

# Each reading gets a process of its own. The peak is Linux's, and includes the interpreter and its imports.
TRIAL = """
import pathlib, re, sys, time
from pandas import read_csv
from engine.files.reader import read_table
start = time.perf_counter()
(read_csv if sys.argv[1] == "pandas" else read_table)(pathlib.Path(sys.argv[2]))
print(time.perf_counter() - start, re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""


def tables(rows):
    random = np.random.default_rng(0)
    numbers = random.normal(size=(10, rows))
    yield "17 digits", [Column.of(f"x{at}", values) for at, values in enumerate(numbers)]
    rounded = [Column.of(f"x{at}", values.round(6)) for at, values in enumerate(numbers)]
    yield "6 decimals", rounded
    towns = Column.of("town", random.integers(3, size=rows), "category", ["Oslo", "Köln", "Rome"])
    days = Column.of("day", 86400 * random.integers(19000, 20000, rows), "date")
    yield "with a category and a date", [towns, days, *rounded[2:]]
    yield "with a timestamp", [Column.of("time", 1.7e9 + 60 * np.arange(rows), "date"), *rounded[1:]]


def best_of_three(reader, path):
    command = [sys.executable, "-c", TRIAL, reader, path]
    seconds, kilobytes = min(tuple(map(float, subprocess.check_output(command, cwd=ROOT).split())) for _ in range(3))
    return f"{reader} {seconds:.2f} s, {kilobytes * 1.024e-3:.0f} MB"


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        for name, columns in tables(int(sys.argv[1]) if sys.argv[1:] else 1_000_000):
            write_table(path, Dataset.of(columns))
            results = (best_of_three(reader, path) for reader in ("pandas", "slopewise"))
            print(f"{name} ({path.stat().st_size / 1e6:.0f} MB)", *results, sep=" | ")
