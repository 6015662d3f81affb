"""How long each action holds up the event loop at a million rows, and whether 10,000 edits wear the app down."""

import os
import re
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from unittest.mock import patch

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QListWidget, QTableView

from engine.data.split import split
from engine.files.table_writer import write_table
from gui.export.dialog import ExportDialog
from gui.export.offers import OFFERS
from gui.plot.scatter import Scatter
from gui.window import Window

from .clicks import LEFT, PLAIN, click_time, empty_spots, repainted
from .common import Row, document_of, synthetic
from .stage import open_window, settle

AIM_MS = 100


def _actions(window: Window, folder: Path) -> Iterator[tuple[str, Callable[[], object]]]:
    workspace, scatter = window.workspace, window.findChild(Scatter)
    table = window.findChild(QTableView, "data_table")

    def command(name: str) -> Callable[[], object]:
        return window.commands[name].trigger

    def change(**changes: object) -> Callable[[], object]:
        return lambda: workspace.set_spec("Change", replace(workspace.spec, **changes))

    def drag(modifier: Qt.KeyboardModifier) -> None:
        QTest.mousePress(scatter.viewport(), LEFT, modifier, scatter.to_pixels(0, 3).toPoint())
        QTest.mouseMove(scatter.viewport(), scatter.to_pixels(3, 0).toPoint())
        QTest.mouseRelease(scatter.viewport(), LEFT, modifier, scatter.to_pixels(3, 0).toPoint())

    def paste() -> None:
        table.setCurrentIndex(table.model().index(0, 0))
        QApplication.clipboard().setText("1.5\t2.5\t3.5\n" * 10_000)
        command("paste")()

    yield "pan", partial(drag, PLAIN)
    yield "zoom", command("zoom_in")
    yield "reset view", command("reset_view")
    yield "hover", lambda: QTest.mouseMove(scatter.viewport(), empty_spots(scatter, 40)[0])
    yield "box select", partial(drag, Qt.KeyboardModifier.ShiftModifier)
    yield "exclude the selection", command("exclude_rows")
    yield "delete the selection", command("delete_rows")
    yield "undo", command("undo")
    yield "sort", command("sort_descending")
    yield "click while sorted", lambda: QTest.mouseClick(scatter.viewport(), LEFT, PLAIN, empty_spots(scatter, 6)[0])
    yield "unsort", command("sort_by_row")
    yield "filter", command("find_blanks")
    yield "clear the filter", command("filter")
    yield "paste 10,000 rows", paste
    yield "split", lambda: workspace.edit("Split", lambda document: split(document, 0.2, 1))
    yield "adjusted view", lambda: workspace.set_view(kind="adjusted")
    yield "raw view", lambda: workspace.set_view(kind="raw")
    yield "degree 3", change(degree=3)
    yield "degree 1", change(degree=1)
    yield "type a prediction", lambda: workspace.set_view(held={"x1": 1.0})
    for tab in ("checks", "inference", "working"):
        yield f"{tab} tab", command(f"show_{tab}")
    yield "lasso by cross-validation", change(penalty="lasso")
    yield "penalty tab", command("show_penalty")
    yield "drag alpha", change(alpha=0.1)
    yield "solver tab", command("show_solver")
    yield "no penalty", change(penalty="none")
    with patch.object(QFileDialog, "getSaveFileName", return_value=(str(folder / "saved.slopewise"), "")):
        yield "save", command("save_as")
    yield "edit, then autosave", command("add_row")
    with (
        patch.object(QFileDialog, "getSaveFileName", return_value=(str(folder / "out.csv"), "")),
        patch.object(QFileDialog, "getOpenFileName", return_value=(str(folder / "table.csv"), "")),
    ):
        yield "save the table", command("save_table")
        yield "predict a file", command("predict_file")
    yield "open the export dialog", command("export")
    dialog = window.findChild(ExportDialog)
    for row, offer in enumerate(OFFERS):
        yield f"export {offer.name}", partial(dialog.findChild(QListWidget).setCurrentRow, row)
    dialog.reject()
    yield "open a CSV", lambda: (workspace.history.setClean(), window.files.open_path(folder / "table.csv"))


def run() -> Iterator[Row]:
    document = document_of(*synthetic(10**6, 9))
    with open_window(document) as window:
        folder, click, stalls = Path(os.environ["SLOPEWISE_HOME"]), click_time(window), {}
        write_table(folder / "table.csv", document.data)
        for name, act in _actions(window, folder):
            start = time.perf_counter()
            stalls[name] = max(repainted(act), settle(window, at_least=6 if "autosave" in name else 0))
            print(
                f"    {name}: stall {stalls[name]:.0f} ms, done in {time.perf_counter() - start:.2f} s", file=sys.stderr
            )
    ranked = sorted(stalls, key=stalls.__getitem__, reverse=True)
    yield Row(
        f"Longest stall of {len(stalls)} actions, 1M × 10: {ranked[0]}", stalls[ranked[0]], "a click", click, 1 / 50
    )
    for name in ranked[1:]:
        if stalls[name] > AIM_MS:
            yield Row(f"Stall: {name}", stalls[name], "a click", click, 1 / 50)
    yield Row("The median action's stall", statistics.median(stalls.values()), "the aim", AIM_MS, 1)


def _megabytes() -> float:
    return int(re.search(r"VmRSS:\s*(\d+)", Path("/proc/self/status").read_text())[1]) * 1.024e-3


def endurance() -> Iterator[Row]:
    random, times, memory = np.random.default_rng(0), [], []
    with open_window(document_of(*synthetic(10**6, 1))) as window:
        scatter = window.findChild(Scatter)
        for edit in range(10_000):
            spot = scatter.to_pixels(*random.normal((0, 3), 0.5)).toPoint()
            times.append(repainted(partial(QTest.mouseClick, scatter.viewport(), LEFT, PLAIN, spot)))
            if edit % 1000 == 999:
                memory.append(_megabytes())
        assert window.workspace.data.size == 10**6 + 10_000
    first, last = statistics.median(times[:1000]), statistics.median(times[-1000:])
    yield Row("The last 1,000 of 10,000 clicks, 1M rows", last, "the first 1,000", first)
    yield Row("Memory after 10,000 clicks", memory[-1], "after 2,000", memory[1], unit="MB")
