"""Shows how a table reads under the user's choices, before it replaces the open work."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any, get_args

from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QHBoxLayout,
    QPlainTextEdit,
    QSpinBox,
    QTableView,
    QVBoxLayout,
    QWidget,
)

from engine.data.column import Kind
from engine.data.dataset import Dataset
from engine.files.options import Reading
from engine.formatting import counted
from engine.problems import Problem

from ..runner import Runner
from ..table.headers import LEFT, RIGHT
from ..table.model import TOP, Index, Role
from ..table.sheet import cell_text
from ..widgets import Choice
from .bar import SEPARATOR_NAMES
from .source import Loaded, Source

LANE = "preview"
SHOWN_ROWS = 100
ENCODINGS = {
    "utf-8": "Unicode",
    "utf-16": "Unicode",
    "cp1252": "Western European",
    "mac-roman": "Western European",
    "cp850": "Western European",
    "cp1250": "Central European",
    "iso8859-2": "Central European",
    "cp1257": "Baltic",
    "cp1251": "Cyrillic",
    "koi8-r": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp874": "Thai",
    "cp1258": "Vietnamese",
    "gbk": "Simplified Chinese",
    "gb18030": "Simplified Chinese",
    "big5": "Traditional Chinese",
    "cp932": "Japanese, Shift JIS",
    "euc_jp": "Japanese",
    "cp949": "Korean",
}
# For each field of ReadOptions: its label, and the label of each value.
CHOICES: dict[str, tuple[str, dict[str, str]]] = {
    "sheet": ("Sheet", {}),
    "separator": ("Separator", SEPARATOR_NAMES | {":": "colons"}),
    "decimal": ("Decimal mark", {".": "point: 1.5", ",": "comma: 1,5"}),
    "date_order": ("Date order", {"dmy": "dmy: day first", "mdy": "mdy: month first", "ymd": "ymd: year first"}),
    "encoding": ("Encoding", {name: f"{name}: {script}" for name, script in ENCODINGS.items()}),
}


class Preview(QDialog):
    def __init__(self, parent: QWidget, runner: Runner, source: Source, use: Callable[[Loaded], object]) -> None:
        super().__init__(parent)
        self._runner, self._source = runner, source
        self._loaded: Loaded | None = None
        self._reading: Reading | None = None  # the last that worked
        self._column: str | None = None
        self.setObjectName("reading_preview")
        self.setWindowTitle(f"Reading options: {source.name}")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._choices = {field: self._choice(field, label) for field, (label, _) in CHOICES.items()}
        self._header = QSpinBox(minimum=-1, maximum=10**6)
        self._header.setSpecialValueText("Automatic")
        self._header.setKeyboardTracking(False)
        self._header.setAccessibleName("Header row")
        self._header.setToolTip("The row of the file that holds the column names; 0 if there is none")
        self._header.setValue(-1 if source.options.header_row is None else source.options.header_row)
        self._header.valueChanged.connect(lambda row: self._change(header_row=None if row < 0 else row))
        self._columns, self._kinds = Choice("Column", self._point_at), Choice("Kind", self._choose_kind)
        self._head, self._table = _Head(self), QTableView()
        self._table.setAccessibleName("Preview")
        self._table.setModel(self._head)
        self._table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 7)
        self._table.setTabKeyNavigation(False)
        self._table.setSelectionBehavior(QTableView.SelectionBehavior.SelectColumns)
        self._table.selectionModel().currentColumnChanged.connect(self._point_at_index)
        self._notes = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self._notes.setAccessibleName("Notes")
        self._notes.setFixedHeight(6 * self.fontMetrics().height())
        self._buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Open | QDialogButtonBox.StandardButton.Cancel)
        self._open = self._buttons.button(QDialogButtonBox.StandardButton.Open)
        self._buttons.accepted.connect(self.accept)
        self._buttons.rejected.connect(self.reject)
        self.finished.connect(lambda: runner.cancel(LANE))
        self.accepted.connect(lambda: self._loaded and use(self._loaded))
        self._lay_out()
        self._change()

    def _choice(self, field: str, label: str) -> Choice:
        return Choice(label, lambda value: self._change(**{field: value}))

    def _lay_out(self) -> None:
        self._form, columns, layout = QFormLayout(), QHBoxLayout(), QVBoxLayout(self)
        sheet, *others = self._choices.values()
        for control in (sheet, self._header, *others, self._columns, self._kinds):
            control.setMinimumWidth(15 * self.fontMetrics().height())
            self._form.addRow(control.accessibleName(), control)
        columns.addLayout(self._form)
        columns.addWidget(self._table, 1)
        layout.addLayout(columns, 1)
        layout.addWidget(self._notes)
        layout.addWidget(self._buttons)
        self.resize(900, 520)

    def _change(self, **changes: Any) -> None:
        self._source = replace(self._source, options=replace(self._source.options, **changes))
        self._loaded = None
        self._show("Reading…")
        self._runner.cancel(LANE)
        self._runner.submit(LANE, self._source.load, self._arrived, self._failed)

    def _arrived(self, loaded: Loaded) -> None:
        data, self._loaded, self._reading = loaded.document.data, loaded, loaded.reading
        self._head.show(data)
        if len(data.columns) <= SHOWN_ROWS:
            self._table.resizeColumnsToContents()
        notes = [problem.message for problem in loaded.reading.problems] if loaded.reading else []
        self._show("\n".join([f"{counted(data.size, 'row')}, {counted(len(data.columns), 'column')}.", *notes]))

    def _failed(self, problem: Problem) -> None:
        self._head.show(Dataset.of([]))
        self._show(problem.message)

    def _show(self, notes: str) -> None:
        reading = self._reading
        self._notes.setPlainText(notes)
        self._open.setEnabled(self._loaded is not None)
        self._table.setEnabled(self._loaded is not None)
        sheets = {name: name for name in reading.sheets} if reading else {}
        for field, choice in self._choices.items():
            labels, chosen = sheets if field == "sheet" else CHOICES[field][1], getattr(self._source.options, field)
            decided = getattr(reading.options, field) if reading and chosen is None else None
            choice.offer(_with_automatic(labels.items(), labels.get(decided, decided) if decided else None))
            choice.show_value(chosen)
        if reading and self._source.options.header_row is None:
            self._header.setSpecialValueText(f"Automatic ({reading.options.header_row or 'none'})")
        self._form.setRowVisible(self._choices["sheet"], bool(sheets))
        self._form.setRowVisible(self._choices["separator"], not sheets)
        self._form.setRowVisible(self._choices["encoding"], not sheets and not isinstance(self._source.origin, str))
        names = reading.data.names if reading else []
        self._columns.offer((name, name) for name in names)
        self._point_at(self._column if self._column in names else next(iter(names), None))

    def _point_at_index(self, index: Index) -> None:
        if index.isValid():
            self._point_at(self._head.table.names[index.column()])

    def _point_at(self, name: str | None) -> None:
        self._column = name
        chosen = None if name is None else (self._source.options.kinds or {}).get(name)
        decided = self._reading.data[name].kind if self._reading and name is not None and not chosen else None
        self._columns.show_value(name)
        self._kinds.offer(_with_automatic(((kind, kind) for kind in get_args(Kind)), decided))
        self._kinds.show_value(chosen)

    def _choose_kind(self, kind: Kind | None) -> None:
        if self._column is not None:
            others = {name: kept for name, kept in (self._source.options.kinds or {}).items() if name != self._column}
            self._change(kinds=others | {self._column: kind} if kind else others)


def _with_automatic(labels: Iterable[tuple[str, str]], decided: str | None) -> list[tuple[str, object]]:
    return [(f"Automatic ({decided})" if decided else "Automatic", None), *((text, value) for value, text in labels)]


class _Head(QAbstractTableModel):
    """The first rows of a table, read-only."""

    table = Dataset.of([])

    def show(self, table: Dataset) -> None:
        self.beginResetModel()
        self.table = table
        self.endResetModel()

    def rowCount(self, parent: Index = TOP) -> int:
        return min(self.table.size, SHOWN_ROWS)

    def columnCount(self, parent: Index = TOP) -> int:
        return len(self.table.columns)

    def data(self, index: Index, role: int = Role.DisplayRole) -> str | int | None:
        column = self.table.columns[index.column()]
        if role == Role.TextAlignmentRole:
            return LEFT if column.kind == "category" else RIGHT
        return cell_text(column, float(column.values.at(index.row())))[:60] if role == Role.DisplayRole else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> str | None:
        if role != Role.DisplayRole:
            return None
        if orientation == Qt.Orientation.Vertical:
            return str(section + 1)
        column = self.table.columns[section]
        return f"{column.name[:60]}\n{column.kind}"
