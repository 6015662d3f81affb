import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QMenu, QMessageBox, QTableView

from engine.files.project import load_project, save_project
from engine.progress import checkpoint
from gui.files import saving, source
from gui.files.autosave import Autosave
from gui.table import headers
from gui.workspace import Workspace
from tests.gui.driver import LEFT, PLAIN

Button = QMessageBox.StandardButton
CSV = "a,b\n1,2\n2,4.5\n3,6\n"


@pytest.fixture
def csv(tmp_path):
    (tmp_path / "data.csv").write_text(CSV)
    return tmp_path / "data.csv"


@pytest.fixture
def answers(monkeypatch):
    """What the user will answer, in order: paths for file dialogs and buttons for questions."""
    waiting = []
    for dialog in ("getOpenFileName", "getSaveFileName"):
        monkeypatch.setattr(QFileDialog, dialog, lambda *_: (str(waiting.pop(0)), ""))
    monkeypatch.setattr(QMessageBox, "exec", lambda _: waiting.pop(0).value)
    yield waiting
    assert not waiting


def opened(app, path):
    app.window.files.open_path(path)
    app.settle()


def edit(app, text="77"):
    model = app.find("data_table").model()
    assert model.setData(model.index(0, 0), text)


def test_an_ordinary_file_opens_quietly_and_is_remembered(app, csv, answers):
    answers.append(csv)
    app.run("open")
    assert app.workspace.data.names == ["a", "b"] and not app.window.files.bar.isVisible()
    assert app.window.windowTitle().startswith("data.csv") and not app.window.isWindowModified()
    app.run("sample_salary")
    assert "one more year" in app.text()
    menu = app.window.findChild(QMenu, "recent_files")
    menu.aboutToShow.emit()
    menu.actions()[0].trigger()
    app.settle()
    assert app.workspace.name == "data.csv"


def test_a_dropped_file_opens(app, csv):
    content = QMimeData()
    content.setUrls([QUrl.fromLocalFile(csv)])
    for kind in (QDragEnterEvent, QDropEvent):
        event = kind(QPointF(600, 200), Qt.DropAction.CopyAction, content, LEFT, PLAIN)
        QApplication.sendEvent(app.window.windowHandle(), event)
    app.settle()
    assert app.workspace.name == "data.csv"


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [("gone.csv", None, "Check the path"), ("empty.csv", b"", "empty"), ("bad.slopewise", b"PK", "damaged")],
)
def test_a_bad_file_leaves_the_work_open(app, tmp_path, name, content, said):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    before = app.workspace.document
    opened(app, tmp_path / name)
    assert app.workspace.document is before and said in app.text()


def test_the_preview_changes_the_reading(app, tmp_path):
    (tmp_path / "odd.csv").write_bytes("день;код;y\n03/04/2024;1;0,5\n05/06/2024;2;1,5\n".encode("cp1251"))
    opened(app, tmp_path / "odd.csv")
    assert "not UTF-8" in app.text()
    app.press("Reading options…")
    app.choose("Encoding", "cp1251: Cyrillic")
    app.choose("Date order", "mdy: month first")
    app.choose("Column", "код")
    app.choose("Kind", "category")
    assert "код" not in app.workspace.data
    head = app.find("reading_preview").findChild(QTableView).model()
    assert [head.data(head.index(0, at), Qt.ItemDataRole.TextAlignmentRole) for at in (1, 2)] == [
        headers.LEFT,
        headers.RIGHT,
    ]
    app.find("reading_preview").accept()
    day, code, _ = app.workspace.data.columns
    assert (day.name, day.text(day.values.at(0)), code.kind) == ("день", "2024-03-04", "category")


def test_loading_can_be_cancelled(app, csv, monkeypatch):
    def endless(*_):
        while not threading.Event().wait(0.005):
            checkpoint()

    monkeypatch.setattr(source, "open_file", endless)
    before = app.workspace.document
    app.window.files.open_path(csv)
    app.workspace.runner.stop(*app.workspace.runner.labelled_jobs())
    app.settle()
    assert app.workspace.document is before and not app.window.files.bar.isVisible()


def test_pasting_into_an_empty_document_reads_a_table(app):
    app.run("new")
    QApplication.clipboard().setText("city\tprice\nOslo\t$1,200.50\nRome\t$900\n")
    app.run("paste")
    assert app.workspace.data["price"].values.to_array().tolist() == [1200.5, 900]
    assert app.window.isWindowModified()


