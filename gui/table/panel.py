"""The data table with its buttons, filter, summary line and menu entries."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import get_args

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeySequence, QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QMenu, QSizePolicy, QToolButton, QVBoxLayout

from engine.data.column import Column, Kind
from engine.data.ordering import RowFilter
from engine.formatting import counted

from ..actions import Command
from ..theme import Theme
from ..widgets import Label, Panel
from ..workspace import Workspace
from .editing import Editing
from .filter_row import FilterRow
from .model import TableModel
from .name_editor import NameEditor
from .summaries import Summaries
from .view import TableView

Keys = QKeySequence.StandardKey

CLIPBOARD, ROWS, COLUMNS, ORDER = 1, 2, 3, 4
ANY_BLANK = RowFilter(None, "is blank")


class TablePanel(Panel):
    def __init__(self, workspace: Workspace, theme: Theme) -> None:
        super().__init__(workspace, theme)
        self.table, self._summaries = TableModel(workspace), Summaries(workspace)
        self.view = TableView(self.table, self._summaries, theme)
        self._editing, self._filter = Editing(self.view), FilterRow(self.table)
        self._name_editor = NameEditor(self.view, self._editing.rename_column)
        self._column = 0  # that the column commands act on; an empty table has no current cell to say
        self._filter_button = _tool("Filter", "Show only some rows", self._toggle_filter, checkable=True)
        self._blanks_button = _tool("Blanks", "Find the rows with blanks", self._toggle_blanks, checkable=True)
        self._summary = Label(wrap=True, muted=True)
        self._summary.setObjectName("column_summary")
        self._summary.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._count = Label(muted=True)
        self._count.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._count.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self._lay_out()
        self._connect()

    def _lay_out(self) -> None:
        buttons, layout = QHBoxLayout(), QVBoxLayout(self)
        buttons.addWidget(_tool("Add row", "Add a blank row (Ctrl+Enter)", self._editing.add_row))
        buttons.addWidget(self._filter_button)
        buttons.addWidget(self._blanks_button)
        buttons.addWidget(self._count, 1)
        layout.setContentsMargins(6, 2, 2, 2)
        layout.setSpacing(3)
        layout.addLayout(buttons)
        layout.addWidget(self._filter)
        layout.addWidget(self.view, 1)
        layout.addWidget(self._summary)

    def _connect(self) -> None:
        workspace, view = self.workspace, self.view
        for signal in (workspace.document_changed, workspace.fit_changed, workspace.settings_changed):
            signal.connect(self.table.follow)
        for signal in (self._summaries.changed, self.table.columns_changed, self.theme.changed):
            signal.connect(self._show_summary)
        workspace.opened.connect(self._start_afresh)
        self.table.arrangement_changed.connect(self._show_filter)
        self.table.rows_moved.connect(self._show_count)
        view.selectionModel().currentColumnChanged.connect(lambda index: self._point_at(index.column()))
        view.header.sectionPressed.connect(self._point_at)
        view.row_wanted.connect(self._editing.add_row)
        view.erase_wanted.connect(self._editing.erase)
        for widget, show_menu in (
            (view, self._show_row_menu),
            (view.verticalHeader(), self._show_row_menu),
            (view.header, self._show_column_menu),
        ):
            widget.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            widget.customContextMenuRequested.connect(show_menu)

    def refresh(self) -> None:
        """The model follows the workspace by itself, even while hidden, because the commands read it."""

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if not event.spontaneous():
            self.view.fit_columns()

    def commands(self) -> list[Command]:
        editing, workspace = self._editing, self.workspace

        def on_rows(name: str, text: str, run: Callable[[], object], group: int, key: str | Keys | None) -> Command:
            return Command(name, text, run, "Edit", group, key, lambda: len(workspace.selection) > 0)

        def on_column(name: str, text: str, run: Callable[[Column], object], menu: str = "Edit") -> Command:
            own = self._own_column
            return Command(name, text, lambda: (it := own()) and run(it), menu, COLUMNS, enabled=lambda: bool(own()))

        def kind_command(kind: Kind) -> Command:
            command = on_column(
                f"kind_{kind}", kind.title(), lambda own: editing.change_kind(own.name, kind), "Edit/Column kind"
            )
            return replace(command, checked=lambda: (own := self._own_column()) is not None and own.kind == kind)

        def in_order(name: str, text: str, run: Callable[[], object], key: str | Keys | None = None) -> Command:
            return Command(name, text, run, "Edit/Sort and filter", ORDER, key)

        def sort(order: Qt.SortOrder) -> None:
            self.table.sort(self._column, order)

        return [
            on_rows("cut", "Cu&t", partial(editing.copy, cut=True), CLIPBOARD, Keys.Cut),
            on_rows("copy", "&Copy", editing.copy, CLIPBOARD, Keys.Copy),
            on_rows("copy_with_names", "Copy with column names", partial(editing.copy, True), CLIPBOARD, None),
            Command("paste", "&Paste", editing.paste, "Edit", CLIPBOARD, Keys.Paste),
            Command("add_row", "&Add row", editing.add_row, "Edit", ROWS, "Ctrl+Return"),
            on_rows("delete_rows", "&Delete rows", editing.delete_rows, ROWS, None),
            on_rows("exclude_rows", "&Exclude rows from the fit", partial(editing.exclude_rows, True), ROWS, "Ctrl+D"),
            on_rows("include_rows", "&Include rows again", partial(editing.exclude_rows, False), ROWS, "Ctrl+Shift+D"),
            Command("add_column", "Add c&olumn", self._add_column, "Edit", COLUMNS),
            on_column("rename_column", "Re&name column", lambda _: self._name_editor.open(self._column)),
            on_column("delete_column", "De&lete column", lambda own: editing.delete_column(own.name)),
            *map(kind_command, get_args(Kind)),
            in_order("sort_ascending", "Sort &ascending", partial(sort, Qt.SortOrder.AscendingOrder)),
            in_order("sort_descending", "Sort &descending", partial(sort, Qt.SortOrder.DescendingOrder)),
            in_order("sort_by_row", "Sort by row &number", partial(self.table.sort, -1)),
            replace(in_order("filter", "&Filter", self._toggle_filter, Keys.Find), checked=self._is_filtering),
            in_order("find_blanks", "Find rows with &blanks", self._toggle_blanks),
            in_order("find_column_blanks", "Find this &column’s blanks", self._find_column_blanks),
            in_order("arrange_again", "Sort and filter a&gain", lambda: self.table.arrange(self.table.arrangement)),
            Command("go_to_table", "Go to the data table", self.view.setFocus, "View", ORDER, "Ctrl+T"),
            Command(
                "fitted_columns",
                "Fitted and residual columns",
                self._toggle_fitted,
                "View",
                ORDER,
                checked=lambda: workspace.view.fitted_columns,
            ),
        ]

    def _own_column(self) -> Column | None:
        """The current column, unless it is a computed one."""
        own = self.table.sheet.data.columns
        return own[self._column] if 0 <= self._column < len(own) else None

    def _point_at(self, column: int) -> None:
        if column >= 0:
            self._column = column
            if column != self.view.currentIndex().column():
                self.view.link.make_current(max(self.view.currentIndex().row(), self.view.rowAt(0), 0), column)
            self._show_summary()

    def _start_afresh(self) -> None:
        self._filter.hide()
        self._show_filter()
        self._point_at(0)

    def _add_column(self) -> None:
        if self._editing.add_column():
            self._point_at(len(self.workspace.data.columns) - 1)
            self._name_editor.open(self._column)

    def _toggle_fitted(self) -> None:
        self.workspace.set_view(fitted_columns=not self.workspace.view.fitted_columns)
        if self.workspace.view.fitted_columns:
            self.view.updateGeometries()
            self.view.horizontalScrollBar().setValue(self.view.header.length())

    def _is_filtering(self) -> bool:
        return not self._filter.isHidden()

    def _toggle_filter(self) -> None:
        if self._is_filtering():
            self._filter.hide()
            self.table.set_filter(None)
        else:
            self._filter.open((self._own_column() or self.workspace.data.columns[0]).name)
        self._show_filter()

    def _toggle_blanks(self) -> None:
        if self.table.arrangement.filter == ANY_BLANK:
            self._toggle_filter()
        else:
            self.table.set_filter(ANY_BLANK)

    def _find_column_blanks(self) -> None:
        if own := self._own_column():
            self.table.set_filter(RowFilter(own.name, "is blank"))

    def _show_filter(self) -> None:
        self._filter_button.setChecked(self._is_filtering())
        self._blanks_button.setChecked(self.table.arrangement.filter == ANY_BLANK)

    def _show_count(self) -> None:
        self._count.setText(counted(self.table.rowCount(), "row") if self.table.arrangement.filter else "")

    def _show_summary(self) -> None:
        self._column = min(self._column, self.table.columnCount() - 1)
        self._summary.setFixedHeight(2 * self.fontMetrics().lineSpacing() + 2)
        self._summary.setText(self.view.header.describe(self._column) if self._column >= 0 else "")

    def _show_row_menu(self, at: QPoint) -> None:
        row = self.view.rowAt(at.y())
        if row >= 0 and self.table.shown.at(row) not in self.workspace.selection:
            self.view.selectRow(row)
        self._show_menu((CLIPBOARD, ROWS), self.view.viewport().mapToGlobal(at))

    def _show_column_menu(self, at: QPoint) -> None:
        self._point_at(self.view.header.logicalIndexAt(at))
        self._show_menu((COLUMNS, ORDER), self.view.header.mapToGlobal(at))

    def _show_menu(self, groups: tuple[int, ...], at: QPoint) -> None:
        menu, section = QMenu(self), None
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for command in self.commands():
            if command.group in groups and command.name != "go_to_table":
                if section != (command.group, command.menu):
                    menu.addSeparator()
                section = command.group, command.menu
                action = menu.addAction(command.text)
                action.triggered.connect(partial(_run, command))
                action.setEnabled(command.enabled is None or command.enabled())
                action.setCheckable(command.checked is not None)
                action.setChecked(command.checked is not None and command.checked())
        menu.popup(at)


def _run(command: Command, _checked: bool = False) -> None:
    command.run()


def _tool(text: str, tip: str, clicked: Callable[[], object], checkable: bool = False) -> QToolButton:
    made = QToolButton(autoRaise=True)
    made.setText(text)
    made.setToolTip(tip)
    made.setCheckable(checkable)
    made.clicked.connect(lambda: clicked())
    return made
