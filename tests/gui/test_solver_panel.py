from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from engine.data.document import Document
from engine.data.edits import delete_rows
from engine.model.raw import raw_coefficients
from engine.practice import Recipe, generate
from engine.solvers.catalogue import SOLVERS
from engine.stats.terms import estimates
from gui.solver.panel import SolverPanel
from gui.workspace import MY_LINE


@pytest.fixture
def player(app):
    player = app.window.findChild(SolverPanel).player
    look_ahead(app, player)
    return player


def look_ahead(app, player):
    app.qtbot.waitUntil(lambda: player.race.has_ended, timeout=30_000)


def line(app, key="descent gd"):
    model = app.workspace.overlays[key].model
    return raw_coefficients(model.design, model.coefficients)


def status(app):
    return app.find("solver_status").text()


def play_to_the_end(app, player):
    app.choose("Speed", "Fastest")
    if not player.is_playing:
        app.press("solver_play")
    app.qtbot.waitUntil(lambda: not player.is_playing, timeout=30_000)


def test_a_step_straight_after_launch_moves_the_line_the_path_and_the_loss(app):
    def pictures():
        return [app.find(name).viewport().grab().toImage() for name in ("scatter", "solver_contours", "solver_loss")]

    for number in (1, 2):
        before = pictures()
        app.press("solver_step")
        assert all(old != new for old, new in zip(before, pictures(), strict=True))
        assert status(app) == f"Step {number}"
    intercept, slope = line(app)
    assert app.shows("descent", 20, intercept + 20 * slope, reach=5)
    assert "old − rate × gradient = new" in app.text()


def test_play_ends_on_the_exact_line_and_back_scrub_and_reset_return(app, player):
    play_to_the_end(app, player)
    assert line(app) == pytest.approx(estimates(app.workspace.fit), rel=1e-6)
    assert status(app).startswith("Converged") and 24 < player.number < 100
    last = player.number
    app.press("solver_back")
    assert player.number == last - 1
    QTest.keyClick(app.find("Timeline"), Qt.Key.Key_Home)
    QTest.keyClick(app.find("Timeline"), Qt.Key.Key_Right)
    assert status(app) == "Step 1"
    app.press("solver_reset")
    assert status(app) == "At the start" and line(app)[1] == 0


def test_keys_bring_the_tab_forward_and_leaving_it_takes_the_line_away(app, player):
    app.show_tab("Working")
    app.qtbot.waitUntil(app.window.isActiveWindow)
    for key in (Qt.Key.Key_F7, Qt.Key.Key_F7, Qt.Key.Key_F6, Qt.Key.Key_F5):
        QTest.keyClick(app.window, key)
    assert player.number == 1 and player.is_playing and app.find("solver_step").isVisible()
    app.show_tab("Working")
    assert not player.is_playing and not app.workspace.overlays
    app.show_tab("Solver")
    assert "descent gd" in app.workspace.overlays


def test_dragging_on_the_contours_sets_the_start_live_in_a_still_frame(app, player):
    contours, seen = app.find("solver_contours"), []
    frame = contours.view_frame()
    app.drag((-20, 800), (-90, 1600), chart="solver_contours", midway=lambda: seen.append(len(player.race.stops)))
    intercept, slope = line(app)
    assert slope == pytest.approx(-90, abs=frame.pixel_size[0])
    assert intercept + slope * 89 / 6 == pytest.approx(1600, abs=frame.pixel_size[1])
    assert seen[0] > 1 and contours.view_frame() == frame
    QTest.keyClick(contours, Qt.Key.Key_Right)
    assert line(app)[1] > slope


def test_a_rate_past_the_mark_diverges_and_one_click_mends_it(app, player):
    QTest.keyClick(app.find("Learning rate slider"), Qt.Key.Key_End)
    look_ahead(app, player)
    assert app.workspace.solver.learning_rate > 2 and "will diverge" in status(app)
    play_to_the_end(app, player)
    assert status(app).startswith("Diverged") and "stable limit of 2" in app.text()
    app.press("solver_remedy")
    play_to_the_end(app, player)
    assert status(app).startswith("Converged") and app.workspace.solver.learning_rate is None


@pytest.mark.parametrize("text", ["fast", "0", "-1"])
def test_a_bad_rate_is_refused_and_the_old_one_stays(app, text):
    with app.qtbot.waitSignal(app.workspace.noticed):
        app.type("Learning rate", text)
    assert app.workspace.solver.learning_rate is None and app.find("Learning rate").text() == "0.2"


def test_an_overflowing_rate_shows_no_nan(app, player):
    app.type("Learning rate", "1e308")
    app.press("solver_step")
    app.window.grab()
    assert status(app) == "Diverged after 1 step" and "nan" not in app.text() and "inf" not in app.text()
    app.click_at(20, 2000)
    assert player.number == 0


def test_without_scaling_descent_is_still_far_and_offers_scaling(app, player):
    app.open_numbers(x=1e6 + np.arange(5), y=[1, 3, 5, 7, 10])
    app.press("Feature scaling")
    look_ahead(app, player)
    QTest.keyClick(app.find("Timeline"), Qt.Key.Key_End)
    assert status(app).startswith("Not converged")
    app.press("Turn scaling on")
    play_to_the_end(app, player)
    assert line(app) == pytest.approx(estimates(app.workspace.fit), rel=1e-6)


