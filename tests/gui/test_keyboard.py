"""The window without a mouse."""

from collections import Counter

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel, QWidget

from engine.data.document import Document
from gui.workspace import MY_LINE


def keys(app, text):
    """Through the window's handle, as real keys come."""
    for name in text.split():
        pressed = QKeySequence(name)[0]
        QTest.keyClick(app.window.windowHandle(), pressed.key(), pressed.keyboardModifiers())
        app.settle()


def focused():
    return QApplication.focusWidget().accessibleName()


def ringed(app):
    return [ring.parentWidget() for ring in app.window.findChildren(QWidget, "focus_ring") if ring.isVisible()]


def test_points_are_added_with_the_crosshair(app):
    app.open(Document.empty())
    keys(app, "Ctrl+G Return Return Right Right Right Up Up Return")
    assert app.workspace.fit.count == 2
    assert float(app.figures("Coefficients")["slope"][0]) > 0


def test_a_point_is_carried_in_one_undo_step_and_deleted(app):
    before = app.workspace.document
    keys(app, "Ctrl+G PgDown Return Down Down Down Return Down")
    assert app.workspace.selection.tolist() == [2]  # the coldest day, at 0 and 2500
    assert app.workspace.data["temperature"].values.at(2) == pytest.approx(0, abs=0.1)
    assert 2000 < app.workspace.data["sold"].values.at(2) < 2300
    keys(app, "Ctrl+Z")
    assert app.workspace.document is before
    keys(app, "Delete")
    assert app.workspace.fit.count == 5


def test_my_line_is_moved_by_its_handles(app):
    keys(app, "Ctrl+G Ctrl+3")
    flat = app.workspace.overlays[MY_LINE].model
    keys(app, "PgDown Return Up Up Return")
    assert app.workspace.overlays[MY_LINE].model.coefficients[1] < flat.coefficients[1]
    assert "My line: sold =" in app.text()
    assert app.workspace.history.count() == 0


def test_control_and_arrows_pan(app):
    before = app.find("scatter").view_frame()
    keys(app, "Ctrl+G Ctrl+Right")
    assert app.find("scatter").view_frame().left > before.left


def test_a_student_splits_and_predicts(app):
    keys(app, "Alt+T 2 0 Tab 7 Return Ctrl+P 1 5 Return")
    assert (app.workspace.spec.test_size, app.workspace.spec.seed) == (0.2, 7)
    assert app.workspace.view.held == {"temperature": 15}


def test_tab_reaches_a_late_built_page_before_the_sidebar_and_its_chart_takes_arrows(app):
    keys(app, "Alt+4 Ctrl+G Tab Tab")
    assert focused() == "Error against"
    keys(app, "Tab Tab Tab Right")
    assert app.workspace.spec.degree == 2
    keys(app, "Tab")
    assert focused() == "Metrics"


def test_the_ring_follows_the_keyboard_and_leaves_with_the_mouse(app):
    assert ringed(app) == []
    keys(app, "Alt+D")
    assert ringed(app) == [app.find("Degree")]
    scatter = app.find("scatter")
    QTest.mouseClick(
        app.window.windowHandle(), Qt.MouseButton.LeftButton, pos=scatter.mapTo(app.window, scatter.rect().center())
    )
    assert scatter.hasFocus()
    assert ringed(app) == []


def test_no_mnemonic_or_shortcut_is_used_twice(app):
    def repeats(sequences):
        return [key for key, count in Counter(each.toString() for each in sequences).items() if key and count > 1]

    window = app.window
    labels = [label for label in window.findChildren(QLabel) if label.buddy()]
    texts = [each.text() for each in (*window.menuBar().actions(), *labels, *window.findChildren(QAbstractButton))]
    shortcuts = [key for action in window.commands.values() for key in action.shortcuts()]
    assert repeats([*map(QKeySequence.mnemonic, texts), *shortcuts]) == []
    for menu in window.commands.menus.values():
        assert repeats(QKeySequence.mnemonic(action.text()) for action in menu.actions()) == []


def test_a_diverged_run_is_mended_by_key(app, qtbot):
    app.type("Learning rate", "5")
    keys(app, "F5")
    qtbot.waitUntil(lambda: "Diverged" in app.text())
    keys(app, "Shift+F7")
    assert "Diverged" not in app.text()
    assert float(app.find("Learning rate").text()) < 2
