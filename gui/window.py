"""The one window: lays out the panels and gathers their commands."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtGui import QCloseEvent, QKeySequence, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QMainWindow

from engine.samples import SAMPLES

from .actions import Actions, Command
from .export.commands import export_commands
from .files.controller import FileController
from .focus import FocusRing, order_by_area
from .help import help_commands
from .home import settings
from .layout import Layout, stacked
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


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        stored = settings()
        self.theme = theme = Theme(self, next((each for each in SCHEMES if each == stored.value("theme")), "system"))
        self.workspace = workspace = Workspace(self)
        self.files = FileController(self, workspace, theme)
        self.tabs = Tabs(workspace, theme)
        left = stacked(Scrolling(ModelPanel(workspace, theme)), TablePanel(workspace, theme))
        scatter = ScatterPanel(workspace, theme)
        self._areas = (left, scatter, self.tabs, Scrolling(Sidebar(workspace, theme)))
        self._layout = Layout(theme, *self._areas)
        self.setCentralWidget(stacked(self.files.bar, self._layout))
        scatter.scatter.setFocus()
        self.setStatusBar(Status(workspace))
        Toast(workspace, self)
        self._focus_ring = FocusRing(self)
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
        self._layout.restore(self, stored)
        workspace.open(SAMPLES[0].build(), SAMPLES[0].title)

    def start(self, path: Path | None) -> None:
        self.files.start(path)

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
                self._toggle_projector,
                "View",
                4,
                "F11",
                checked=lambda: theme.projector,
            ),
            Command("reset_layout", "Reset la&yout", self._layout.reset, "View", 4),
        ]

    def _refresh_commands(self) -> None:
        self.commands.refresh()

    def _toggle_projector(self) -> None:
        self.theme.set_projector(not self.theme.projector)
        self._layout.reset()

    def showEvent(self, event: QShowEvent) -> None:
        self.windowHandle().installEventFilter(self._focus_ring)

    def resizeEvent(self, event: QResizeEvent) -> None:
        before = self.theme.scale
        self.theme.fit_window(event.size())
        if self.theme.scale != before:
            self._layout.reset()

    def focusNextPrevChild(self, forwards: bool) -> bool:
        order_by_area(self, self._areas)
        return super().focusNextPrevChild(forwards)

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.files.confirm_close():
            event.ignore()
            return
        self.workspace.runner.close()
        stored = settings()
        stored.setValue("theme", self.theme.scheme)
        self._layout.remember(self, stored)
