"""Nothing clipped, stale or misleading."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QToolBar

from engine.data.document import Document
from gui.panels.problems import ProblemCard


def change(app, **changes):
    app.workspace.set_spec("Change", replace(app.workspace.spec, **changes))
    app.settle()


@pytest.mark.parametrize("size", [(1280, 720), (1920, 1080)])
def test_the_projector_keeps_names_and_buttons_in_sight(app, size):
    app.run("projector")
    app.window.resize(*size)
    app.settle()
    assert app.window.theme.scale == {1280: 1.25, 1920: 1.75}[size[0]]
    table, toolbar = app.find("Coefficients"), app.window.findChild(QToolBar)
    assert table.columnWidth(0) > table.fontMetrics().horizontalAdvance("intercept")
    assert toolbar.widgetForAction(app.window.commands["export"]).isVisible()
    summary = app.find("column_summary")
    assert summary.height() >= summary.heightForWidth(summary.width())


def test_long_names_and_extreme_numbers_stay_readable(app):
    x = np.random.default_rng(0).normal(size=(3, 40))
    app.open_numbers(
        **{"research spend in dollars": x[0] * 1e9, "research staff": x[1] * 1e-9, "y": x[0] + 5 * x[1] + x[2] / 1e3}
    )
    table = app.find("Coefficients")
    assert table.columnWidth(0) > table.fontMetrics().horizontalAdvance("research staff")
    assert not table.isColumnHidden(1)
    assert not table.horizontalScrollBar().isVisible()
    assert app.figures("Coefficients")["research staff"][0].endswith("e+09")
    assert 0.999999 < float(app.figures("Metrics")["R²"][0]) < 1


def test_a_column_comes_back_when_long_numbers_go(app, qtbot):
    table = app.find("Coefficients")
    app.open_numbers(x=np.arange(5.0) * 1e-90, y=np.array([1, 3, 2, 5, 4.7]) * -1.23456e20)
    assert table.isColumnHidden(2)
    app.open_sample("jackets")
    qtbot.waitUntil(lambda: not table.isColumnHidden(2))


def test_a_problem_uses_the_width_of_its_card(app):
    change(app, degree=8)
    card = next(card for card in app.window.findChildren(ProblemCard) if card.isVisible())
    assert card.text.width() > 0.9 * card.width()


def test_predict_keeps_its_field_still_and_drops_it_with_its_table(app):
    field = app.find("Value of temperature")
    place = field.pos()
    app.type("Value of temperature", "900")
    assert "extrapolates" in app.text()
    assert field.pos() == place
    QTest.keyClicks(field, "1")  # left half typed
    app.open(Document.empty())
    with pytest.raises(LookupError):
        app.find("Value of temperature")
    assert app.workspace.view.held == {}


def test_a_flat_fit_by_cross_validation_is_explained(app):
    app.open_numbers(
        x=np.array([0.92, 1.71, 2.49, 3.44, 4.39, 5.33, 6.28, 7.22, 8.17, 9.12]),
        y=np.array([1.04, 2.07, 2.24, 3.78, 4.13, 5.84, 5.5, 7.22, 1.04, 8.94]),
    )
    change(app, degree=10, penalty="ridge")
    assert "nearly flat" in app.text()
    app.press("Try α = 0.1")
    assert float(app.figures("Metrics")["R²"][0]) > 0.3
    assert "nearly flat" not in app.text()


def test_a_faint_penalty_by_cross_validation_is_explained(app):
    app.open_sample("curve")
    change(app, degree=9, penalty="ridge")
    assert "almost no penalty" in app.text()
    assert "fertiliser²" in app.figures("Coefficients")


def test_the_legend_names_bands_or_says_why_there_are_none(app):
    legend = app.find("scatter").legend
    app.run("prediction_band")
    assert [entry.label for entry in legend.entries] == ["95% prediction"]
    change(app, penalty="ridge")
    assert [entry.label for entry in legend.entries] == ["A penalised fit has no bands"]


def test_large_round_ticks_are_short(app):
    axis = app.find("scatter").y_axis
    assert axis.tickStrings([0, 5e8, 1e9], 1, 5e8) == ["0", "0.5B", "1B"]
    assert axis.tickStrings([1e6, 1e6 + 10], 1, 10) == ["1000000", "1000010"]


def test_coefficients_beyond_float_range_are_reported_in_place(app):
    app.open_numbers(x=np.arange(1.0, 9) * 1e-170, y=np.array([1, 3, 2, 5, 4, 7, 9, 8.0]))
    change(app, degree=2)
    for tab in ("Inference", "Working", "Checks", "Penalty"):
        app.show_tab(tab)
    assert app.workspace.fitter.error.message in app.find("scatter").legend.message


def test_the_contours_stay_round_as_points_are_added(app):
    app.open(Document.empty())
    for x in range(1, 10):
        app.click_at(x, 0.8 * x + x % 2)
    app.settle()
    contours = app.find("solver_contours")
    across, up = contours.view_frame().pixel_size
    assert up / across == pytest.approx(contours.player.race.surface.aspect, rel=0.3)


def test_a_penalised_fit_says_why_it_has_no_tests(app):
    app.open_sample("few_matter")
    app.show_tab("Inference")
    assert app.figures("Term table")[""] == ["estimate", "standardised"]
    assert "no standard errors" in app.text()


def test_metrics_and_pins_say_when_they_are_of_a_logarithm(app):
    app.run("pin")
    change(app, log_target=True)
    app.run("pin")
    assert "Metrics, of the log of y" in app.text()
    names = [name.strip() for name in app.figures("Pinned fits")]
    assert names == ["A: Linear", "train, n = 6", "B: Linear, log y", "train, log y, n = 6"]


def test_the_training_curve_is_drawn_at_its_true_height(app):
    app.open_numbers(x=np.arange(10.0), y=[1.3, 2.5, 2.2, 4.1, 3.9, 5.8, 5.5, 7.4, 1.2, 8.8])
    change(app, degree=9, penalty="ridge", alpha=1e-6)
    app.show_tab("Penalty")
    errors, paths = app.find("Cross-validated error"), app.find("Coefficient paths")
    assert errors.y_axis.logMode and abs(errors.width() - paths.width()) <= 1
    assert 10 ** errors.sketch.shapes[2].y[-1] == pytest.approx(float(app.figures("Metrics")["MSE"][0]), rel=1e-4)


def test_the_working_is_hidden_with_the_best_line(app):
    app.show_tab("Working")
    app.run("best_line")
    assert "57.02" not in app.text()
    app.run("best_line")
    assert "Sxy / Sxx" in app.text().replace("&nbsp;", " ")
