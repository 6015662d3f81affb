"""Shows an export before it is copied or saved."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFontDatabase, QImage, QPainter, QPaintEvent, QPalette
from PySide6.QtWidgets import QApplication, QPlainTextEdit, QStackedWidget, QTextEdit, QWidget

from engine.export.svg import Canvas

from ..widgets import Label
from .pdf import TEXT_WIDTH, report_document

MOST_BYTES = 40_000
PAGE_MARGIN = 14


class _Picture(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.image = QImage()

    def paintEvent(self, event: QPaintEvent) -> None:
        size = self.image.size().scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio)
        area = QRectF(0, 0, size.width(), size.height())
        area.moveCenter(QRectF(self.rect()).center())
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(area, self.image)


class Preview(QStackedWidget):
    def __init__(self) -> None:
        super().__init__()
        self._message = Label(wrap=True, muted=True)
        self._message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._message.setMargin(40)
        self._text, self._page = QPlainTextEdit(readOnly=True), QTextEdit(readOnly=True)
        self._picture = _Picture()
        self._text.setObjectName("export_preview")
        self._page.setLineWrapMode(QTextEdit.LineWrapMode.FixedPixelWidth)
        self._page.setLineWrapColumnOrWidth(TEXT_WIDTH + 2 * PAGE_MARGIN)
        paper = self._page.palette()
        paper.setColor(QPalette.ColorRole.Base, QColor(Qt.GlobalColor.white))  # the report is light in any theme
        self._page.setPalette(paper)
        for widget in (self._message, self._text, self._page, self._picture):
            widget.setAccessibleName("Preview")
            self.addWidget(widget)

    def show_message(self, text: str) -> None:
        self._message.setText(text)
        self.setCurrentWidget(self._message)

    def show_text(self, content: bytes) -> None:
        text = content[:MOST_BYTES].decode(errors="ignore")
        font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        font.setPointSizeF(QApplication.font().pointSizeF())
        self._text.setFont(font)
        wrap = QPlainTextEdit.LineWrapMode
        self._text.setLineWrapMode(wrap.WidgetWidth if text.count("\n") <= 1 else wrap.NoWrap)
        self._text.setPlainText(text + ("\n… The preview ends here." if len(content) > MOST_BYTES else ""))
        self.setCurrentWidget(self._text)

    def show_report(self, page: str, canvases: Sequence[Canvas]) -> None:
        document = report_document(page, canvases, self._page)
        document.setDocumentMargin(PAGE_MARGIN)
        earlier = self._page.document()
        is_ours = earlier.parent() is self._page
        self._page.setDocument(document)
        if is_ours:
            earlier.deleteLater()
        self.setCurrentWidget(self._page)

    def show_image(self, image: QImage) -> None:
        self._picture.image = image
        self._picture.update()
        self.setCurrentWidget(self._picture)
