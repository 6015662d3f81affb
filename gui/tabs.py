"""The tabs under the scatter."""

from functools import partial

from PySide6.QtWidgets import QTabWidget

from .actions import Command
from .checks.panel import ChecksPanel
from .panels.classify import ClassifyPanel
from .panels.inference import InferencePanel
from .panels.penalty import PenaltyPanel
from .panels.practice import PracticePanel
from .panels.working import WorkingPanel
from .solver.panel import SolverPanel
from .theme import Theme
from .workspace import Workspace

PAGES = {
    "Solver": SolverPanel,
    "Checks": ChecksPanel,
    "Inference": InferencePanel,
    "Penalty": PenaltyPanel,
    "Working": WorkingPanel,
    "Practice": PracticePanel,
    "Classify": ClassifyPanel,
}


class Tabs(QTabWidget):
    def __init__(self, workspace: Workspace, theme: Theme) -> None:
        super().__init__(documentMode=True)
        self._workspace = workspace
        self.setAccessibleName("Tabs")
        for title, page in PAGES.items():
            self.addTab(page(workspace, theme), title)
        workspace.document_changed.connect(self._show_what_applies)

    def commands(self) -> list[Command]:
        return [
            Command(
                f"show_{title.lower()}",
                title,
                partial(self.setCurrentIndex, index),
                "View/Tab",
                3,
                f"Alt+{index + 1}",
                enabled=partial(self.isTabVisible, index),
            )
            for index, title in enumerate(PAGES)
        ]

    def _show_what_applies(self) -> None:
        index, applies = list(PAGES).index("Classify"), self._workspace.spec.family == "logistic"
        if self.isTabVisible(index) != applies:
            self.setTabVisible(index, applies)
