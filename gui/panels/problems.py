"""Problems in place: the fit's own in the sidebar, and passing notices over the window."""

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QFrame, QGridLayout, QToolButton, QVBoxLayout, QWidget

from engine.problems import Problem
from engine.views.remarks import remarks

from ..theme import Theme
from ..widgets import Label, Panel, button, literal
from ..workspace import Workspace

MOST_SHOWN = 4
LESSON_MS = 9000


class ProblemCard(QFrame):
    """A message, with its remedy one click away."""

    def __init__(self, workspace: Workspace, parent: QWidget | None = None) -> None:
        super().__init__(parent, frameShape=QFrame.Shape.StyledPanel)
        self._workspace = workspace
        self.problem: Problem | None = None
        self.setAutoFillBackground(True)
        self.setBackgroundRole(QPalette.ColorRole.LinkVisited)  # the theme's colour for notices
        self.text, self._remedy = Label(wrap=True), button("", self._apply_remedy)
        self.text.setForegroundRole(QPalette.ColorRole.WindowText)
        self.grid = QGridLayout(self)
        self.grid.setContentsMargins(8, 6, 8, 6)
        self.grid.setColumnStretch(0, 1)
        self.grid.addWidget(self.text, 0, 0)
        self.grid.addWidget(self._remedy, 1, 0, Qt.AlignmentFlag.AlignLeft)
        self.hide()

    def show_problem(self, problem: Problem | None) -> None:
        self.problem = problem
        self.setVisible(problem is not None)
        if problem:
            self.text.setText(problem.message)
            self._remedy.setVisible(problem.remedy is not None)
            self._remedy.setText(literal(problem.remedy.label) if problem.remedy else "")

    def _apply_remedy(self) -> None:
        if self.problem and (remedy := self.problem.remedy):
            self._workspace.set_spec(remedy.label, remedy.spec)


class ProblemsPanel(Panel):
    def __init__(self, workspace: Workspace, theme: Theme) -> None:
        super().__init__(workspace, theme)
        self._cards = [ProblemCard(workspace) for _ in range(MOST_SHOWN)]
        self._retry = button("Fit again", workspace.fitter.fit_in_background)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        for widget in (*self._cards, self._retry):
            layout.addWidget(widget)

    def refresh(self) -> None:
        fitter = self.workspace.fitter
        problems = [*fitter.fit.problems, *remarks(fitter.fit)] if fitter.fit and fitter.is_current else []
        if fitter.error and fitter.error.remedy:  # the scatter states the others
            problems = [fitter.error]
        self._retry.setVisible(fitter.error is not None and fitter.error.code == "cancelled")
        for index, card in enumerate(self._cards):
            card.show_problem(problems[index] if index < len(problems) else None)


class Toast(ProblemCard):
    """Floats, so that nothing shifts under the pointer. It stays until closed or until the next edit."""

    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__(workspace, parent)
        self.setObjectName("notice")
        close = QToolButton(autoRaise=True)
        close.setText("×")
        close.setAccessibleName("Close notice")
        close.clicked.connect(self.hide)
        self.grid.addWidget(close, 0, 1)
        self._timer = QTimer(self, singleShot=True, interval=LESSON_MS)
        self._timer.timeout.connect(self.hide)
        workspace.noticed.connect(self._announce)
        workspace.document_changed.connect(self.hide)
        parent.installEventFilter(self)

    def _announce(self, problem: Problem) -> None:
        self.show_problem(problem)
        self._place()
        self.raise_()
        (self._timer.start if problem.code == "lesson" else self._timer.stop)()

    def _place(self) -> None:
        if parent := self.parentWidget():
            width = min(self.text.fontMetrics().horizontalAdvance(self.text.text()) + 70, parent.width() // 2)
            height = self.heightForWidth(width)
            self.setGeometry((parent.width() - width) // 2, parent.height() - height - 34, width, height)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place()
        return False