def test_a_project_holds_everything_and_the_opened_file_is_untouched(app, csv, tmp_path, answers):
    opened(app, csv)
    table = app.find("data_table")
    table.setFocus()
    table.setCurrentIndex(table.model().index(0, 0))
    QTest.keyClick(table, "9")  # still in the editor
    app.workspace.set_view(residuals=True)
    app.workspace.set_solver(learning_rate=0.1 + 0.2)
    answers.append(tmp_path / "work")
    app.run("save")
    view, solver = app.workspace.view, app.workspace.solver
    assert not app.window.isWindowModified() and csv.read_text() == CSV
    app.run("new")
    opened(app, tmp_path / "work.slopewise")
    assert (app.workspace.view, app.workspace.solver) == (view, solver)
    assert app.workspace.data["a"].values.at(0) == 9
    edit(app)
    app.run("save")
    assert load_project(tmp_path / "work.slopewise").document.data["a"].values.at(0) == 77
    answers.extend([tmp_path / "data", Button.No, tmp_path / "copy"])
    app.run("save_table")
    app.run("save_table")
    assert csv.read_text() == CSV and (tmp_path / "copy.csv").read_text() == CSV.replace("1,2", "77,2")


@pytest.mark.parametrize("command", ["new", "sample_curve", "quit"])
def test_unsaved_work_is_dropped_only_on_request(app, tmp_path, answers, command):
    edit(app)
    before = app.workspace.document
    answers.extend([Button.Cancel, Button.Save, tmp_path / "no folder" / "work.slopewise"])
    app.run(command)
    app.run(command)
    assert app.workspace.document is before and app.window.isVisible() and app.window.isWindowModified()
    assert "Could not save" in app.text()
    answers.extend([Button.Save, tmp_path / "work.slopewise"])
    app.window.commands[command].trigger()
    assert load_project(tmp_path / "work.slopewise").document.data.columns[0].values.at(0) == 77
    assert app.workspace.document is not before or not app.window.isVisible()


def test_an_edit_during_a_save_stays_unsaved(app, tmp_path, answers, monkeypatch):
    gate = threading.Event()
    monkeypatch.setattr(saving, "save_project", lambda *work: gate.wait(10) and save_project(*work))
    answers.append(tmp_path / "work.slopewise")
    app.window.commands["save"].trigger()
    edit(app)
    gate.set()
    app.settle()
    assert app.window.isWindowModified()


DOOMED = """
from PySide6.QtWidgets import QApplication, QTableView
from gui.window import Window
app = QApplication(["slopewise", "-platform", "offscreen"])
window = Window()
window.start(None)
model = window.findChild(QTableView, "data_table").model()
model.setData(model.index(0, 0), "0.30000000000000004")
app.exec()
"""


def test_work_comes_back_after_a_kill_but_not_from_a_living_window(app, tmp_path):
    folder = tmp_path / "home" / "autosave"
    with subprocess.Popen([sys.executable, "-c", DOOMED], cwd=Path(__file__).parents[2]) as other:
        try:
            app.qtbot.waitUntil(lambda: any(folder.glob("*/work.slopewise")), timeout=60_000)
            app.window.start(None)
            assert "unsaved work" not in app.text()
        finally:
            other.kill()
    app.window.start(None)
    app.settle()
    assert "unsaved work on “Jackets" in app.text()
    third = Autosave(Workspace(app.window))
    third.find_orphans()
    assert not third.orphans
    app.press("Restore")
    assert np.array_equal(app.workspace.data.columns[0].values.to_array(), [0.1 + 0.2, 5, 0, 4, 40, 30])
    assert app.window.isWindowModified() and any(folder.glob("*/work.slopewise"))
    app.workspace.history.setClean()
    assert app.window.close() and not any(folder.iterdir())


def test_saving_a_table_offers_a_project_beside_it(app, csv, monkeypatch):
    opened(app, csv)
    edit(app)
    seen = []
    with monkeypatch.context() as patch:
        patch.setattr(QMessageBox, "exec", lambda box: seen.append(box.text()) or Button.Save.value)
        patch.setattr(QFileDialog, "getSaveFileName", lambda *given: seen.append(Path(given[2])) or ("", ""))
        app.run("new")
    assert seen == ["Save your work on “data.csv” as a project?", csv.with_suffix(".slopewise")]
