import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu

from engine.data import edits
from engine.data.column import Column
from engine.data.dataset import EXCLUDED, Dataset
from engine.data.document import Document
from engine.data.ordering import RowFilter
from engine.data.spec import ModelSpec
from tests.gui.driver import LEFT, PLAIN

Key, CTRL, SHIFT = Qt.Key, Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.ShiftModifier


@pytest.fixture
def table(app):
    app.qtbot.waitUntil(app.window.isActiveWindow)
    app.open_numbers(x=[3, 1, 2, 5, 4], y=[30, 11, np.nan, 52, 39])
    return app.find("data_table")


def column(table, at):
    return [table.model().index(row, at).data() for row in range(table.model().rowCount())]


def numbers(table):
    return [int(table.model().headerData(row, Qt.Orientation.Vertical)) for row in range(table.model().rowCount())]


def click(table, row, at, modifier=PLAIN):
    table.setFocus()
    table.scrollTo(table.model().index(row, at))
    QTest.mouseClick(table.viewport(), LEFT, modifier, table.visualRect(table.model().index(row, at)).center())


def click_header(table, at):
    header = table.horizontalHeader()
    QTest.mouseClick(header.viewport(), LEFT, PLAIN, QPoint(header.sectionViewportPosition(at) + 20, 8))


def click_number(table, row):
    table.setFocus()
    QTest.mouseClick(table.verticalHeader().viewport(), LEFT, PLAIN, QPoint(9, table.rowViewportPosition(row) + 8))


def keys(*typed, modifier=PLAIN):
    QApplication.processEvents()
    for part in typed:
        for key in part if isinstance(part, str) else [part]:
            QTest.keyClick(QApplication.focusWidget(), key, modifier)
            QApplication.processEvents()


def test_typing_edits_and_enter_moves_down(app, table):
    click(table, 0, 1)
    keys("0.12345678901234566", Key.Key_Return, "7", Key.Key_Return)
    assert app.workspace.data["y"].values.to_array()[:2].tolist() == [0.12345678901234566, 7]
    click(table, 0, 1)
    keys(Key.Key_F2)
    assert QApplication.focusWidget().text() == "0.12345678901234566"
    keys(Key.Key_Return)
    assert app.workspace.history.count() == 2
    app.run("undo")
    assert column(table, 1)[1] == "11"


def test_bad_text_is_refused(app, table):
    before = app.workspace.document
    click(table, 1, 0)
    keys("abc", Key.Key_Return)
    assert app.workspace.document is before
    assert "“abc” is not a number" in app.text()
    assert table.currentIndex().row() == 1


def test_an_empty_table_fills_by_keyboard(app, table):
    app.run("new")
    table.setFocus()
    keys("1", Key.Key_Tab, "3", Key.Key_Return, Key.Key_Return, "2", Key.Key_Tab, "5")
    keys(Key.Key_Return, modifier=CTRL)
    assert (column(table, 0), column(table, 1)) == (["1", "2", ""], ["3", "5", ""])


def test_edits_in_a_sorted_table_hit_the_row_seen(app, table):
    click_header(table, 0)
    assert numbers(table) == [2, 3, 1, 5, 4]
    click(table, 0, 0)
    keys("9", Key.Key_Return)
    assert app.workspace.data["x"].values.to_array().tolist() == [3, 9, 2, 5, 4]
    click_number(table, 2)
    keys(Key.Key_Delete)
    assert numbers(table) == [2, 3, 5, 4]
    click_header(table, 0)
    assert numbers(table) == [2, 4, 5, 3]
    app.run("undo")
    assert numbers(table) == [2, 4, 5, 1, 3]
    click_header(table, 0)
    assert numbers(table) == [1, 2, 3, 4, 5]


