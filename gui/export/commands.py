"""The window's export commands."""

from PySide6.QtWidgets import QApplication, QWidget

from engine.fit import Fit
from engine.problems import Problem

from ..actions import Command
from ..theme import Theme
from ..workspace import Workspace


def export_commands(window: QWidget, workspace: Workspace, theme: Theme) -> list[Command]:
    """What they need is imported on first use, to keep the start quick."""

    def export() -> None:
        from .dialog import ExportDialog

        (window.findChild(ExportDialog) or ExportDialog(window, workspace)).show()

    def copy_equation(fit: Fit) -> None:
        from engine.export.equation import exact_equation

        QApplication.clipboard().setText(exact_equation(fit))
        workspace.notify(Problem("copied", "The equation is copied, with every digit."))

    return [
        Command("export", "&Export…", export, "File", 2, "Ctrl+E"),
        Command(
            "copy_equation",
            "Copy e&quation",
            lambda: workspace.fitter.when_final(copy_equation),
            "Edit",
            1,
            "Ctrl+Shift+C",
        ),
    ]
