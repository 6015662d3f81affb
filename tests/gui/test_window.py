"""The frame around the panels: menus, remembered layout, background work and unexpected errors."""

import sys
import threading
from collections import Counter

import numpy as np
import pytest
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QLineEdit, QSplitter, QTextBrowser, QWidget

from engine.data.dataset import Dataset
from engine.data.document import Document
from engine.data.spec import ModelSpec
from engine.progress import checkpoint
from gui.home import home_folder
from gui.unexpected import report_unexpected_errors
from gui.window import Window


def test_no_two_actions_share_a_shortcut(app):
    keys = Counter(key.toString() for action in app.window.commands.values() for key in action.shortcuts())
    assert [key for key, count in keys.items() if count > 1] == []


def test_the_shortcut_list_comes_from_the_menus(app):
    app.run("shortcuts")
    text = app.window.findChildren(QTextBrowser)[-1].toPlainText()
    assert "Reset view" in text
    assert "Right-click" in text


@pytest.mark.parametrize("sample", ["jackets", "startups", "pass_fail", "few_matter"])
def test_every_tab_fits_1280_by_720_and_names_its_controls(app, sample):
    app.open_sample(sample)
    for index in filter(app.window.tabs.isTabVisible, range(app.window.tabs.count())):
        app.show_tab(app.window.tabs.tabText(index))
        assert app.window.size().toTuple() == (1280, 720)
        controls = [each for kind in (QComboBox, QLineEdit, QAbstractButton) for each in app.window.findChildren(kind)]
        for control in filter(QWidget.isVisible, controls):
            if not control.objectName().startswith("qt_") and control.metaObject().className() != "QTableCornerButton":
                assert control.accessibleName() or control.text(), control


def test_layout_and_theme_are_remembered_and_the_layout_can_be_reset(app, qtbot):
    def sizes(window):
        return [splitter.sizes() for splitter in window.findChildren(QSplitter)]

    usual = sizes(app.window)
    app.window.findChild(QSplitter, "columns").moveSplitter(400, 1)
    app.run("theme_dark")
    moved = sizes(app.window)
    app.window.close()
    again = Window()
    qtbot.addWidget(again)
    with qtbot.waitExposed(again):
        again.show()
    again.resize(1280, 720)
    qtbot.waitUntil(lambda: sizes(again) == moved != usual)
    assert again.theme.is_dark
    again.commands["reset_layout"].trigger()
    assert sizes(again) == usual


def test_projector_mode_enlarges_text(app):
    before = app.find("equation").height(), app.find("Metrics").height()
    app.run("projector")
    assert app.find("equation").height() > 1.2 * before[0]
    assert app.find("Metrics").height() > 1.2 * before[1]


def test_an_unexpected_error_is_shown_and_logged_and_the_window_lives(app, monkeypatch):
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    report_unexpected_errors(app.workspace.notify)
    app.workspace.runner.submit("test", lambda: 1 / 0, print)
    app.settle()
    assert "ZeroDivisionError" in app.text()
    assert "Traceback" in (home_folder() / "slopewise.log").read_text()
    app.click_at(20, 2000)
    assert app.workspace.fit.count == 7


def test_a_lane_finishes_its_job_and_keeps_only_the_newest_waiting_one(app):
    gate, results = threading.Event(), []
    for number in range(4):
        app.workspace.runner.submit("test", lambda number=number: gate.wait() and number, results.append)
    gate.set()
    app.settle()
    assert results == [0, 3]


def test_slow_work_shows_progress_and_can_be_cancelled(app):
    def endless():
        while not threading.Event().wait(0.01):
            checkpoint(0.5)

    failures = []
    app.workspace.runner.submit("test", endless, print, failures.append, "Waiting")
    app.qtbot.waitUntil(lambda: "Waiting…" in app.text())
    assert app.find("Progress").value() == 50
    app.press("Cancel")
    assert [problem.code for problem in failures] == ["cancelled"]
    assert "Waiting" not in app.text()


def test_opening_other_data_during_a_fit_drops_its_result(app):
    x = np.random.default_rng(0).normal(size=(2, 300_000))
    app.workspace.open(Document(Dataset.of_numbers({"a": x[0], "b": x[1]}), ModelSpec.of("b", "a")), "Large")
    assert app.workspace.runner.is_busy("fit")
    app.run("sample_jackets")
    QApplication.processEvents()
    assert app.workspace.fit.count == 6
    assert app.find("equation").text().startswith("sold")
