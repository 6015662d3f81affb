"""The one window: lays out the panels and gathers their commands."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QByteArray, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QKeySequence
from PySide6.QtWidgets import QMainWindow, QSplitter, QVBoxLayout, QWidget

from engine.samples import SAMPLES

from .actions import Actions, Command
from .export.commands import export_commands
from .files.controller import FileController
from .help import help_commands
from .home import settings
from .panels.model import ModelPanel
from .panels.problems import Toast
from .panels.sidebar import Sidebar
from .plot.panel import ScatterPanel
from .status import Status
from .table.panel import TablePanel
from .tabs import Tabs
from .theme import SCHEMES, Theme
from .toolbar import Toolbar
from .widgets import Panel, Scrolling
from .workspace import Workspace

SIZE = (1280, 720)
# The parts of each splitter at that size.
SIZES = {"columns": [290, 700, 290], "centre": [380, 250]}


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.theme, self.workspace = theme, workspace = Theme(self), Workspace(self)
        self.files = FileController(self, workspace, theme)
        self.tabs = Tabs(workspace, theme)
        self._splitters: dict[str, QSplitter] = {}
        self._lay_out()
        self.setStatusBar(Status(workspace))
        Toast(workspace, self)
        self.commands = Actions(
            self,
            [
                *self.files.commands(),
                *export_commands(self, workspace, theme),
                *(command for panel in self.findChildren(Panel) for command in panel.commands()),
                *self.tabs.commands(),
                *self._own_commands(),
                *help_commands(self, workspace),
            ],
        )
        self.files.attach(self.commands)
        self.addToolBar(Toolbar(self.commands, theme))
        # One edit sends several of these signals, and one refresh serves them all.
        self._refresher = QTimer(self, singleShot=True, interval=0)
        self._refresher.timeout.connect(self._refresh_commands)
        for signal in (workspace.fit_changed, workspace.selection_changed, workspace.settings_changed):
            signal.connect(self._refresher.start)
        for menu in self.commands.menus.values():
            menu.aboutToShow.connect(self._refresh_commands)
        self._restore()
        workspace.open(SAMPLES[0].build(), SAMPLES[0].title)

    def start(self, path: Path | None) -> None:
        self.files.start(path)

    def _lay_out(self) -> None:
        workspace, theme = self.workspace, self.theme
        left = _stacked(Scrolling(ModelPanel(workspace, theme)), TablePanel(workspace, theme))
        scatter = ScatterPanel(workspace, theme)
        centre = self._split("centre", Qt.Orientation.Vertical, 0, scatter, self.tabs)
        columns = self._split(
            "columns", Qt.Orientation.Horizontal, 1, left, centre, Scrolling(Sidebar(workspace, theme))
        )
        self.setCentralWidget(_stacked(self.files.bar, columns))
        scatter.scatter.setFocus()

    def _split(self, name: str, orientation: Qt.Orientation, growing: int, *parts: QWidget) -> QSplitter:
        splitter = self._splitters[name] = QSplitter(orientation, childrenCollapsible=False)
        for index, part in enumerate(parts):
            splitter.addWidget(part)
            splitter.setStretchFactor(index, 3 if index == growing else 1)
        return splitter

    def _own_commands(self) -> list[Command]:
        history, theme, keys = self.workspace.history, self.theme, QKeySequence.StandardKey
        return [
            Command("undo", "&Undo", history.undo, "Edit", 0, keys.Undo, history.canUndo),
            Command("redo", "&Redo", history.redo, "Edit", 0, keys.Redo, history.canRedo),
            Command("quit", "&Quit", self.close, "File", 9, "Ctrl+Q"),
            *(
                Command(
                    f"theme_{scheme}",
                    scheme.capitalize(),
                    partial(theme.set_scheme, scheme),
                    "View/Theme",
                    4,
                    checked=partial(theme.has_scheme, scheme),
                )
                for scheme in SCHEMES
            ),
            Command(
                "projector",
                "&Large, for a projector",
                lambda: theme.set_projector(not theme.projector),
                "View",
                4,
                "F11",
                checked=lambda: theme.projector,
            ),
            Command("reset_layout", "Reset la&yout", self._reset_layout, "View", 4),
        ]

    def _refresh_commands(self) -> None:
        self.commands.refresh()

    def _reset_layout(self) -> None:
        for name, splitter in self._splitters.items():
            splitter.setSizes([size * 10 for size in SIZES[name]])  # too large, so they are scaled to fit

    def _restore(self) -> None:
        stored = settings()
        self.resize(*SIZE)
        self._reset_layout()
        for name, restore in (
            ("geometry", self.restoreGeometry),
            *((name, splitter.restoreState) for name, splitter in self._splitters.items()),
        ):
            if isinstance(state := stored.value(f"layout/{name}"), QByteArray):
                restore(state)
        self.theme.set_scheme(next((scheme for scheme in SCHEMES if scheme == stored.value("theme")), "system"))

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.files.confirm_close():
            event.ignore()
            return
        self.workspace.runner.close()
        stored = settings()
        stored.setValue("theme", self.theme.scheme)
        stored.setValue("layout/geometry", self.saveGeometry())
        for name, splitter in self._splitters.items():
            stored.setValue(f"layout/{name}", splitter.saveState())


def _stacked(upper: QWidget, growing: QWidget) -> QWidget:
    stack = QWidget()
    layout = QVBoxLayout(stack)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(0)
    layout.addWidget(upper)
    layout.addWidget(growing, 1)
    return stack
