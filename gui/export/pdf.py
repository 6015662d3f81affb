"""The report as a Qt document, for the preview and for PDF. Its plots stay vectors."""

from collections.abc import Sequence

from PySide6.QtCore import QBuffer, QMarginsF, QObject, QRect, QRectF, QSizeF
from PySide6.QtGui import (
    QFont,
    QPageLayout,
    QPageSize,
    QPainter,
    QPdfWriter,
    QPyTextObject,
    QTextCursor,
    QTextDocument,
    QTextFormat,
)
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication

from engine.export.svg import Canvas

from .pictures import written

# In the report's pixels.
TEXT_WIDTH, MARGIN, FONT_SIZE = 726, 56, 13
PAGE = QPageSize(QPageSize.PageSizeId.A4)
NEW_PAGE = QTextFormat.PageBreakFlag.PageBreak_AlwaysBefore
LONGEST_KEPT = 0.65  # of a page, with the margins that the table runs through


class _Plots(QPyTextObject):
    """Stands in for Qt's drawing of images, which would turn them into pixels."""

    def __init__(self, document: QTextDocument, canvases: Sequence[Canvas]) -> None:
        super().__init__(document)
        self._plots = [QSvgRenderer(canvas.svg.encode(errors="replace"), self) for canvas in canvases]

    def intrinsicSize(self, document: QTextDocument, position: int, form: QTextFormat) -> QSizeF:
        return QSizeF(self._plot(form).defaultSize())

    def drawObject(
        self, painter: QPainter, area: QRectF | QRect, document: QTextDocument, position: int, form: QTextFormat
    ) -> None:
        self._plot(form).render(painter, area)

    def _plot(self, form: QTextFormat) -> QSvgRenderer:
        return self._plots[int(form.toImageFormat().name())]


def report_document(page: str, canvases: Sequence[Canvas], parent: QObject | None = None) -> QTextDocument:
    document, font = QTextDocument(parent), QFont(QApplication.font().family())
    font.setPixelSize(FONT_SIZE)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    document.setDefaultFont(font)
    document.setUseDesignMetrics(True)
    document.documentLayout().registerHandler(QTextFormat.ObjectTypes.ImageObject, _Plots(document, canvases))
    document.setHtml(page)
    return document


def pdf(page: str, canvases: Sequence[Canvas]) -> bytes:
    document, paper, width = report_document(page, canvases), PAGE.sizePoints(), TEXT_WIDTH + 2 * MARGIN
    document.setDocumentMargin(MARGIN)
    document.setPageSize(QSizeF(width, width * paper.height() / paper.width()))
    _keep_together(document)

    def write(buffer: QBuffer) -> None:
        writer = QPdfWriter(buffer)
        writer.setPageLayout(QPageLayout(PAGE, QPageLayout.Orientation.Portrait, QMarginsF()))
        writer.setTitle(document.metaInformation(QTextDocument.MetaInformation.DocumentTitle))
        writer.setCreator("Slopewise")
        document.print_(writer)

    return written(write)


def _keep_together(document: QTextDocument) -> None:
    """Start a new page for a short table that a page end would cut, and take its heading along."""
    layout, page = document.documentLayout(), document.pageSize().height()
    for table in document.rootFrame().childFrames():
        before = document.findBlock(table.firstPosition() - 1)
        has_heading = before.blockFormat().headingLevel() > 0
        area = layout.frameBoundingRect(table)
        top = layout.blockBoundingRect(before).top() if has_heading else area.top()
        if top // page == area.bottom() // page or area.height() > page * LONGEST_KEPT:
            continue
        if has_heading:
            heading = before.blockFormat()
            heading.setPageBreakPolicy(NEW_PAGE)
            QTextCursor(before).setBlockFormat(heading)
        else:
            form = table.frameFormat()
            form.setPageBreakPolicy(NEW_PAGE)
            table.setFrameFormat(form)
