"""The table's two headers. They size and paint themselves: Qt's own way measures hundreds of rows after
each insertion, and asks about every cell of a selected column."""

from PySide6.QtCore import QEvent, QRect, QSize, Qt
from PySide6.QtGui import QFont, QFontMetrics, QHelpEvent, QPainter
from PySide6.QtWidgets import QHeaderView, QToolTip

from engine.data.dataset import TEST
from engine.data.summary import in_words
from engine.formatting import counted

from ..theme import Theme
from ..widgets import as_html
from .model import TableModel
from .summaries import Summaries

PADDING = 5
LEFT = int(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter) | int(Qt.TextFlag.TextSingleLine)
RIGHT = int(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter) | int(Qt.TextFlag.TextSingleLine)


class ColumnHeader(QHeaderView):
    """The name, and under it the kind and the count of blanks."""

    def __init__(self, table: TableModel, summaries: Summaries, theme: Theme) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._table, self._summaries, self._theme = table, summaries, theme
        self.setSectionsClickable(True)
        self.setSortIndicatorClearable(True)
        self.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        summaries.changed.connect(self.viewport().update)

    def sizeHint(self) -> QSize:
        return QSize(0, 2 * self.fontMetrics().height() + 4)

    def describe(self, section: int) -> str:
        sheet = self._table.sheet
        name = sheet.names[section]
        if sheet.is_computed(section):
            meaning = ("what the model predicts for the row", "the observed value minus the fitted one")
            return f"{name}: {meaning[section - len(sheet.data.columns)]}"
        summary = self._summaries.of(name)
        if summary is None:
            return name
        return f"{name}: {in_words(summary)}; {counted(summary.blanks, 'blank') if summary.blanks else 'no blanks'}"

    def paintSection(self, painter: QPainter, rect: QRect, section: int) -> None:
        sheet, arrangement, colour = self._table.sheet, self._table.arrangement, self._theme.colour
        column, computed = sheet.columns[section], sheet.is_computed(section)
        summary = None if computed else self._summaries.of(column.name)
        blanks = summary.blanks if summary else 0
        painter.fillRect(rect, colour("grid"))
        painter.fillRect(rect.adjusted(0, 0, -1, -1), colour("window"))
        line = QRect(rect.left() + PADDING, rect.top() + 2, rect.width() - 2 * PADDING, rect.height() // 2 - 1)
        arrow = ("▼ " if arrangement.descending else "▲ ") if arrangement.sort == column.name else ""
        kind = "computed" if computed else column.kind
        name_font, kind_font = self.fonts()
        for font, shade, text in (
            (name_font, "fit" if computed else "text", arrow + column.name),
            (kind_font, "warning" if blanks else "muted", f"{kind}, {blanks:,} blank" if blanks else kind),
        ):
            painter.setFont(font)
            painter.setPen(colour(shade))
            shown = QFontMetrics(font).elidedText(text, Qt.TextElideMode.ElideRight, line.width())
            painter.drawText(line, LEFT if column.kind == "category" else RIGHT, shown)
            line.translate(0, line.height() - 1)

    def fonts(self) -> tuple[QFont, QFont]:
        name, kind = QFont(self.font()), QFont(self.font())
        name.setBold(True)
        kind.setPointSizeF(kind.pointSizeF() * 0.85)
        return name, kind

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (section := self.logicalIndexAt(event.pos())) >= 0:
            tip = f"{self.describe(section)}\nClick to sort. Right-click to rename, delete or change the kind."
            QToolTip.showText(event.globalPos(), as_html(tip), self)
            return True
        return super().viewportEvent(event)


class RowHeader(QHeaderView):
    """Each row's number for life, with a T for a test row."""

    def __init__(self, table: TableModel, theme: Theme) -> None:
        super().__init__(Qt.Orientation.Vertical)
        self._table, self._theme = table, theme
        self.setSectionsClickable(True)
        self.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.setToolTip("Row numbers never shift. T marks a test row; a grey, struck row is excluded from the fit.")

    def sizeHint(self) -> QSize:
        widest = f"T {max(self._table.sheet.data.size, 10)}"
        return QSize(self.fontMetrics().horizontalAdvance("0") * len(widest) + PADDING + 1, 0)

    def paintEvent(self, event: QEvent) -> None:
        painter, colour = QPainter(self.viewport()), self._theme.colour
        width, height, muted = self.width(), self.defaultSectionSize(), colour("muted")
        painter.fillRect(self.rect(), colour("window"))
        painter.setPen(muted)
        first = max(self.logicalIndexAt(0), 0)
        top, flags = self.sectionViewportPosition(first), self._table.sheet.data.flags
        for row in self._table.shown.between(first, first + self.height() // height + 2).tolist():
            painter.drawText(0, top, width - PADDING, height, RIGHT, str(row + 1))
            if flags.at(row) & TEST:
                painter.setPen(colour("test"))
                painter.drawText(3, top, width, height, LEFT, "T")
                painter.setPen(muted)
            top += height
        painter.end()
