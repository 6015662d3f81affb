"""The real program in a process of its own, driven through the X server and read from the screen.

SLOPEWISE_PROGRAM names a bundled or installed program to drive in place of main.py.
"""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PySide6.QtGui import QColor, QGuiApplication, QImage

from engine.export.formats import FORMATS
from gui.theme import COLOURS

PROGRAM = os.environ.get("SLOPEWISE_PROGRAM")
COMMAND = [Path(PROGRAM).absolute()] if PROGRAM else [sys.executable, Path(__file__).parents[1] / "main.py"]
PLOT = np.s_[105:385, 350:970]  # within the scatter's axes in a 1280x720 window

pytestmark = pytest.mark.skipif(
    not shutil.which("xdotool") or os.environ.get("QT_QPA_PLATFORM") != "xcb",
    reason="needs xdotool and a screen of its own, which scripts/test provides on Linux",
)


def xdotool(*arguments):
    return subprocess.run(["xdotool", *map(str, arguments)], capture_output=True, text=True, timeout=60).stdout.split()


class Program:
    def __init__(self, qtbot, process, scale):
        self.qtbot, self.process, self.scale = qtbot, process, scale

    def focus(self, title):
        window = xdotool("search", "--sync", "--onlyvisible", "--all", "--pid", self.process.pid, "--name", title)[0]
        xdotool("windowfocus", "--sync", window)
        self.qtbot.wait(200)
        return int(window)

    def is_still(self):
        before = QGuiApplication.primaryScreen().grabWindow(self.window).toImage()
        self.qtbot.wait(600)
        return QGuiApplication.primaryScreen().grabWindow(self.window).toImage() == before

    def painted(self, colour):
        """Which pixels of the plot have a colour of the light theme."""
        image = QGuiApplication.primaryScreen().grabWindow(self.window).toImage()
        image = image.scaled(1280, 720).convertToFormat(QImage.Format.Format_RGBX8888)
        pixels = np.frombuffer(image.constBits(), np.uint8).reshape(720, 1280, 4)[PLOT]
        return (np.abs(pixels.astype(int) - QColor(COLOURS[colour][0]).getRgb()) < 30).all(axis=2)

    def line(self, colour):
        """The height of a line at three places along it, or NaN."""
        mask = self.painted(colour)[25:]  # below the legend
        strips = (np.nonzero(mask[:, at : at + 4])[0] for at in (60, 250, 440))
        return np.array([rows.mean() if len(rows) else np.nan for rows in strips])

    def click(self, x, y):
        xdotool("mousemove", "--window", self.window, round(x * self.scale), round(y * self.scale), "click", 1)

    def until(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=30_000)


@pytest.fixture
def start(qtbot, tmp_path):
    processes = []

    def start(path, scale=1):
        environment = {name: os.environ[name] for name in ("DISPLAY", "XAUTHORITY") if name in os.environ}
        environment |= {"HOME": str(tmp_path), "LANG": "C.UTF-8", "QT_SCALE_FACTOR": str(scale)}
        processes.append(subprocess.Popen([*COMMAND, path], cwd=tmp_path, env=environment, stderr=subprocess.PIPE))
        program = Program(qtbot, processes[-1], scale)
        program.window = program.focus(path.name)
        program.until(lambda: np.isfinite(program.line("fit")).all())
        return program

    yield start
    for process in processes:
        process.kill()
        process.communicate()


@pytest.fixture
def own_table(tmp_path):
    path = tmp_path / "synthetic.xlsx"
    pd.DataFrame({"x": [0, 1, 2, 3], "y": [1, 2, 6, 7]}).to_excel(path, index=False)
    return path, [0.7, 2.2], 121 / 130


@pytest.fixture
def salary_table(reference_data):
    return reference_data / "tutorial" / "Salary_Data.csv", [25792.2002, 9449.9623], 0.956957


@pytest.mark.parametrize("table", ["own_table", "salary_table"])
def test_open_click_undo_descend_export_and_quit(request, table, start, tmp_path):
    path, coefficients, r2 = request.getfixturevalue(table)
    program = start(path)
    best = program.line("fit")

    program.click(420, 130)
    program.until(lambda: program.line("fit")[0] < best[0] - 5)
    xdotool("key", "ctrl+z")
    program.until(lambda: np.allclose(program.line("fit"), best, atol=0.5))

    xdotool("key", "F7")
    program.until(lambda: np.nanmax(np.append(np.abs(program.line("descent") - best), 0)) > 20)
    xdotool("key", "F5")
    program.until(lambda: np.allclose(program.line("descent"), best, atol=1) and program.is_still())

    xdotool("key", "ctrl+e")
    program.focus("^Export$")
    xdotool("key", "Down")
    program.qtbot.wait(1500)
    xdotool("key", "Return")
    program.until(lambda: len(xdotool("search", "--onlyvisible", "--name", "^Export$")) == 2)
    xdotool("windowfocus", "--sync", max(map(int, xdotool("search", "--onlyvisible", "--name", "^Export$"))))
    program.qtbot.wait(500)
    exported = tmp_path / "model.json"
    xdotool("type", exported)
    xdotool("key", "Return")
    program.until(exported.exists)
    model = json.loads(exported.read_text())
    assert [term["estimate"] for term in model["terms"]] == pytest.approx(coefficients, abs=1e-4)
    assert model["metrics"]["train"]["r2"] == pytest.approx(r2, abs=1e-6)

    program.focus("^Export$")
    xdotool("key", "Escape")
    program.focus(path.name)
    xdotool("key", "ctrl+q")
    assert program.process.communicate(timeout=30)[1] == b""
    assert program.process.returncode == 0


@pytest.mark.parametrize("scale", [1.25, 1.5, 2])
def test_a_click_lands_where_it_was_made_at_any_screen_scale(start, own_table, scale):
    program = start(own_table[0], scale)
    spot = np.s_[40:51, 145:156]
    assert not program.painted("points")[spot].any()
    program.click(PLOT[1].start + 150, PLOT[0].start + 45)
    program.until(lambda: program.painted("points")[spot].any())
    assert np.mean(np.nonzero(program.painted("points")[spot]), axis=1) == pytest.approx([5, 5], abs=1.5)


def test_subcommands_find_the_libraries_that_they_load_late(tmp_path):
    """A bundle can lack one and still start."""

    def run(*arguments):
        done = subprocess.run([*COMMAND, *arguments], cwd=tmp_path, env={}, capture_output=True, timeout=60)
        assert done.returncode == 0, done.stderr.decode()
        return done.stdout

    x = np.arange(40_000) / 8  # long enough to be read by pandas
    table = pd.DataFrame({"größe": x, "y": 2 * x + np.resize([1, -1, -1, 1], len(x))})
    for encoding in ("utf-8", "utf-16", "cp1252"):
        table.to_csv(tmp_path / "long.csv", index=False, encoding=encoding)
        slope = json.loads(run("fit", "long.csv", "--format", "json"))["terms"][1]
        assert (slope["name"], slope["estimate"]) == ("größe", pytest.approx(2))
    table[:40].to_csv(tmp_path / "short.csv", index=False)
    for name in FORMATS:
        run("fit", "short.csv", "--format", name, "--output", f"out.{name}")
        assert (tmp_path / f"out.{name}").stat().st_size
    run("predict", "out.json", "short.csv", "--output", "predicted.xlsx")
    predicted = pd.read_excel(tmp_path / "predicted.xlsx", engine="openpyxl")
    assert predicted["prediction"].to_numpy() == pytest.approx(2 * x[:40])
