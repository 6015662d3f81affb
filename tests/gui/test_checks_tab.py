"""The Checks tab in the real window."""

import threading

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from engine.data.document import Document
from engine.data.edits import add_rows
from engine.samples import SAMPLES
from engine.stats.checks import run_checks
from gui.checks.ghost import GHOST
from gui.checks.panel import ChecksPanel
from tests.engine.fitting import dataset, document, problem

SHIFT = Qt.KeyboardModifier.ShiftModifier


class Tab:
    def __init__(self, app):
        self.app, self.workspace, self.panel = app, app.workspace, app.window.findChild(ChecksPanel)
        app.show_tab("Checks")
        self.set_height(400)

    def wait(self):
        self.app.settle()
        self.app.qtbot.waitUntil(lambda: not self.panel.is_working)
        self.app.settle()

    def open(self, what):
        self.app.open(next(each.build() for each in SAMPLES if each.name == what) if isinstance(what, str) else what)
        self.wait()

    def set_height(self, height):
        splitter = self.app.window.tabs.parentWidget()
        splitter.setSizes([sum(splitter.sizes()) - height, height])
        self.wait()

    @property
    def statuses(self):
        return {heading.text(): heading.status for heading in self.panel.board.headings if heading.isVisible()}

    @property
    def charts(self):
        return [chart for chart in self.panel.board.charts if chart.isVisible()]

    def ringed(self):
        return [sorted(each.shown.ids[each.ringed].tolist()) for each in self.charts if each.shown.ids is not None]


@pytest.fixture
def tab(app):
    return Tab(app)


def has_colour(widget, colour):
    image = widget.grab().toImage()
    pixels = np.frombuffer(image.constBits(), np.uint8).reshape(-1, 4)[:, 2::-1].astype(int)
    return (np.abs(pixels - colour.getRgb()[:3]).max(axis=1) < 30).any()


def test_all_six_are_drawn_and_a_remedy_is_one_undoable_click(app, tab):
    tab.open("curve")
    assert len(tab.charts) == 6
    assert has_colour(tab.charts[0], app.window.theme.colour("points"))
    assert has_colour(tab.charts[0], app.window.theme.colour("fit"))
    assert tab.statuses["Linearity"] == "failed"
    app.press("Raise the degree to 2")
    tab.wait()
    assert (app.workspace.spec.degree, tab.statuses["Linearity"]) == (2, "fine")
    app.run("undo")
    tab.wait()
    assert (app.workspace.spec.degree, tab.statuses["Linearity"]) == (1, "failed")


def test_a_low_tab_lists_all_six_beside_one_plot_and_works_by_keyboard(app, tab):
    tab.open("anscombe_III")
    tab.set_height(255)
    assert len(tab.statuses) == 6
    assert [chart.accessibleName() for chart in tab.charts] == ["Influence plot"]
    app.find("Influence").setFocus()
    QTest.keyClick(app.find("Influence"), Qt.Key.Key_Up)
    assert [chart.accessibleName() for chart in tab.charts] == ["Independent predictors plot"]
    app.run("next_check")
    app.run("remedy")
    assert app.workspace.selection.tolist() == [2]


def test_selection_is_linked_both_ways(app, tab):
    tab.open("anscombe_I")
    app.workspace.select(np.array([4]))
    tab.wait()
    assert tab.ringed() == [[4]] * 5
    plot = app.find("Independent errors plot").shown
    app.click_at(3, plot.y[2], chart="Independent errors plot")
    app.click_at(9, plot.y[8], modifier=SHIFT, chart="Independent errors plot")
    assert app.workspace.selection.tolist() == [2, 8]
    app.drag((4.5, -1.9), (7.5, 1.9), chart="Independent errors plot")
    tab.wait()
    assert tab.ringed() == [[4, 5, 6]] * 5
    app.click_at(1, 1.8, chart="Independent errors plot")
    assert app.workspace.selection.tolist() == []


def test_the_ghost_line_leaves_out_the_selection_while_the_tab_shows(app, tab):
    tab.open("anscombe_III")
    app.press("Show row 3")
    tab.wait()
    ghost = app.workspace.overlays[GHOST]
    x, y = (np.delete(app.workspace.data[name].values.to_array(), 2) for name in "xy")
    assert ghost.label == "Without row 3"
    assert ghost.model.values(dataset({"x": [13]})) == pytest.approx(np.polyval(np.polyfit(x, y, 1), 13))
    app.show_tab("Inference")
    assert GHOST not in app.workspace.overlays
    app.show_tab("Checks")
    tab.wait()
    assert GHOST in app.workspace.overlays
    app.workspace.select(np.array([], np.int64))
    tab.wait()
    assert GHOST not in app.workspace.overlays


def test_stale_checks_are_dimmed_and_their_remedies_held_back(app, tab, monkeypatch):
    tab.open("anscombe_II")
    release = threading.Event()
    monkeypatch.setattr("gui.checks.panel.run_checks", lambda *given: release.wait(20) and run_checks(*given))
    workspace = app.workspace
    workspace.commit("Add", workspace.document.with_data(add_rows(workspace.data, 1, {"x": 40, "y": -50})))
    app.window.commands["remedy"].trigger()
    app.qtbot.waitUntil(lambda: tab.panel.board.is_dim)
    release.set()
    tab.wait()
    assert (workspace.spec.degree, tab.panel.board.is_dim, tab.statuses["Influence"]) == (1, False, "doubtful")


def test_a_selected_row_joins_the_sample_of_large_data(app, tab):
    tab.open(document(problem(30_000)))
    missing = min(set(range(30_000)) - set(tab.charts[0].shown.ids.tolist()))
    app.workspace.select(np.array([missing]))
    tab.wait()
    assert tab.ringed() == [[missing]] * 5


def test_logistic_fits_no_fit_and_awkward_names(app, tab):
    tab.open("pass_fail")
    assert list(tab.statuses) == ["Linearity", "Calibration", "Independent predictors", "Influence"]
    tab.open(Document.empty())
    assert "no fit to check" in app.text()
    frame = problem(60)
    frame.insert(2, "<b>a&b</b>", frame.a + 10 * frame.b)
    tab.open(document(frame))
    app.press("Independent predictors")
    assert "“<b>a&b</b>” adds nothing" in app.text()
    heat = app.find("Independent predictors plot")
    assert has_colour(heat, app.window.theme.colour("grid"))
    QTest.mouseMove(heat.viewport(), QPoint(heat.width() * 2 // 3, heat.height() // 2))
    app.qtbot.waitUntil(lambda: bool(heat.toolTip()))  # the real pointer moves, and its event comes later
    assert "&lt;b&gt;a&amp;b&lt;/b&gt;" in heat.toolTip()
