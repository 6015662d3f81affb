"""The equation and caption that stand above the scatter's points."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QApplication, QWidget

from engine.fit import Fit
from engine.stats.describe import equation
from engine.stats.terms import estimates

from ..theme import Theme, sized_font
from ..widgets import Label, as_html

MARGIN = 12
MOST_TERMS = 12
SIZES = (1.35, 1.15, 1.0)


class Headline:
    """Of a fixed height, so that the plot under the pointer stays still whatever it says."""

    def __init__(self, parent: QWidget, theme: Theme) -> None:
        self._parent, self._theme = parent, theme
        self.equation, self.caption = Label(), Label(muted=True)
        self.equation.setObjectName("equation")
        self.equation.setAccessibleName("Equation")
        for label in (self.equation, self.caption):
            label.setParent(parent)

    def place(self) -> int:
        """Returns the height taken."""
        self.caption.setFont(QApplication.font())
        self.equation.setFont(sized_font(SIZES[0], bold=True))
        top = 5
        for label in (self.equation, self.caption):
            height = label.fontMetrics().height() + 2
            label.setGeometry(QRect(MARGIN, top, self._parent.width() - 2 * MARGIN, height))
            top += height
        return top + 7

    def show_fit(self, fit: Fit | None, instead: str, current: bool) -> None:
        text = whole = instead
        size = SIZES[0]
        if fit:
            values, most = estimates(fit), min(fit.design.width, MOST_TERMS)
            whole = equation(fit.design, values, most_terms=5 * MOST_TERMS)
            # Smaller type first, then fewer terms.
            for size, terms in [
                *((size, most) for size in SIZES),
                *((SIZES[-1], terms) for terms in range(most, 1, -1)),
            ]:
                text = equation(fit.design, values, most_terms=terms)
                if QFontMetrics(sized_font(size, bold=True)).horizontalAdvance(text) <= self.equation.width():
                    break
        self.equation.setFont(sized_font(size, bold=True))
        self.equation.setEnabled(current and fit is not None)
        _set_text(self.equation, text, whole)

    def show_caption(self, text: str) -> None:
        _set_text(self.caption, text, text)


def _set_text(label: Label, text: str, whole: str) -> None:
    shown = label.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, label.width())
    label.setText(shown)
    label.setToolTip(as_html(whole) if shown != whole else "")
