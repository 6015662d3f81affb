import csv
import io
import json
import re
import shutil
import subprocess

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog

from engine.data.document import Document
from engine.data.edits import set_cells
from gui.export.offers import OFFERS
from gui.export.pictures import PNG_SCALE
from tests.export.cases import CASES

CONTROL, SHIFT = Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.ShiftModifier


def pick(app, name):
    if not app.window.findChild(QDialog, "export_dialog") or not app.find("export_dialog").isVisible():
        app.run("export")
    formats = app.find("Format")
    item = formats.item([offer.name for offer in OFFERS].index(name))
    QTest.mouseClick(formats.viewport(), Qt.MouseButton.LeftButton, pos=formats.visualItemRect(item).center())
    app.settle()


@pytest.fixture
def saved(app, tmp_path, monkeypatch):
    def save(name):
        monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / name), ""))
        pick(app, name)
        app.press("Save…")
        (path,) = tmp_path.glob(f"{name}.*")
        return path

    return save


def test_the_shortcuts_copy_the_equation_and_open_the_dialog(app, qtbot):
    qtbot.waitUntil(app.window.isActiveWindow)
    QTest.keyClick(app.window, Qt.Key.Key_C, CONTROL | SHIFT)
    intercept, slope = re.fullmatch(r"sold = (\S+) − (\S+) temperature", QApplication.clipboard().text()).groups()
    columns = (app.workspace.data[name].values.to_array() for name in ("temperature", "sold"))
    np.testing.assert_allclose([-float(slope), float(intercept)], np.polyfit(*columns, 1), rtol=1e-13)
    QTest.keyClick(app.window, Qt.Key.Key_E, CONTROL)
    app.settle()
    assert "sold = 2229.2 − 57.022 temperature" in app.find("export_preview").toPlainText()


def test_every_offer_saves(app, saved):
    paths = {offer.name: saved(offer.name) for offer in OFFERS}
    assert all(paths[offer.name].suffix == offer.suffix and paths[offer.name].stat().st_size for offer in OFFERS)
    slope = json.loads(paths["json"].read_text())["terms"][1]["estimate"]
    assert float(list(csv.DictReader(io.StringIO(paths["csv"].read_text())))[1]["estimate"]) == slope
    assert slope == pytest.approx(-57.022, abs=1e-3)


def test_copy(app):
    pick(app, "excel-formula")
    app.press("Copy")
    assert QApplication.clipboard().text() == app.find("export_preview").toPlainText().strip()
    assert "“temperature” in A2" in app.text()
    pick(app, "png")
    app.press("Copy")
    assert QApplication.clipboard().image().size() == app.find("scatter").size() * PNG_SCALE
    pick(app, "xlsx")
    assert not app.find("Copy").isEnabled()
    QApplication.clipboard().clear()


def test_pictures_show_the_points_where_the_screen_has_them(app, saved):
    chart, drawing = app.find("scatter"), saved("svg")
    from_svg = QImage(chart.size(), QImage.Format.Format_RGB32)
    with QPainter(from_svg) as painter:
        QSvgRenderer(str(drawing)).render(painter)
    blue = app.window.theme.colour("points")
    for image, scale in ((from_svg, 1), (QImage(str(saved("png"))), PNG_SCALE)):
        for point in ((10, 1000), (0, 2500), (40, 100)):
            assert abs(image.pixelColor((chart.to_pixels(*point) * scale).toPoint()).hue() - blue.hue()) < 8
    text = drawing.read_text()
    assert "sold = 2229.2" in text and "Click to add" not in text
    assert "Click to add" in app.text()


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="Poppler is not installed")
def test_the_pdf_holds_the_report_with_names_as_text(app, saved):
    app.open(CASES["awkward"])
    done = subprocess.run(["pdftotext", saved("pdf"), "-"], capture_output=True, text=True, check=True)
    for words in ("Regression of </td>'y'", "<b>x</b>[=1+1]", "Durbin-Watson", "normal quantile"):
        assert words in done.stdout


def test_a_stale_fit_is_never_offered(app):
    x = np.random.RandomState(0).normal(size=30_000)
    app.open_numbers(x=x, y=2 * x)
    pick(app, "json")
    workspace = app.workspace
    workspace.commit("Edit", workspace.document.with_data(set_cells(workspace.data, np.array([0]), {"y": 1e6})))
    assert not app.find("Save…").isEnabled() and not app.find("Copy").isEnabled()
    app.run("copy_equation")
    slope = np.polyfit(x, workspace.data["y"].values.to_array(), 1)[0]
    assert float(QApplication.clipboard().text().split()[-2]) == pytest.approx(abs(slope))
    assert json.loads(app.find("export_preview").toPlainText())["terms"][1]["estimate"] == pytest.approx(slope)


def test_without_a_fit_it_says_why(app):
    app.open(Document.empty())
    app.run("export")
    assert "There is nothing to export yet. There are no rows" in app.text()
    assert not app.find("Save…").isEnabled()


def test_a_failed_save_is_explained(app, tmp_path, monkeypatch):
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "missing" / "a.json"), ""))
    pick(app, "json")
    app.press("Save…")
    assert "Could not save" in app.text()


def test_opening_another_file_closes_the_dialog(app):
    pick(app, "html")
    app.open_numbers(x=[1, 2, 3], y=[1, 3, 2])
    assert not app.find("export_dialog").isVisible()