def test_filter_and_blanks(app, table):
    app.press("Filter")
    app.choose("Filter comparison", ">")
    app.window.activateWindow()  # offscreen, a closed pop-up does not hand the focus back
    app.type("Filter value", "3")
    assert numbers(table) == [4, 5]
    app.type("Filter value", "many")
    assert numbers(table) == [4, 5] and "“many” is not a number" in app.text()
    click(table, 0, 0)
    app.run("delete_rows")
    app.press("Blanks")
    assert numbers(table) == [3]
    click(table, 0, 1)
    app.qtbot.waitUntil(lambda: "y: mean 26.667" in app.text() and "1 blank" in app.text())
    keys("20", Key.Key_Return)
    app.press("Blanks")
    assert (numbers(table), column(table, 1)) == ([1, 2, 3, 5], ["30", "11", "20", "39"])


def test_selection_is_linked_both_ways(app, table):
    click_header(table, 0)
    click(table, 0, 0)
    click(table, 2, 0, SHIFT)
    assert app.workspace.selection.tolist() == [0, 1, 2]
    app.workspace.select(np.array([1, 3]))
    assert [index.row() for index in table.selectionModel().selectedRows()] == [0, 4]
    keys("d", modifier=CTRL)
    assert app.workspace.data.flags.to_array().tolist() == [0, EXCLUDED, 0, EXCLUDED, 0]
    app.run("include_rows")
    assert app.workspace.fit.count == 4


def test_copy_cut_and_paste(app, table):
    click_header(table, 0)
    click(table, 3, 1)
    click(table, 4, 1, SHIFT)
    keys("x", modifier=CTRL)
    assert QApplication.clipboard().text() == "39\n52\n"
    assert column(table, 1) == ["11", "", "30", "", ""]
    click(table, 4, 1)
    keys("v", modifier=CTRL)
    assert (numbers(table), column(table, 1)[3:]) == ([2, 3, 1, 5, 4, 6], ["", "39", "52"])
    before = app.workspace.document
    QApplication.clipboard().setText("1\n=oops")
    app.run("paste")
    assert app.workspace.document is before
    QApplication.clipboard().setText("8\n")
    click(table, 0, 0)
    click(table, 1, 1, SHIFT)
    app.run("paste")
    assert column(table, 0)[:3] == ["8", "8", "3"] and column(table, 1)[:3] == ["8", "8", "30"]


def test_columns_are_added_renamed_retyped_and_deleted(app, table):
    app.workspace.set_view(x="x")
    click_header(table, 0)
    app.run("rename_column")
    keys("<b>x</b>", Key.Key_Return)
    assert app.workspace.spec.predictor_names == [app.workspace.view.x] == ["<b>x</b>"]
    assert numbers(table) == [2, 3, 1, 5, 4]
    app.qtbot.waitUntil(lambda: "<b>x</b>: mean 3" in app.text())
    app.run("add_column")
    keys("=1+1", Key.Key_Return)
    app.run("kind_category")
    click(table, 0, 2)
    keys("@a", Key.Key_Return)
    click(table, 0, 2)
    app.run("copy_with_names")
    assert QApplication.clipboard().text() == "'=1+1\n'@a\n"
    app.run("kind_number")
    assert "will be blank" in app.text()
    click(table, 0, 0)
    app.run("delete_column")
    assert (app.workspace.data.names, numbers(table)) == (["y", "=1+1"], [1, 2, 3, 4, 5])
    app.workspace.history.setIndex(0)
    assert (app.workspace.data.names, app.workspace.view.x) == (["x", "y"], "x")


def test_context_menu_acts_on_the_column_under_the_pointer(app, table):
    header = table.horizontalHeader()
    header.customContextMenuRequested.emit(QPoint(header.sectionViewportPosition(1) + 9, 5))
    menu = table.parentWidget().findChild(QMenu)
    action = next(action for action in menu.actions() if action.text() == "Sort &descending")
    QTest.mouseClick(menu, LEFT, PLAIN, menu.actionGeometry(action).center())
    assert column(table, 1) == ["52", "39", "30", "11", ""]


