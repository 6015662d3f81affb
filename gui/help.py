"""The Help menu."""

import html

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence, QTextCursor
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QMessageBox, QTextBrowser, QVBoxLayout, QWidget

from engine import __version__
from engine.problems import Problem, SlopewiseError

from .actions import Command
from .workspace import Workspace

ON_THE_SCATTER = {
    "Add a point": "Click",
    "Move a point": "Drag it",
    "Remove points": "Right-click, or Delete",
    "Select several": "Shift+drag",
    "Zoom": "Scroll",
    "Pan": "Drag the background, or Ctrl+arrows",
    "Move the crosshair": "Arrows; finely with Shift",
    "Go to the next point or handle": "Page Down, Page Up",
    "Add, pick up or put down": "Enter",
}


def help_commands(window: QWidget, workspace: Workspace) -> list[Command]:
    def change_launcher(install: bool) -> None:
        from engine.launcher import install_launcher, remove_launcher

        try:
            workspace.notify(Problem("launcher", install_launcher() if install else remove_launcher()))
        except SlopewiseError as error:
            workspace.notify(error.problem)

    return [
        Command("shortcuts", "&Shortcuts", lambda: _show_shortcuts(window), "Help", 0, "F1"),
        Command("install_launcher", "Add to the applications &menu", lambda: change_launcher(True), "Help", 1),
        Command("remove_launcher", "&Remove from the applications menu", lambda: change_launcher(False), "Help", 1),
        Command("about", "&About Slopewise", lambda: _show_about(window), "Help", 2),
    ]


def _show_shortcuts(window: QWidget) -> None:
    keys = {
        action.text().replace("&", "").rstrip("…"): action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        for action in window.findChildren(QAction)
        if not action.shortcut().isEmpty()
    }
    page = QTextBrowser()
    for title, table in (("On the scatter", ON_THE_SCATTER), ("Keys", keys)):
        rows = (
            f"<tr><td width=230>{html.escape(what)}</td><td>{html.escape(how)}</td></tr>" for what, how in table.items()
        )
        page.append(f"<h3>{title}</h3><table cellpadding=2>{''.join(rows)}</table>")
    page.moveCursor(QTextCursor.MoveOperation.Start)
    dialog, buttons = QDialog(window), QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
    dialog.setWindowTitle("Shortcuts")
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    buttons.rejected.connect(dialog.close)
    layout = QVBoxLayout(dialog)
    layout.addWidget(page)
    layout.addWidget(buttons)
    dialog.resize(540, 600)
    dialog.show()


def _show_about(window: QWidget) -> None:
    text = (
        f"<h3>Slopewise {__version__}</h3><p>Regression that you can touch.</p>"
        "<p>Built on Qt for Python (LGPL 3), pyqtgraph, NumPy, SciPy and pandas, with Material Design Icons. "
        "Your data never leave this computer.</p>"
    )
    QMessageBox.about(window, "About Slopewise", text)