def test_an_edit_while_playing_moves_the_surface_and_descent_carries_on(app, player):
    for _ in range(3):
        app.press("solver_step")
    app.choose("Speed", "Slow")
    app.press("solver_play")
    before, best, number = line(app), player.race.surface.best, player.number
    app.click_at(35, 2200)
    assert player.is_playing and player.number == number and line(app) == pytest.approx(before)
    assert player.race.surface.best[0] > best[0] + 10
    play_to_the_end(app, player)
    assert line(app) == pytest.approx(estimates(app.workspace.fit), rel=1e-6)


def test_stochastic_steps_light_their_rows(app):
    app.choose("Solver", "Stochastic (SGD)")
    lit = []
    for _ in range(6):
        app.press("solver_step")
        lit += app.workspace.lit_rows.tolist()
        assert f"From row {lit[-1] + 1} only" in app.text()
    assert sorted(lit) == list(range(6))
    app.choose("Solver", "Mini-batch")
    app.type("Batch size", "3")
    app.press("solver_step")
    assert len(app.workspace.lit_rows) == 3


def test_a_race_puts_every_solver_on_the_scatter(app, player):
    for name in SOLVERS:
        app.run(f"race_{name}")
    app.press("solver_step")
    assert len({overlay.colour for overlay in app.workspace.overlays.values()}) == len(SOLVERS)
    assert "Newton's method: done in 1" in app.text()
    assert line(app, "descent newton") == pytest.approx(estimates(app.workspace.fit))
    app.run("race_newton")
    assert "descent newton" not in app.workspace.overlays


def test_descent_starts_from_my_line(app):
    app.run("my_line")
    assert app.find("solver_contours").my_place(app.window.findChild(SolverPanel).player.race.surface) is not None
    app.press("From my line")
    assert line(app) == pytest.approx(line(app, MY_LINE), abs=1e-9)


def test_the_pair_is_chosen_without_losing_the_run(app, player):
    app.open_sample("startups")
    app.press("solver_step")
    app.choose("Up", "city[Denver]")
    assert player.race.surface.labels == ["slope of research", "city[Denver]"] and player.number == 1
    app.choose("Up", "research")
    assert player.race.surface.labels == ["city[Denver]", "slope of research"]


def test_a_solver_that_does_not_apply_is_disabled_with_the_reason(app):
    app.open_numbers(x=[1, 2], y=[1, 3])
    box = app.find("Solver")
    item = box.model().item(box.findText("Mini-batch"))
    assert not item.isEnabled() and "third row" in item.toolTip()
    app.run("use_minibatch")
    assert "third row" in app.text() and not app.find("solver_step").isEnabled()
    app.open(Document.empty())
    assert status(app) == "Nothing to descend yet"


def test_large_logistic_data_descend_in_the_background_and_opening_cancels_them(app, player):
    app.open(generate(Recipe("classes", rows=30_000, noise=3)).document)
    assert player.race.landscape.is_estimated
    play_to_the_end(app, player)
    assert line(app) == pytest.approx(estimates(app.workspace.fit), rel=1e-5)
    app.workspace.set_solver(learning_rate=1e-6)
    app.open_sample("jackets")
    assert player.race.landscape.fit is app.workspace.fit and not app.workspace.overlays


@pytest.mark.parametrize(
    "change",
    [
        {"intercept": False},
        {"penalty": "lasso", "alpha": 1e5},
        {"degree": 5},
        {"degree": 3, "penalty": "ridge", "alpha": 1.0},
    ],
)
def test_other_models_step_and_paint(app, change):
    app.press("Feature scaling")
    app.workspace.set_spec("Change", replace(app.workspace.spec, **change))
    app.press("solver_step")
    app.window.grab()
    assert status(app) == "Step 1"


def test_the_working_follows_the_data_and_copies(app):
    app.open_numbers(**{"<b>x</b>": [1, 2, 3], "y": [2, 4, 9]})
    app.show_tab("Working")
    assert "x is <b>x</b>" in app.text()
    assert app.figures("Working for each row")["Σ"][:6] == ["6", "15", "0", "0", "2", "7"]
    app.press("Copy")
    assert "slope = Sxy / Sxx = 7 / 2 = 3.5\n" in QApplication.clipboard().text()
    app.click_at(1.5, 8)
    assert float(app.figures("Working for each row")["4"][0]) == pytest.approx(1.5, abs=0.01)
    app.open_numbers(x=range(100), y=[1] * 99 + [2])
    app.workspace.commit("Remove", app.workspace.document.with_data(delete_rows(app.workspace.data, np.array([99]))))
    app.qtbot.waitUntil(lambda: app.figures("Working for each row")["Σ"][1] == "99")


def test_practice_data_are_undoable_and_their_true_line_goes_with_them(app):
    before = app.workspace.document
    app.show_tab("Practice")
    app.type("Practice rows", "12")
    app.press("Generate")
    assert app.workspace.fit.count == 12 and line(app, "practice") == pytest.approx([2, 0.8])
    app.click_at(2, 6)
    assert app.workspace.fit.count == 13 and "practice" in app.workspace.overlays
    app.run("undo")
    app.run("undo")
    assert app.workspace.document is before and not app.workspace.overlays
    app.run("redo")
    assert "True:  y = 2 + 0.8 x" in app.text()
    app.open_sample("jackets")
    assert not app.workspace.overlays and "True:" not in app.text()
