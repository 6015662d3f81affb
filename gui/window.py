"""The one window: lays out the panels and gathers their commands."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QMainWindow, QSplitter, QTabWidget, QWidget

from engine.samples import SAMPLES

from .actions import Actions, Command
from .theme import Theme
from .widgets import Panel
from .workspace import Workspace


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.theme, self.workspace = Theme(self), Workspace(self)
        self.tabs = QTabWidget()
        self.left = QSplitter(Qt.Orientation.Vertical)
        self.left.addWidget(QWidget())
        centre = QSplitter(Qt.Orientation.Vertical)
        centre.addWidget(QWidget())
        centre.addWidget(self.tabs)
        centre.setSizes([390, 250])
        whole = QSplitter()
        for widget in (self.left, centre, QWidget()):
            whole.addWidget(widget)
        whole.setSizes([280, 720, 280])
        self.setCentralWidget(whole)
        commands: list[Command] = []
        self.commands = Actions(self, [*commands, *(c for panel in self.findChildren(Panel) for c in panel.commands())])
        self.workspace.open(SAMPLES[0].build(), SAMPLES[0].title)

    def start(self, path: Path | None) -> None:
        pass

    def closeEvent(self, event: QCloseEvent) -> None:
        self.workspace.runner.close()
