"""The Checks tab: keeps the checks in step with the fit, from the background."""

from functools import partial

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QStackedLayout

from engine.arrays import Ints
from engine.fit import Fit
from engine.problems import Problem
from engine.stats.checks import Check, run_checks

from ..actions import Command
from ..theme import Theme
from ..widgets import Label, Panel
from ..workspace import Workspace
from .board import Board
from .ghost import Ghost

LANE = "checks"
# An edit's own frame is painted first, and a drag starts no more work than the eye can follow.
FOLLOW_MS = 40
# Results that come sooner than this replace the old ones without a flicker.
DIM_MS = 150


class ChecksPanel(Panel):
    def __init__(self, workspace: Workspace, theme: Theme) -> None:
        super().__init__(workspace, theme)
        self.board: Board | None = None  # built when first needed
        self._shown: Fit | None = None
        self._asked: tuple[Fit, Ints] | None = None
        self._ghost = Ghost(workspace)
        self._message = Label(wrap=True, muted=True)
        self._message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._pages = QStackedLayout(self)
        self._pages.addWidget(self._message)
        self._soon = QTimer(self, singleShot=True, interval=FOLLOW_MS)
        self._soon.timeout.connect(self._follow)
        self._late = QTimer(self, singleShot=True, interval=DIM_MS)
        self._late.timeout.connect(self._dim)
        workspace.selection_changed.connect(self.invalidate)
        workspace.opened.connect(self._forget)
        theme.changed.connect(self._redraw)

    def sizeHint(self) -> QSize:
        return QSize(700, 380) * self.theme.scale

    @property
    def is_current(self) -> bool:
        return self._shown is not None and self._shown is self.workspace.fitter.final

    @property
    def is_working(self) -> bool:
        return self._soon.isActive() or self.workspace.runner.is_busy(LANE)

    def commands(self) -> list[Command]:
        return [
            Command("next_check", "Next check", self._next, "Model/Checks", 5, "F8"),
            Command("remedy", "Apply the first remedy", partial(self._act, 0), "Model/Checks", 5, "Shift+F8"),
        ]

    def refresh(self) -> None:
        if not self._soon.isActive():
            self._soon.start()
        if not self.is_current and not self._late.isActive():
            self._late.start()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._dim()
        self._follow()

    def hideEvent(self, event: QHideEvent) -> None:
        self._soon.stop()
        self._ghost.clear()
        self.workspace.runner.cancel(LANE)
        self._asked = None

    def _follow(self) -> None:
        workspace, fit = self.workspace, self.workspace.fitter.final
        if workspace.fitter.error:
            self._ghost.clear()
            self._clear("There is no fit to check yet.")
            return
        if self._shown is None:
            self._message.setText("Checking…")
        if self.board and self._shown:
            self.board.show_selection()
        if fit is None:
            if not len(workspace.selection):
                self._ghost.clear()
            return
        self._ghost.follow(fit)
        rows = workspace.selection
        is_asked = self._asked is not None and self._asked[0] is fit and self._asked[1] is rows
        if not is_asked and (not self.is_current or self._misses(rows)):
            self._asked = fit, rows
            work = partial(run_checks, fit, rows)
            workspace.runner.submit(LANE, work, partial(self._arrived, fit), self._failed, "Checking the fit")

    def _misses(self, rows: Ints) -> bool:
        """Whether a plot of a sample must be made again to show the selected rows."""
        plots = [check.plot for check in self.board.checks] if self.board else []
        return any(plot.is_sample and plot.ids is not None and len(plot.positions(rows)) < len(rows) for plot in plots)

    def _arrived(self, fit: Fit, checks: tuple[Check, ...]) -> None:
        if self.board is None:
            self.board = Board(self.workspace, self.theme)
            self.board.acted.connect(self._act)
            self._pages.addWidget(self.board)
        self._shown = fit
        self._pages.setCurrentWidget(self.board)
        self.board.show_checks(checks)
        if self.is_current:
            self._late.stop()
            self.board.dim(False)
        elif fit.document.spec == self.workspace.spec and self.workspace.fitter.final:
            self._late.start()  # keeping up with a drag

    def _failed(self, problem: Problem) -> None:
        self._clear(f"{problem.message} Open this tab again to retry.")

    def _clear(self, message: str) -> None:
        self.workspace.runner.cancel(LANE)
        self._shown, self._asked = None, None
        self._message.setText(message)
        self._pages.setCurrentWidget(self._message)

    def _forget(self) -> None:
        self._ghost.clear()
        self._clear("Checking…")
        if self.board:
            self.board.follows_worst = True

    def _dim(self) -> None:
        if self.board:
            self.board.dim(not self.is_current)

    def _redraw(self) -> None:
        if self.board and self._shown:
            self.board.show_checks(self.board.checks)

    def _ready_board(self) -> Board | None:
        """Never one of stale checks, whose remedies would take back a later change of model."""
        if not self.isVisible():
            self.workspace.notify(Problem("checks-hidden", "Open the Checks tab first."))
        return self.board if self.isVisible() and self.is_current else None

    def _next(self) -> None:
        if board := self._ready_board():
            board.choose((board.chosen + 1) % len(board.checks))

    def _act(self, position: int) -> None:
        if (board := self._ready_board()) is None:
            return
        check = board.checks[board.chosen]
        board.choose(board.chosen)  # stay on this check, to see what comes of it
        if len(check.rows) and not position:
            self.workspace.select(check.rows)
        elif check.remedies:
            remedy = check.remedies[position - bool(len(check.rows))]
            self.workspace.set_spec(remedy.label, remedy.spec)
        else:
            self.workspace.notify(Problem("no-remedy", f"{check.title}: there is no remedy to apply."))
