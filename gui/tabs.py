"""The tabs under the scatter."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QTabWidget, QVBoxLayout, QWidget

from .actions import Command
from .checks.panel import ChecksPanel
from .panels.classify import ClassifyPanel
from .panels.inference import InferencePanel
from .panels.penalty import PenaltyPanel
from .panels.practice import PracticePanel
from .panels.working import WorkingPanel
from .solver.panel import SolverPanel
from .theme import Theme
from .widgets import Panel
from .workspace import Workspace

PAGES: dict[str, type[Panel]] = {
    "Solver": SolverPanel,
    "Checks": ChecksPanel,
    "Inference": InferencePanel,
    "Penalty": PenaltyPanel,
    "Working": WorkingPanel,
    "Practice": PracticePanel,
    "Classify": ClassifyPanel,
}


class _Deferred(QWidget):
    def __init__(self, build: Callable[[], QWidget]) -> None:
        super().__init__()
        self._build = build

    def showEvent(self, event: QShowEvent) -> None:
        if self.layout() is None:
            layout, page = QVBoxLayout(self), self._build()
            layout.setContentsMargins(0, 0, 0, 0)
            layout.addWidget(page)
            page.show()


class Tabs(QTabWidget):
    def __init__(self, workspace: Workspace, theme: Theme) -> None:
        super().__init__(documentMode=True)
        self._workspace = workspace
        self.setAccessibleName("Tabs")
        for title, page in PAGES.items():
            build = partial(page, workspace, theme)
            # A page with menu commands must exist from the start; the others can wait until they are shown.
            widget = _Deferred(build) if page.commands is Panel.commands else build()
            widget.setProperty("wants_room", page in (ChecksPanel, WorkingPanel))
            self.addTab(widget, title)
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
