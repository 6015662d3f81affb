"""What the Edit menu does to the selected cells and rows, and to the current column."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np
from PySide6.QtGui import QAction, QGuiApplication

from engine.data import column_edits, edits
from engine.data.column import Kind
from engine.data.dataset import Dataset
from engine.data.document import Document
from engine.data.names import unused_name
from engine.data.pasting import put_texts
from engine.formatting import counted
from engine.problems import Problem, SlopewiseError

from .clipboard import as_cells, as_text
from .view import TableView

T = TypeVar("T")

LANE = "table edit"
QUICK_CELLS = 20_000


class Editing:
    def __init__(self, view: TableView) -> None:
        self._view, self._table, self._workspace = view, view.table, view.table.workspace
        self._workspace.opened.connect(lambda: self._workspace.runner.cancel(LANE))

    def add_row(self) -> None:
        self._view.finish_editing()
        self._change_data("Add row", lambda data: edits.add_rows(data, 1, {}))
        self._view.setFocus()
        self._view.go_to(self._table.rowCount() - 1, 0)

    def delete_rows(self) -> None:
        self._view.finish_editing()
        if len(rows := self._workspace.selection):
            self._change_data(f"Delete {counted(len(rows), 'row')}", lambda data: edits.delete_rows(data, rows))

    def exclude_rows(self, excluded: bool) -> None:
        if len(rows := self._workspace.selection):
            label = f"{'Exclude' if excluded else 'Include'} {counted(len(rows), 'row')}"
            self._change_data(label, lambda data: edits.exclude_rows(data, rows, excluded))

    def erase(self) -> None:
        """Whole rows go, and other cells turn blank. Rows that the filter hides are left alone."""
        link, shown, data = self._view.link, self._table.shown, self._workspace.data
        if link.is_whole_rows():
            if len(rows := link.cells()[0]):
                self._change_data(f"Delete {counted(len(rows), 'row')}", lambda data: edits.delete_rows(data, rows))
            return
        for area in link.areas:
            if names := data.names[area.columns.start : area.columns.stop]:
                ids = shown.between(area.rows.start, area.rows.stop)
                data = edits.set_cells(data, ids, dict.fromkeys(names, np.nan))
        if data is not self._workspace.data:
            self._change_data("Clear cells", lambda _: data)

    def copy(self, with_names: bool = False, cut: bool = False) -> None:
        (ids, columns), sheet, selection = self._view.link.cells(), self._table.sheet, self._workspace.selection
        areas = self._view.link.areas

        def copied(text: str) -> None:
            QGuiApplication.clipboard().setText(text)
            unchanged = sheet.data is self._workspace.data and selection is self._workspace.selection
            if cut and unchanged and areas == self._view.link.areas:
                self.erase()

        if len(ids):
            self._work("Copying", len(ids) * len(columns), lambda: as_text(sheet, ids, columns, with_names), copied)

    def paste(self) -> None:
        text, document, shown = QGuiApplication.clipboard().text(), self._workspace.document, self._table.shown
        if not text:
            self._workspace.notify(Problem("empty-clipboard", "There is no text to paste. Copy some cells first."))
            return
        whole_table = self._view.window().findChild(QAction, "paste_table")
        if whole_table and not len(shown) and not self._table.arrangement.filter and "\n" in text.strip():
            whole_table.trigger()
            return
        if self._view.hasFocus() and not len(self._workspace.selection) and self._view.currentIndex().isValid():
            self._view.go_to(self._view.currentIndex().row(), self._view.current_column)
        ids, columns = self._view.link.cells()
        names, is_one_cell = document.data.names, "\t" not in text and "\n" not in text.rstrip("\r\n")
        if len(ids) and is_one_cell:  # it fills the selection
            names = [names[at] for at in columns if at < len(names)]
            fill = len(ids), max(len(names), 1)
        else:  # with nothing selected, the cells become new rows
            start = int(shown.positions(ids[:1])[0]) if len(ids) else len(shown)
            lines = text.count("\n") + text.count("\r") + 1
            ids, names, fill = shown.between(start, start + lines), names[columns[0] :], (1, 1)

        def pasted() -> Document:
            return put_texts(document, ids, names, [cells * fill[1] for cells in as_cells(text)] * fill[0])

        cells = len(text) // 4 + fill[0] * fill[1]
        self._work("Pasting", cells, pasted, lambda after: self._commit("Paste", document, after))

    def add_column(self) -> bool:
        data = self._workspace.data
        name = unused_name(f"column {len(data.columns) + 1}", data)
        return self._workspace.edit("Add column", lambda document: column_edits.add_column(document, name))

    def rename_column(self, name: str, new_name: str) -> None:
        if new_name.strip() != name:
            self._workspace.edit("Rename column", lambda document: column_edits.rename_column(document, name, new_name))

    def delete_column(self, name: str) -> None:
        self._workspace.edit("Delete column", lambda document: column_edits.delete_column(document, name))

    def change_kind(self, name: str, kind: Kind) -> None:
        document = self._workspace.document

        def changed(change: column_edits.KindChange) -> None:
            if self._commit("Change kind", document, change.document) and change.problems:
                said = " ".join(problem.message for problem in change.problems)
                self._workspace.notify(Problem(change.problems[0].code, f"{said} Undo takes this back."))

        if document.data[name].kind != kind:
            size = document.data.size * 10
            self._work("Changing the kind", size, lambda: column_edits.change_kind(document, name, kind), changed)

    def _change_data(self, label: str, change: Callable[[Dataset], Dataset]) -> None:
        self._workspace.edit(label, lambda document: document.with_data(change(document.data)))

    def _work(self, label: str, cells: int, work: Callable[[], T], done: Callable[[T], object]) -> None:
        if cells > QUICK_CELLS:
            self._workspace.runner.submit(LANE, work, done, label=label)
            return
        try:
            done(work())
        except SlopewiseError as error:
            self._workspace.notify(error.problem)

    def _commit(self, label: str, before: Document, after: Document) -> bool:
        """Work that took a while must not overwrite the edits made meanwhile."""
        if self._workspace.document is not before:
            self._workspace.notify(Problem("table-changed", f"{label}: the table changed meanwhile. Please try again."))
            return False
        self._workspace.commit(label, after)
        return True
