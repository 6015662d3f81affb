import pytest

from gui.app import prepare
from gui.window import Window
from tests.gui.driver import Driver


@pytest.fixture(scope="session")
def qapp(qapp):
    prepare(qapp)
    return qapp


@pytest.fixture(autouse=True)
def private_folders(tmp_path, monkeypatch):
    """Keeps settings, logs and autosaves out of the user's own."""
    monkeypatch.setenv("SLOPEWISE_HOME", str(tmp_path / "home"))


@pytest.fixture
def app(qtbot):
    """The real window at 1280x720 on the jackets sample, with helpers that drive it."""
    window = Window()
    window.resize(1280, 720)
    with qtbot.waitExposed(window):
        window.show()
    window.activateWindow()
    driver = Driver(window, qtbot)
    driver.settle()
    yield driver
    window.theme.set_projector(False)
    window.workspace.history.setClean()
    window.close()
    window.deleteLater()
