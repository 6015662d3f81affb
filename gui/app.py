"""Starts the window."""

import gc
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from engine import __version__
from engine.resources import RESOURCES

from .unexpected import report_unexpected_errors
from .window import Window


def prepare(app: QApplication) -> None:
    app.setApplicationName("Slopewise")
    app.setApplicationVersion(__version__)
    app.setDesktopFileName("slopewise")
    app.setWindowIcon(QIcon(str(RESOURCES / "icons" / "slopewise.png")))
    app.setStyle("Fusion")  # the one style that follows our palette on every platform


def run(arguments: Sequence[str]) -> int:
    app = QApplication(["slopewise"])
    prepare(app)
    window = Window()
    report_unexpected_errors(window.workspace.notify)
    window.show()
    window.start(Path(arguments[0]) if arguments else None)
    gc.freeze()  # what start-up made lives as long as the app, so no collection need visit it
    return app.exec()
