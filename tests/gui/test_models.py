"""Every kind of model, set up through the window's controls."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog
from sklearn.linear_model import LinearRegression
from sklearn.metrics import confusion_matrix
from sklearn.model_selection import KFold, cross_val_score, train_test_split

from engine.cli import cli
from engine.data.dataset import TEST
from engine.stats.terms import estimates
from tests.gui.driver import LEFT, PLAIN


def values(app, *names):
    return np.column_stack([app.workspace.data[name].values.to_array() for name in names]).squeeze()


def click_predictor(app, name, tick=True):
    predictors = app.find("Predictors")
    area = predictors.visualItemRect(predictors.findItems(name, Qt.MatchFlag.MatchExactly)[0])
    QTest.mouseClick(predictors.viewport(), LEFT, PLAIN, QPoint(area.left() + (10 if tick else 80), area.center().y()))
    app.settle()


def test_sidebar_figures_and_their_full_precision_copy(app):
    reference = sm.OLS(values(app, "sold"), sm.add_constant(values(app, "temperature"))).fit()
    metrics = app.figures("Metrics")
    assert metrics["n"] == ["6"]
    assert float(metrics["R²"][0]) == pytest.approx(reference.rsquared, rel=1e-4)
    assert float(metrics["MAE"][0]) == pytest.approx(np.abs(reference.resid).mean(), rel=1e-4)
    assert app.figures("Coefficients")["slope"][0] == "-57.022"
    table = app.find("Coefficients")
    table.setCurrentCell(2, 1)
    QTest.keySequence(table, QKeySequence.StandardKey.Copy)
    assert float(QApplication.clipboard().text()) == pytest.approx(reference.params[1], rel=1e-14)


def test_undefined_is_a_dash_with_its_reason(app):
    app.open_numbers(x=[1, 2, 3], y=[0.1, 0.1, 0.1])
    assert app.figures("Metrics")["R²"] == ["–"]
    assert "does not vary" in app.find("Metrics").item(1, 1).toolTip()


def test_choosing_the_predictor_as_target_swaps_them(app):
    app.choose("Target", "temperature")
    assert app.find("equation").text().startswith("temperature = ")
    assert app.workspace.spec.predictor_names == ["sold"]


def test_split_has_scikit_learns_rows_and_a_new_point_trains(app):
    app.open_sample("salary")
    app.type("Test size", "10")
    app.type("Seed", "7")
    x, y = values(app, "years")[:, None], values(app, "salary")
    train, test = train_test_split(np.arange(30), test_size=0.1, random_state=7)
    score = LinearRegression().fit(x[train], y[train]).score(x[test], y[test])
    assert float(app.figures("Metrics")["R²"][1]) == pytest.approx(score, rel=1e-4)
    app.click_at(2, 100_000)
    assert np.flatnonzero(app.workspace.data.flags.to_array() == TEST).tolist() == sorted(test)
    assert "28 of 31 rows used: 3 for testing" in app.text()


def test_degree_pin_and_ridge(app):
    app.open_sample("salary")
    app.run("pin")
    for _ in range(2):
        QTest.keyClick(app.find("Degree"), Qt.Key.Key_Right)
    expected = np.polyfit(values(app, "years"), values(app, "salary"), 3)[::-1]
    np.testing.assert_allclose(estimates(app.workspace.fit), expected, rtol=1e-8)
    assert "A: Linear" in app.figures("Pinned fits")
    assert app.workspace.overlays["pin A"].model.design.width == 2
    app.choose("Penalty", "Ridge")
    app.type("Alpha", "-1")
    assert "from 0 up" in app.text()
    app.type("Alpha", "0.5")
    assert app.workspace.fit.alpha == 0.5
    assert "p" not in app.figures("Coefficients")[""]


def test_dragging_alpha_is_one_undo_and_the_marks_can_be_taken(app):
    app.open_sample("few_matter")
    app.show_tab("Penalty")
    curve = app.workspace.fit.alpha_curve
    app.drag((-2, 0), (0, 0), chart="Coefficient paths")
    assert app.workspace.spec.alpha == pytest.approx(1, rel=0.05)
    assert np.flatnonzero(estimates(app.workspace.fit)).tolist() == [0, 1, 5, 12]
    app.run("undo")
    assert app.workspace.spec.alpha is None
    app.press(f"Use 1 SE: {curve.one_standard_error:.3g}")
    assert app.workspace.fit.alpha == curve.one_standard_error > curve.best


def test_error_against_degree_finds_the_parabola(app):
    app.open_sample("curve")
    app.show_tab("Penalty")
    app.press("Use 1 SE: 2")
    assert app.workspace.spec.degree == 2


def test_inference_tab_agrees_with_the_references(app):
    app.open_sample("salary")
    app.show_tab("Inference")
    app.press("More options")
    app.choose("Standard errors", "Robust (HC3)")
    x, y = values(app, "years"), values(app, "salary")
    reference = sm.OLS(y, sm.add_constant(x)).fit(cov_type="HC3")
    assert float(app.figures("Term table")["years"][1]) == pytest.approx(reference.bse[1], rel=5e-3)
    folds = KFold(5, shuffle=True, random_state=0)
    error = -cross_val_score(LinearRegression(), x[:, None], y, cv=folds, scoring="neg_mean_squared_error").mean()
    assert f"5-fold cross-validated MSE: {error:.0f}" in app.text()


def test_a_click_adds_a_row_at_the_held_values(app):
    app.open_sample("startups")
    app.type("Value of marketing", "50")
    app.choose("Value of city", "Denver")
    assert "Points are raw data. The fit is drawn at marketing = 50" in app.text()
    app.choose("Show", "Adjusted for the others")
    app.click_at(20, 170)
    data = app.workspace.data
    assert (data["marketing"].values.at(60), data["city"].text(data["city"].values.at(60))) == (50, "Denver")
    points = app.find("scatter").cloud.picture.points
    slope = estimates(app.workspace.fit)[2]
    np.testing.assert_allclose(points.y, values(app, "profit") - slope * (values(app, "marketing") - 50))
    app.choose("Show", "Actual against predicted")
    app.click_at(40, 170)
    assert app.workspace.data.size == 61
    assert "cannot be placed by hand" in app.text()


def test_reference_level_and_ordinal_codes(app):
    app.open_sample("startups")
    click_predictor(app, "city", tick=False)
    app.choose("Category coding", "Against Denver")
    assert {"city[Austin]", "city[Boston]"} <= set(app.figures("Coefficients"))
    app.choose("Category coding", "Ordinal codes 0, 1, 2…")
    reference = sm.OLS(values(app, "profit"), sm.add_constant(values(app, "research", "marketing", "city"))).fit()
    np.testing.assert_allclose(estimates(app.workspace.fit), reference.params)


def test_a_failed_log_offers_its_remedy(app):
    app.press("Take its logarithm")
    assert "zero or negative in row 3" in app.text()
    app.press("Drop the log")
    assert app.find("equation").text().startswith("sold = 2229.2")


def test_logistic_clicks_snap_and_regions_paint(app):
    app.open_sample("pass_fail")
    app.click_at(1, 0.7)
    assert values(app, "result")[-1] == 1
    app.run("undo")
    click_predictor(app, "sleep hours")
    app.choose("Paint", "fail")
    app.click_at(10.4, 9.3)
    assert values(app, "result", "study hours", "sleep hours")[-1] == pytest.approx([0, 10.4, 9.3], abs=0.05)
    intercept, study, sleep = estimates(app.workspace.fit)
    assert app.shows("fit", -(intercept + sleep * 3.6) / study, 3.6)


def test_threshold_moves_the_confusion_matrix(app):
    app.open_sample("pass_fail")
    app.show_tab("Classify")
    QTest.keyClick(app.find("Threshold"), Qt.Key.Key_PageUp)
    reference = sm.Logit(values(app, "result"), sm.add_constant(values(app, "study hours"))).fit(disp=0)
    expected = confusion_matrix(values(app, "result"), reference.predict() >= 0.54)
    shown = app.figures("Confusion matrix")
    assert [shown["is fail"], shown["is pass"]] == expected.astype(str).tolist()


def test_separated_classes_are_named_and_still_drawn(app):
    app.open_numbers(x=[1, 2, 3, 4], y=[0, 0, 1, 1])
    app.choose("Model", "Logistic (two classes)")
    assert "Separation" in app.text()
    assert app.shows("fit", 2.5, 0.5, reach=4)
    app.press("Use ridge")
    assert "Separation" not in app.text()


def test_typed_prediction_with_interval_mark_and_extrapolation(app):
    app.type("Value of temperature", "15")
    reference = sm.OLS(values(app, "sold"), sm.add_constant(values(app, "temperature"))).fit()
    lower, upper = reference.get_prediction([1, 15]).conf_int(obs=True)[0]
    assert app.find("prediction").text() == "sold = 1373.83"
    assert f"{lower:.5g} to {upper:.5g}" in app.text()
    assert app.shows("text", 15, 2000)
    assert "extrapolates" not in app.text()
    app.type("Value of temperature", "60")
    assert "extrapolates" in app.text()


def test_a_saved_model_predicts_typed_values_and_a_file(app, tmp_path, monkeypatch):
    table, model, output = tmp_path / "table.csv", tmp_path / "model.json", tmp_path / "out.csv"
    table.write_text("a,b\n1,3\n2,5\n4,9\n")
    with pytest.raises(SystemExit):
        cli(["fit", str(table), "--format", "json", "--output", str(model)])
    chosen = iter([model, table])
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_, **__: (str(next(chosen)), ""))
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_, **__: (str(output), ""))
    app.run("load_model")
    app.type("Value of a", "3")
    assert app.find("prediction").text() == "b = 7"
    app.run("predict_file")
    assert pd.read_csv(output)["prediction"].tolist() == [3, 5, 9]