def test_fitted_and_residual_columns(app, table):
    app.run("fitted_columns")
    fitted = np.polyval(np.polyfit([3, 1, 5, 4], [30, 11, 52, 39], 1), [3, 1, 2, 5, 4])
    residuals = np.array([30, 11, np.nan, 52, 39]) - fitted
    np.testing.assert_allclose([float(text) for text in column(table, 2)], fitted)
    np.testing.assert_allclose([float(text or "nan") for text in column(table, 3)], residuals)
    assert not table.model().flags(table.model().index(0, 2)) & Qt.ItemFlag.ItemIsEditable
    table.sortByColumn(3, Qt.SortOrder.AscendingOrder)
    assert numbers(table) == (np.argsort(residuals) + 1).tolist()
    click(table, 0, 0)
    keys("12")
    app.workspace.fitter.fit_in_background()
    app.settle()
    assert QApplication.focusWidget().text() == "12"
    keys(Key.Key_Escape)
    app.run("fitted_columns")
    assert (table.model().columnCount(), numbers(table)) == (2, [1, 2, 3, 4, 5])


def test_large_tables_sort_in_the_background_and_keep_few_ranges(app, table):
    x = np.random.default_rng(0).permutation(200_000)
    app.open_numbers(x=x, y=2 * x)
    click_header(table, 0)
    assert app.workspace.runner.is_busy("table order")
    app.workspace.select(np.flatnonzero(x == 0))
    QTest.keyClick(table, Key.Key_Delete)
    app.settle()
    assert (table.model().rowCount(), table.model().index(0, 0).data()) == (199_999, "1")
    app.workspace.select(np.flatnonzero(x % 2))
    assert table.selectionModel().selection().count() == 0
    app.run("copy")
    assert QApplication.clipboard().text() == "".join(f"{odd}\t{2 * odd}\n" for odd in range(1, 200_000, 2))


def test_random_edits_keep_the_shown_rows_right(app, table):
    random, model, workspace = np.random.default_rng(1), table.model(), app.workspace
    x = random.normal(size=9000)
    app.open(Document(Dataset.of([Column.of("x", x)]), ModelSpec()))
    for _ in range(120):
        step, data = random.integers(6), workspace.data
        if step == 0:
            table.sortByColumn(random.integers(-1, 1), Qt.SortOrder.AscendingOrder)
        elif step == 1:
            model.set_filter(RowFilter("x", ">", "0") if random.integers(2) else None)
        elif step == 2:
            workspace.commit("", workspace.document.with_data(edits.add_rows(data, random.integers(1, 3), {"x": 9})))
        elif step == 3:
            rows = np.unique(random.choice(data.live_rows(), random.choice([1, 300])))
            workspace.commit("", workspace.document.with_data(edits.delete_rows(data, rows)))
        else:
            workspace.history.undo()
        values, expected = workspace.data["x"].values.to_array(), workspace.data.live_rows()
        if model.arrangement.filter:
            expected = expected[values[expected] > 0]
        if model.arrangement.sort:
            expected = expected[np.argsort(values[expected], kind="stable")]
        assert model.shown.between(0, model.rowCount()).tolist() == expected.tolist()
        assert model.shown.positions(expected[::97]).tolist() == list(range(0, len(expected), 97))


def test_the_menu_key_keeps_the_current_row(app, table):
    click(table, 0, 0)
    at = table.visualRect(table.currentIndex()).center() + QPoint(0, 2 * table.rowHeight(0))
    QApplication.sendEvent(table, QContextMenuEvent(QContextMenuEvent.Reason.Keyboard, at, table.mapToGlobal(at)))
    menu = table.parentWidget().findChild(QMenu)
    assert menu.isVisible() and list(app.workspace.selection) == [0]
    menu.close()


def test_short_columns_take_little_room(app, table):
    app.open_numbers(**{name: [1, 2, 3] for name in "abcdefgh"})
    assert table.columnWidth(0) < table.fontMetrics().horizontalAdvance("category") + 10
