"""Column summaries, worked out in the background for the columns on screen once the edits pause."""

from PySide6.QtCore import QObject, QTimer, Signal

from engine.data.dataset import Dataset
from engine.data.summary import ColumnSummary, summarise_column
from engine.progress import checkpoint

from ..workspace import Workspace

LANE = "column summaries"
PAUSE_MS = 250


class Summaries(QObject):
    changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self._data = workspace.data
        self._known: dict[str, ColumnSummary] = {}
        self._current: set[str] = set()
        self._wanted: set[str] = set()
        self._pause = QTimer(self, singleShot=True)
        self._pause.timeout.connect(self._work_out)
        workspace.opened.connect(self._forget)
        workspace.document_changed.connect(self._follow)

    def of(self, name: str) -> ColumnSummary | None:
        """The latest summary, which can trail an edit. Asking is what gets it worked out."""
        if name not in self._current and name not in self._wanted:
            self._wanted.add(name)
            if not self._pause.isActive():
                self._pause.start(0)
        return self._known.get(name)

    def _forget(self) -> None:
        self._workspace.runner.cancel(LANE)
        self._data, self._known, self._current, self._wanted = self._workspace.data, {}, set(), set()

    def _follow(self) -> None:
        if self._workspace.data is not self._data:
            self._workspace.runner.cancel(LANE)
            self._data, self._wanted, self._current = self._workspace.data, self._wanted | self._current, set()
            self._pause.start(PAUSE_MS)

    def _work_out(self) -> None:
        data = self._data
        if names := [name for name in self._wanted if name in data]:
            self._workspace.runner.submit(LANE, lambda: _summarise(data, names), self._arrived)

    def _arrived(self, summaries: dict[str, ColumnSummary]) -> None:
        self._known |= summaries
        self._current |= summaries.keys()
        self._wanted -= summaries.keys()
        self.changed.emit()


def _summarise(data: Dataset, names: list[str]) -> dict[str, ColumnSummary]:
    summaries = {}
    for name in names:
        checkpoint()
        summaries[name] = summarise_column(data, name)
    return summaries
