"""Whole processes: starting the window, and fitting a large file from the command line."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from engine.export.formats import FORMATS
from engine.files.table_writer import write_table

from .common import Row, document_of, synthetic, timed

MAIN = str(Path(__file__).parents[1] / "main.py")

# Both programs leave once their plot has been painted and the event loop has nothing left to do.
LEAVE_WHEN_PAINTED = """
import os
from PySide6.QtCore import QTimer
import pyqtgraph
paint = pyqtgraph.GraphicsView.paintEvent
def paint_and_leave(view, event):
    paint(view, event)
    QTimer.singleShot(0, lambda: os._exit(0))
pyqtgraph.GraphicsView.paintEvent = paint_and_leave
"""
OUR_WINDOW = f"import runpy; runpy.run_path({MAIN!r}, run_name='__main__')"
EMPTY_WINDOW = (
    "app = pyqtgraph.mkQApp(); plot = pyqtgraph.PlotWidget(); plot.resize(1280, 720); plot.show(); app.exec()"
)
PEER_SCRIPT = """
import sys, pandas
from sklearn.linear_model import LinearRegression
table = pandas.read_csv(sys.argv[1])
x, y = table.iloc[:, :-1], table.iloc[:, -1]
model = LinearRegression().fit(x, y)
print(model.intercept_, *model.coef_, model.score(x, y))
"""
PEER_PREDICTION = """
import json, sys, pandas
intercept, *slopes = (term["estimate"] for term in json.load(open(sys.argv[1]))["terms"])
table = pandas.read_csv(sys.argv[2])
table["prediction"] = intercept + table.iloc[:, :-1] @ slopes
table.to_csv(sys.stdout.buffer, index=False)
"""


def _python(*arguments: object, repeats: int = 5) -> tuple[float, bytes]:
    command = [sys.executable, *map(str, arguments)]
    return timed(lambda: subprocess.run(command, check=True, capture_output=True).stdout, repeats)


def run() -> Iterator[Row]:
    with TemporaryDirectory() as folder:
        os.environ["SLOPEWISE_HOME"] = folder
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # the peers' code is compiled already, as an installed copy is
        ours, empty = (_python("-c", LEAVE_WHEN_PAINTED + each, repeats=9)[0] for each in (OUR_WINDOW, EMPTY_WINDOW))
        yield Row("Launch to a usable window", ours, "an empty pyqtgraph window", empty, 1 / 2.2)
        path = Path(folder, "table.csv")
        for rows, work in ((30, "30 × 10"), (10**6, "1M × 10")):
            x, y = synthetic(rows, 9)
            write_table(path, document_of(x.round(6), y.round(6)).data)
            (ours, answer), (peer, theirs) = (
                _python(MAIN, "fit", path, "--format", "json"),
                _python("-c", PEER_SCRIPT, path),
            )
            found = json.loads(answer)
            figures = [*(term["estimate"] for term in found["terms"]), found["metrics"]["train"]["r2"]]
            np.testing.assert_allclose(figures, np.array(theirs.split(), float), atol=1e-9)
            yield Row(f"`fit` on a {work} CSV, whole process", ours, "pandas + scikit-learn", peer, 2)
        Path(folder, "model.json").write_bytes(answer)
        others = {
            f"`fit --format {name}`": ("fit", path, "--format", name, "--output", Path(folder, "out"))
            for name in FORMATS
        }
        slowest = max((_python(MAIN, *arguments, repeats=1)[0], work) for work, arguments in others.items())
        yield Row(f"The slowest export of that file, {slowest[1]}", slowest[0], "the script above", peer)
        (ours, answer), (peer, theirs) = (
            _python(*program, Path(folder, "model.json"), path, repeats=1)
            for program in ((MAIN, "predict"), ("-c", PEER_PREDICTION))
        )
        np.testing.assert_allclose(*(pd.read_csv(BytesIO(each))["prediction"] for each in (answer, theirs)), atol=1e-9)
        yield Row("`predict` on that file", ours, "pandas, with no intervals", peer)
