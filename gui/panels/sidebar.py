"""The column on the right."""

from PySide6.QtWidgets import QVBoxLayout, QWidget

from ..theme import Theme
from ..workspace import Workspace
from .metrics import MetricsPanel
from .pins import PinsPanel
from .predict import PredictPanel
from .problems import ProblemsPanel


class Sidebar(QWidget):
    def __init__(self, workspace: Workspace, theme: Theme) -> None:
        super().__init__()
        layout = QVBoxLayout(self)
        layout.setContentsMargins(4, 6, 8, 8)
        layout.setSpacing(8)
        for panel in (MetricsPanel, ProblemsPanel, PinsPanel, PredictPanel):
            layout.addWidget(panel(workspace, theme))
        layout.addStretch(1)
