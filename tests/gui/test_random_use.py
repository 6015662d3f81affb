"""A seeded random user. SLOPEWISE_RANDOM_ACTIONS sets how many actions each run takes."""

import os
import random

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QLineEdit,
    QMessageBox,
    QTabBar,
    QToolBar,
)

from engine.fit import fit
from engine.practice import Recipe, generate
from engine.problems import SlopewiseError
from engine.stats.describe import equation
from engine.stats.terms import estimates
from gui.plot.chart import Chart
from tests.gui.driver import LEFT, PLAIN, RIGHT

ACTIONS = int(os.environ.get("SLOPEWISE_RANDOM_ACTIONS", 250))
# These leave the window, wait for a person, or write outside the test's folder.
LEFT_ALONE = {"quit", "about", "install_launcher", "remove_launcher"}
TEXTS = ["0", "1", "2", "7", "-3", "0.5", "30", "1e15", "1e-9", "", "abc", "<b>x</b>", "=1+1", "2024-03-01"]
KEYS = [Qt.Key.Key_Delete, Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Down, Qt.Key.Key_Escape]
KEYS += [Qt.Key.Key_Return, Qt.Key.Key_PageDown, Qt.Key.Key_Tab]


class User:
    def __init__(self, app, seed):
        self.app, self.window, self.random = app, app.window, random.Random(seed)

    def pick(self, kind, allowed=lambda _: True):
        found = [each for each in self.window.findChildren(kind) if each.isVisible() and each.isEnabled()]
        return self.random.choice([each for each in found if allowed(each)] or [None])

    def spot(self, widget):
        return QPoint(self.random.randrange(max(widget.width(), 1)), self.random.randrange(max(widget.height(), 1)))

    def scatter_spot(self):
        scatter = self.app.find("scatter")
        picture = scatter.cloud.picture
        if picture and len(picture.points) and self.random.random() < 0.5:
            index = self.random.randrange(len(picture.points))
            return scatter.to_pixels(picture.points.x[index], picture.points.y[index]).toPoint()
        return self.spot(scatter) + QPoint(1, 1)

    def click_scatter(self):
        button = self.random.choice([LEFT, LEFT, LEFT, RIGHT])
        QTest.mouseClick(self.app.find("scatter").viewport(), button, PLAIN, self.scatter_spot())

    def drag(self):
        chart = self.pick(Chart)
        start = self.scatter_spot() if chart.objectName() == "scatter" else self.spot(chart)
        modifier = self.random.choice([PLAIN, PLAIN, Qt.KeyboardModifier.ShiftModifier])
        QTest.mousePress(chart.viewport(), LEFT, modifier, start)
        for _ in range(2):
            QTest.mouseMove(chart.viewport(), end := self.spot(chart))
        QTest.mouseRelease(chart.viewport(), LEFT, modifier, end)

    def press_key(self):
        QTest.keyClick(self.pick(self.random.choice([Chart, QAbstractSlider])), self.random.choice(KEYS))

    def run_command(self):
        names = sorted(set(self.window.commands) - LEFT_ALONE)
        self.window.commands[self.random.choice(["undo", "redo"] * 5 + names)].trigger()

    def press_button(self):
        def is_plain(button):
            return not isinstance(button.parent(), QToolBar) and not (hasattr(button, "menu") and button.menu())

        if button := self.pick(QAbstractButton, is_plain):
            QTest.mouseClick(button, LEFT, PLAIN, QPoint(6, button.height() // 2))

    def choose(self):
        if box := self.pick(QComboBox):
            QTest.keyClick(box, self.random.choice([Qt.Key.Key_Down, Qt.Key.Key_Up, Qt.Key.Key_Home]))

    def type(self):
        if field := self.pick(QLineEdit):
            field.selectAll()
            QTest.keyClicks(field, self.random.choice(TEXTS))
            QTest.keyClick(field, Qt.Key.Key_Return)

    def click_list(self):
        view = self.pick(QAbstractItemView)
        QTest.mouseClick(view.viewport(), LEFT, PLAIN, self.spot(view.viewport()))

    def edit_cell(self):
        table = self.app.find("data_table")
        QTest.mouseClick(table.viewport(), LEFT, PLAIN, self.spot(table.viewport()))
        QTest.keyClick(table, Qt.Key.Key_F2)
        if editor := next(filter(QLineEdit.isVisible, table.findChildren(QLineEdit)), None):
            editor.selectAll()
            QTest.keyClicks(editor, self.random.choice(TEXTS))
            QTest.keyClick(editor, Qt.Key.Key_Return)

    def change_tab(self):
        bar = self.pick(QTabBar)
        QTest.mouseClick(bar, LEFT, PLAIN, self.spot(bar))

    def open_large(self):
        self.app.workspace.open(generate(Recipe(rows=12_000, seed=self.random.randrange(99))).document, "Large")

    def act(self):
        weights = {"click_scatter": 20, "drag": 12, "press_key": 8, "run_command": 22, "press_button": 8, "choose": 10}
        weights |= {"type": 7, "click_list": 5, "edit_cell": 5, "change_tab": 4, "open_large": 0.5}
        getattr(self, self.random.choices(list(weights), list(weights.values()))[0])()
        QApplication.processEvents()
        for dialog in filter(QDialog.isVisible, self.window.findChildren(QDialog)):
            dialog.reject()


def assert_shown_fit_is_fresh(app):
    app.settle()
    workspace = app.workspace
    try:
        fresh = fit(workspace.document)
    except SlopewiseError as error:
        assert workspace.fit is None
        assert workspace.fitter.error.code in (error.problem.code, "cancelled")
        return
    if workspace.fitter.error and workspace.fitter.error.code == "cancelled":
        return
    assert workspace.fitter.final.count == fresh.count
    np.testing.assert_allclose(estimates(workspace.fit), estimates(fresh), rtol=1e-6, atol=1e-9)
    if workspace.view.best_line:
        assert app.find("equation").text()[:14] == equation(fresh.design, estimates(fresh))[:14]


@pytest.mark.parametrize("seed", [1, 2])
def test_random_use_raises_nothing_and_shows_the_true_fit(app, monkeypatch, seed):
    for chooser in ("getOpenFileName", "getSaveFileName"):
        monkeypatch.setattr(QFileDialog, chooser, lambda *_, **__: ("", ""))
    monkeypatch.setattr(QMessageBox, "exec", lambda _: QMessageBox.StandardButton.Discard)
    user = User(app, seed)
    for count in range(1, ACTIONS + 1):
        user.act()
        if count % 25 == 0:
            assert_shown_fit_is_fresh(app)
