"""Drives the real window with mouse events, and films it for the README."""

from pathlib import Path

from PIL import Image, ImageDraw, ImageQt
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QWidget

from benchmarks.stage import open_window, settle
from engine.samples import SAMPLES
from gui.plot.scatter import Scatter
from gui.window import Window

DOCS = Path(__file__).parents[1] / "docs"
LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
ARROW = ((0, 0), (0, 17), (4, 13), (7, 19), (10, 18), (7, 12), (12, 12))


class Film:
    def __init__(self, window: Window) -> None:
        self.window, self.frames, self.durations = window, [], []

    def shoot(self, widget: QWidget, pointer: QPoint, milliseconds: int) -> None:
        QTest.qWait(30)
        frame, at = ImageQt.fromqpixmap(self.window.grab()).convert("RGB"), widget.mapTo(self.window, pointer)
        ImageDraw.Draw(frame).polygon([(at.x() + x, at.y() + y) for x, y in ARROW], "black", "white")
        self.frames.append(frame)
        self.durations.append(milliseconds)

    def save(self, path: Path) -> None:
        palette = self.frames[-8].quantize(255, Image.Quantize.MEDIANCUT)
        first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in self.frames)
        first.save(path, save_all=True, append_images=rest, duration=self.durations, loop=0, optimize=True)


def main() -> None:
    with open_window(SAMPLES[0].build()) as window:
        film, scatter = Film(window), window.findChild(Scatter)
        plot, step = scatter.viewport(), window.findChild(QAbstractButton, "solver_step")
        window.commands["residuals"].trigger()
        for point in ((17, 1500), (24, 650), (35, 750)):
            film.shoot(plot, spot := scatter.to_pixels(*point).toPoint(), 450)
            QTest.mouseClick(plot, LEFT, PLAIN, spot)
            film.shoot(plot, spot, 450)
        QTest.mousePress(plot, LEFT, PLAIN, spot)
        for rise in (*range(12, 160, 12), *range(160, -1, -16)):
            QTest.mouseMove(plot, spot - QPoint(0, rise))
            film.shoot(plot, spot - QPoint(0, rise), 60)
        QTest.mouseRelease(plot, LEFT, PLAIN, spot)
        settle(window, at_least=1)
        for count in range(1, 21):
            QTest.mouseClick(step, LEFT)
            film.shoot(step, step.rect().center(), 1800 if count == 20 else 350 if count < 6 else 120)
            if count == 3:
                window.grab().save(str(DOCS / "window.png"))
        film.save(DOCS / "demo.gif")


main()
