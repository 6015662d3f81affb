import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QCursor, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QToolTip

from engine.data.column import Column
from engine.data.dataset import Dataset
from engine.data.document import Document
from engine.data.edits import set_cells
from engine.data.spec import ModelSpec
from engine.stats.terms import estimates
from tests.gui.driver import RIGHT

SHIFT = Qt.KeyboardModifier.ShiftModifier


def live(app, name):
    data = app.workspace.data
    return data[name].values.take(data.live_rows())


def assert_shown_fit_is_least_squares(app, x="temperature", y="sold"):
    np.testing.assert_allclose(estimates(app.workspace.fit), np.polyfit(live(app, x), live(app, y), 1)[::-1], rtol=1e-8)


def test_launch_shows_the_jackets_line_and_a_hint(app):
    assert app.find("equation").text() == "sold = 2229.2 − 57.022 temperature"
    assert "Click to add a point" in app.text()
    assert app.shows("fit", 20, 2229.16 - 57.022 * 20)
    assert app.shows("points", 10, 1000)


def test_click_adds_a_point_where_it_was_made_and_undo_removes_it(app):
    frame = app.find("scatter").view_frame()
    app.click_at(30, 2400)
    assert live(app, "temperature")[-1] == pytest.approx(30, abs=frame.pixel_size[0] * 1.5)
    assert live(app, "sold")[-1] == pytest.approx(2400, abs=frame.pixel_size[1] * 1.5)
    assert_shown_fit_is_least_squares(app)
    assert not app.shows("fit", 35, 2229.16 - 57.022 * 35)
    assert app.find("scatter").view_frame() == frame
    app.run("undo")
    assert app.shows("fit", 35, 2229.16 - 57.022 * 35)
    app.run("redo")
    assert app.workspace.fit.count == 7


def test_line_follows_during_a_drag_which_is_one_undo(app):
    frame, seen = app.find("scatter").view_frame(), []
    app.drag((10, 1000), (20, 2400), midway=lambda: seen.append((app.find("equation").text(), live(app, "sold")[0])))
    assert "2229.2" not in seen[0][0]
    assert seen[0][1] == pytest.approx(2400, abs=20)
    assert_shown_fit_is_least_squares(app)
    assert app.find("scatter").view_frame() == frame
    app.run("undo")
    assert live(app, "sold")[0] == 1000
    assert not app.workspace.history.canUndo()


def test_right_click_and_delete_remove_points(app):
    app.click_at(10, 1000, RIGHT)
    assert 1000 not in live(app, "sold")
    app.drag((-2, 2700), (8, 2100), SHIFT)
    assert app.workspace.selection.tolist() == [2, 3]
    QTest.keyClick(app.find("scatter"), Qt.Key.Key_Delete)
    assert live(app, "sold").tolist() == [2000, 100, 500]
    assert_shown_fit_is_least_squares(app)


def test_select_tool_selects_and_never_adds(app):
    app.run("select_tool")
    app.click_at(20, 2000)
    app.drag((25, 800), (43, -100))
    assert app.workspace.data.size == 6
    assert app.workspace.selection.tolist() == [4, 5]


def test_zoom_keeps_the_point_under_the_pointer_and_reset_undoes_zoom_and_pan(app):
    scatter = app.find("scatter")
    start, at = scatter.view_frame(), scatter.to_pixels(30, 500)
    wheel = QWheelEvent(at, at, QPoint(), QPoint(0, 240), Qt.NoButton, Qt.NoModifier, Qt.NoScrollPhase, False)
    QApplication.sendEvent(scatter.viewport(), wheel)
    zoomed = scatter.view_frame()
    assert zoomed.right - zoomed.left < 0.8 * (start.right - start.left)
    assert scatter.to_data(at) == pytest.approx((30, 500))
    app.drag((20, 1500), (25, 1500))
    assert scatter.view_frame().left == pytest.approx(zoomed.left - 5, abs=0.2)
    assert app.workspace.data.size == 6
    app.run("reset_view")
    assert scatter.view_frame().extent == start.extent


def test_hover_shows_the_row_as_text(app):
    app.open_numbers(**{"<b>x</b>": [1, 2, 3], "y": [5, 9, 6]})
    scatter = app.find("scatter")
    QTest.mouseMove(scatter.viewport(), scatter.to_pixels(2, 9).toPoint())
    app.qtbot.waitUntil(lambda: "Row 2" in QToolTip.text())
    assert "&lt;b&gt;x&lt;/b&gt;: 2" in QToolTip.text()
    assert app.find("equation").textFormat() == Qt.TextFormat.PlainText
    assert "&lt;b&gt;" in scatter.x_axis.labelText


