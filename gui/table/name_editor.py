"""Renames a column in place, over its header."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit

from .view import TableView


class NameEditor(QLineEdit):
    def __init__(self, view: TableView, rename: Callable[[str, str], None]) -> None:
        super().__init__(view.header)
        self._view, self._rename = view, rename
        self._name: str | None = None
        self.setAccessibleName("Column name")
        self.editingFinished.connect(lambda: self._close(keep=True))
        view.table.columns_changed.connect(lambda: self._close(keep=False))
        self.hide()

    def open(self, column: int) -> None:
        view, header = self._view, self._view.header
        view.updateGeometries()
        view.horizontalScrollBar().setValue(header.sectionPosition(column))
        self._name = view.table.sheet.names[column]
        self.setGeometry(header.sectionViewportPosition(column), 0, header.sectionSize(column), header.height())
        self.setText(self._name)
        self.setModified(True)
        self.selectAll()
        self.show()
        self.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._close(keep=False)
        else:
            super().keyPressEvent(event)
        event.accept()  # or Enter would go on to the table

    def _close(self, keep: bool) -> None:
        name, self._name = self._name, None
        if name is None:
            return
        if self.hasFocus():
            self._view.setFocus()
        self.hide()
        if keep:
            self._rename(name, self.text())
