"""One colour-blind-safe palette, light and dark, in which a colour means one thing everywhere."""

from typing import Literal

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QObject, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFont, QGuiApplication, QPalette, QPen
from PySide6.QtWidgets import QApplication

Scheme = Literal["system", "light", "dark"]
SCHEMES: tuple[Scheme, ...] = ("system", "light", "dark")

# Light, then dark. The hues are Okabe and Ito's, shifted for contrast.
COLOURS = {
    "window": ("#f3f4f6", "#23262b"),
    "paper": ("#ffffff", "#191b1f"),
    "button": ("#fafafb", "#30343b"),
    "text": ("#1d2127", "#e6e8eb"),
    "muted": ("#626b77", "#9aa3ae"),
    "faint": ("#a5acb6", "#636b76"),
    "grid": ("#e2e5e9", "#33373e"),
    "notice": ("#fff4d6", "#463b1c"),
    "points": ("#0072b2", "#56b4e9"),
    "test": ("#c98600", "#f0b030"),
    "fit": ("#d55e00", "#ff8438"),
    "descent": ("#a8449a", "#e08fd0"),
    "mine": ("#008a64", "#2fcf9f"),
    "selection": ("#1d2127", "#f0e442"),
    "good": ("#007a58", "#2fcf9f"),
    "warning": ("#946200", "#f0b030"),
    "bad": ("#c23b12", "#ff7a55"),
    # For things told apart only by a legend: levels, racing solvers, pinned fits, coefficient paths.
    "series0": ("#0072b2", "#56b4e9"),
    "series1": ("#d99400", "#f0b030"),
    "series2": ("#009e73", "#2fcf9f"),
    "series3": ("#cc79a7", "#e08fd0"),
    "series4": ("#4fa9dc", "#8f9bff"),
    "series5": ("#7a4b1e", "#c9a27c"),
    "series6": ("#3b3f46", "#d5d9de"),
    "series7": ("#8a8a00", "#f0e442"),
}
SERIES = 8
# The projector's scale, from each size of window up. More would leave a small window no room for its charts.
PROJECTOR_SCALES = {(0, 0): 1.25, (1560, 840): 1.5, (1860, 980): 1.75}

Role = QPalette.ColorRole
ROLES = {
    "window": (Role.Window, Role.AlternateBase),
    "paper": (Role.Base, Role.HighlightedText, Role.ToolTipBase, Role.Light),
    "button": (Role.Button,),
    "text": (Role.WindowText, Role.Text, Role.ButtonText, Role.ToolTipText),
    "muted": (Role.PlaceholderText,),
    "grid": (Role.Mid, Role.Midlight),
    "points": (Role.Highlight, Role.Accent, Role.Link),
    "notice": (Role.LinkVisited,),
}


def series(index: int) -> str:
    return f"series{index % SERIES}"


def sized_font(size: float, bold: bool = False) -> QFont:
    """`size` times the application's."""
    font = QApplication.font()
    font.setPointSizeF(font.pointSizeF() * size)
    font.setBold(bold)
    return font


class Theme(QObject):
    changed = Signal()

    def __init__(self, parent: QObject, scheme: Scheme = "system") -> None:
        super().__init__(parent)
        self.scheme = scheme
        self.projector = False
        self._projector_scale = min(PROJECTOR_SCALES.values())
        self._font = QFont(QApplication.font())
        QGuiApplication.styleHints().colorSchemeChanged.connect(self.apply)
        self.apply()

    @property
    def scale(self) -> float:
        """Of text, lines and markers."""
        return self._projector_scale if self.projector else 1.0

    def colour(self, name: str, opacity: float = 1.0) -> QColor:
        colour = QColor(COLOURS[name][self.is_dark])
        colour.setAlphaF(opacity)
        return colour

    def pen(
        self, name: str, width: float = 1.0, style: Qt.PenStyle = Qt.PenStyle.SolidLine, opacity: float = 1
    ) -> QPen:
        pen: QPen = pg.mkPen(self.colour(name, opacity), width=width * self.scale, style=style, cosmetic=False)
        return pen

    def has_scheme(self, scheme: Scheme) -> bool:
        return self.scheme == scheme

    def set_scheme(self, scheme: Scheme) -> None:
        self.scheme = scheme
        self.apply()

    def set_projector(self, on: bool) -> None:
        self.projector = on
        font = QFont(self._font)
        font.setPointSizeF(font.pointSizeF() * self.scale)
        QApplication.setFont(font)
        # Qt only posts the news, and those who hear `changed` measure their text.
        QApplication.sendPostedEvents(None, QEvent.Type.ApplicationFontChange)
        self.changed.emit()

    def fit_window(self, size: QSize) -> None:
        width, height = size.width(), size.height()
        scale = max(scale for (wide, high), scale in PROJECTOR_SCALES.items() if width >= wide and height >= high)
        if scale != self._projector_scale:
            self._projector_scale = scale
            if self.projector:
                self.set_projector(True)

    def apply(self) -> None:
        system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        self.is_dark = self.scheme == "dark" or (self.scheme == "system" and system_is_dark)
        palette = QPalette(self.colour("button"), self.colour("window"))
        for name, roles in ROLES.items():
            for role in roles:
                palette.setColor(role, self.colour(name))
        for role in ROLES["text"]:
            palette.setColor(QPalette.ColorGroup.Disabled, role, self.colour("faint"))
        QApplication.setPalette(palette)
        # Fusion outlines in a darker shade of the window, which in the dark would leave an unticked box invisible.
        if self.is_dark:
            palette.setColor(Role.Window, self.colour("faint").lighter(130))
        for outlined in ("QCheckBox", "QListWidget", "QLineEdit"):
            QApplication.setPalette(palette, outlined)  # type: ignore[arg-type]
        self.changed.emit()
