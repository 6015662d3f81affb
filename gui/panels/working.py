"""The Working tab: the calculation as a textbook sets it out, live."""

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QGuiApplication, QPalette
from PySide6.QtWidgets import QHBoxLayout, QLabel, QSplitter, QVBoxLayout

from engine.stats.working import Line, RowWorking, as_text, row_working, working

from ..actions import Command
from ..theme import Theme
from ..widgets import Label, Panel, Scrolling, button
from ..workspace import Workspace
from .figures import Cell, Figures, heading, number

ROWS_SHOWN = 30
# A longer table waits for a pause in the edits, so that a drag stays smooth.
ROWS_AT_ONCE, PAUSE_MS = 12, 120
DIGITS = 6


class WorkingPanel(Panel):
    def __init__(self, workspace: Workspace, theme: Theme) -> None:
        super().__init__(workspace, theme)
        self._note, self._copy = Label(wrap=True, muted=True), button("Copy", self.copy)
        self._copy.setToolTip("Copy the working and the table, with every digit")
        # Rich text is safe here: the lines hold only formulas and numbers, and the user's names are in the note.
        self._steps = QLabel(textFormat=Qt.TextFormat.RichText, wordWrap=True, margin=4)
        self._steps.setAccessibleName("Steps of the calculation")
        self._steps.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._steps.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        page, self._rows = Scrolling(self._steps), Figures(theme, "Working for each row")
        page.setBackgroundRole(QPalette.ColorRole.Base)
        page.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        sheets = QSplitter(childrenCollapsible=False)
        for sheet in (page, self._rows):
            sheets.addWidget(sheet)
        sheets.setSizes([5600, 4400])
        top = QHBoxLayout()
        top.addWidget(self._note, 1)
        top.addWidget(self._copy)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(6, 4, 6, 4)
        layout.setSpacing(4)
        layout.addLayout(top)
        layout.addWidget(sheets, 1)
        self._later = QTimer(self, singleShot=True, interval=PAUSE_MS)
        self._later.timeout.connect(self._show_rows)
        workspace.settings_changed.connect(self.invalidate)
        workspace.opened.connect(lambda: self._rows.show_rows([]))  # lets its columns narrow again

    def sizeHint(self) -> QSize:
        return QSize(700, 380) * self.theme.scale

    def refresh(self) -> None:
        is_shown = self.workspace.view.best_line
        fit = self.workspace.fit if is_shown else None
        self._copy.setEnabled(fit is not None)
        for sheet in (self._steps, self._rows):
            sheet.setVisible(fit is not None)
        self._steps.setEnabled(self.workspace.fitter.is_current)
        if fit is None:
            self._note.setText(
                "The working appears once there is a line." if is_shown else "Hidden with the best line."
            )
            return
        worked = working(fit)
        more = f" Σ is over all rows, of which {ROWS_SHOWN} are shown." if fit.count > ROWS_SHOWN else ""
        self._note.setText(worked.note + more)
        self._steps.setText("".join(_paragraph(line) for line in worked.lines))
        if fit.count <= ROWS_AT_ONCE or not self._rows.rowCount():
            self._show_rows()
        else:
            self._rows.setEnabled(False)
            self._later.start()

    def _show_rows(self) -> None:
        if (fit := self.workspace.fit) is None:
            return
        self._rows.setEnabled(self.workspace.fitter.is_current)
        self._rows.show_rows(_cells(row_working(fit, ROWS_SHOWN)))

    def copy(self) -> None:
        self.workspace.fitter.when_final(lambda fit: QGuiApplication.clipboard().setText(as_text(fit)))

    def commands(self) -> list[Command]:
        return [Command("copy_working", "Copy the &working", self.copy, "Model", 5)]


def _paragraph(line: Line) -> str:
    """It breaks only before an equals sign."""
    *parts, result = (part.replace(" ", "&nbsp;") for part in line.worked(DIGITS).split(" = "))
    text = " =&nbsp;".join([f"<b>{line.name}</b>", *parts, f"<b>{result}</b>"])
    return f"<p style='margin: 0 0 2px 20px; text-indent: -20px'>{text}</p>"


def _cells(table: RowWorking) -> list[list[Cell]]:
    rows = zip(table.ids.tolist(), table.cells.T.tolist(), strict=True)
    return [
        [heading(text) for text in ("row", *table.headings)],
        *([heading(str(row + 1)), *(number(value, DIGITS) for value in values)] for row, values in rows),
        [heading("Σ"), *(Cell("") if total is None else number(total, DIGITS, colour="fit") for total in table.totals)],
    ]