def test_empty_canvas_says_what_to_do_at_each_step(app):
    app.run("new")
    legend = app.find("scatter").legend
    assert "first point" in legend.message
    app.click_at(2, 2)
    assert "second" in legend.message
    app.click_at(2, 6)
    assert "same “x”" in legend.message
    app.click_at(8, 8)
    assert legend.message == ""
    assert_shown_fit_is_least_squares(app, "x", "y")


def test_a_value_typed_outside_the_view_is_brought_into_it(app):
    QCursor.setPos(app.window.statusBar().mapToGlobal(QPoint(5, 5)))
    app.qtbot.waitUntil(lambda: not app.find("scatter").underMouse())
    app.workspace.edit("Type", lambda old: old.with_data(set_cells(old.data, np.array([0]), {"sold": 9000})))
    assert app.find("scatter").view_frame().top > 9000


def test_residual_lines_and_bands_are_drawn(app):
    def drawn():
        return [not app.shows("paper", x, y, reach=1, everywhere=True) for x, y in ((10, 1300), (20, 1400), (20, 2000))]

    assert drawn() == [False, False, False]
    for count, command in enumerate(("residuals", "confidence_band", "prediction_band"), 1):
        app.run(command)
        assert drawn() == [True] * count + [False] * (3 - count)


def test_my_line_moves_by_its_handles_and_reports_its_error(app):
    app.run("best_line")
    app.run("my_line")
    assert "2229" not in app.text()
    left, right, bottom, top = app.find("scatter").view_frame().extent
    app.drag((left + 0.2 * (right - left), (bottom + top) / 2), (5, 2400))
    line = app.workspace.overlays["my line"].model
    error = np.mean((line.values(app.workspace.data) - live(app, "sold")) ** 2)
    assert f"Its MSE is {error:.0f}" in app.text()
    assert line.values(Dataset.of_numbers({"temperature": [5]}))[0] == pytest.approx(2400, abs=20)
    assert app.workspace.data.size == 6


def test_dates_and_categories_on_the_x_axis_take_clicks(app):
    day = 86400
    dates = Column.of("day", np.array([19000, 19010, 19020, 19050]) * day, "date")
    data = Dataset.of([dates, Column.of_labels("g", ["b", "a", "b", "a"]), Column.of("y", [1, 2, 4, 9])])
    app.open(Document(data, ModelSpec.of("y", "day")))
    app.click_at(19030 * day, 8)
    assert live(app, "day")[-1] == pytest.approx(19030 * day, abs=day / 4)
    app.open(Document(data, ModelSpec.of("y", "g")))
    app.click_at(1.1, 8)
    assert app.workspace.data["g"].text(live(app, "g")[-1]) == "b"


class TestManyRows:
    @pytest.fixture
    def app(self, app):
        random = np.random.default_rng(0)
        x = np.append(random.normal(size=60_000), 9)
        app.open_numbers(x=x, y=np.append(x[:-1] + random.normal(size=60_000), -8))
        return app

    def test_a_lone_point_is_visible_and_can_be_dragged(self, app):
        assert app.find("scatter").cloud.picture.density is not None
        assert not app.shows("paper", 9, -8, everywhere=True)
        app.drag((9, -8), (7, 5))
        assert (live(app, "x")[-1], live(app, "y")[-1]) == pytest.approx((7, 5), abs=0.1)
        assert app.shows("paper", 9, -8, everywhere=True)
        assert_shown_fit_is_least_squares(app, "x", "y")

    def test_a_click_refits_at_once_and_is_measured_later(self, app):
        app.click_at(0, 0)
        assert app.workspace.fitter.is_current
        assert (app.workspace.fit.count, app.workspace.fit.measures) == (60_002, None)
        assert_shown_fit_is_least_squares(app, "x", "y")
        app.settle()
        residuals = live(app, "y") - np.polyval(np.polyfit(live(app, "x"), live(app, "y"), 1), live(app, "x"))
        assert app.workspace.fitter.final.measures.train.mae == pytest.approx(np.abs(residuals).mean())

    def test_box_selection_finds_exactly_the_rows_inside(self, app):
        scatter = app.find("scatter")
        (left, top), (right, bottom) = (
            scatter.to_data(QPointF(scatter.to_pixels(*corner).toPoint())) for corner in ((0, 0.5), (2, -2))
        )
        app.drag((0, 0.5), (2, -2), SHIFT)
        x, y = live(app, "x"), live(app, "y")
        inside = np.flatnonzero((left <= x) & (x <= right) & (bottom <= y) & (y <= top))
        np.testing.assert_array_equal(app.workspace.selection, inside)

    def test_zooming_in_brings_back_markers(self, app):
        app.find("scatter").frame(2, 4, 2, 4)
        app.settle()
        x, y = live(app, "x"), live(app, "y")
        assert len(app.find("scatter").cloud.picture.points) == ((x >= 2) & (x <= 4) & (y >= 2) & (y <= 4)).sum()
