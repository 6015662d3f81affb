"""A small plot as SVG, made without Qt. It keeps to SVG Tiny, which has no clipping, so that Qt can print it."""

import html
import math
from collections.abc import Sequence

import numpy as np

from ..arrays import Floats
from ..data.column import date_text
from ..formatting import tick_labels
from ..views.dimension import Dimension
from ..views.frame import Extent, Frame, inside
from .text import one_line

# The window's light palette.
TEXT, MUTED, GRID, POINTS, TEST, FIT = "#1d2127", "#626b77", "#e2e5e9", "#0072b2", "#c98600", "#d55e00"
SERIES = ("#0072b2", "#d99400", "#009e73", "#cc79a7", "#4fa9dc", "#7a4b1e", "#3b3f46", "#8a8a00")
LETTER = 6.6  # pixels across, on average
MOST_CIRCLES = 600


def shortened(text: str, most: float) -> str:
    return text if len(text) <= most else text[: max(int(most) - 1, 1)] + "…"


class Canvas:
    def __init__(self, width: int, height: int, title: str) -> None:
        self.width, self.height, self.title = width, height, title
        self._elements: list[str] = []

    def add(self, tag: str, content: str = "", **attributes: object) -> None:
        shown = {key: f"{value:.4g}" if isinstance(value, float) else str(value) for key, value in attributes.items()}
        listed = " ".join(f'{key.replace("_", "-")}="{html.escape(value)}"' for key, value in shown.items())
        self._elements.append(f"<{tag} {listed}>{content}</{tag}>" if content else f"<{tag} {listed}/>")

    def text(self, x: float, y: float, text: str, anchor: str = "middle", fill: str = MUTED, **more: object) -> None:
        self.add("text", html.escape(one_line(text)) or " ", x=x, y=y, text_anchor=anchor, fill=fill, **more)

    @property
    def svg(self) -> str:
        size = f'width="{self.width}" height="{self.height}" viewBox="0 0 {self.width} {self.height}"'
        start = f'<svg xmlns="http://www.w3.org/2000/svg" {size} role="img" font-family="sans-serif" font-size="11">'
        return "\n".join([start, f"<title>{html.escape(one_line(self.title))}</title>", *self._elements, "</svg>"])


class Axes(Canvas):
    """Draws in the data's units."""

    def __init__(
        self,
        size: tuple[int, int],
        title: str,
        extent: Extent,
        x: Dimension,
        y: Dimension,
        legend: Sequence[tuple[str, str]] = (),
    ) -> None:
        super().__init__(*size, title)
        self._top = 8 + self._draw_legend(legend)
        tall = self.height - self._top - 40
        up = _ticks(y, *extent[2:], tall / 42, 14)
        self._left = 28 + LETTER * max((len(label) for _, label in up), default=0)
        self.frame = Frame(*extent, self.width - self._left - 12, tall)
        across = _ticks(x, *extent[:2], self.frame.width / (95 if x.kind == "date" else 70))
        bottom, right = self._top + tall, self._left + self.frame.width
        for value, label in up:
            at = self._pixels(np.zeros(1), np.array([value]))[1][0]
            self.add("path", d=f"M{self._left:.1f} {at:.1f}H{right:.1f}", stroke=GRID)
            self.text(self._left - 6, at + 4, label, "end")
        for value, label in across:
            at = self._pixels(np.array([value]), np.zeros(1))[0][0]
            self.add("path", d=f"M{at:.1f} {bottom}v4", stroke=MUTED)
            label = shortened(label, self.frame.width / len(across) / LETTER) if x.levels else label
            self.text(min(at, self.width - len(label) * LETTER / 2), bottom + 17, label)
        self.add("path", d=f"M{self._left:.1f} {self._top}V{bottom}H{right:.1f}", stroke=MUTED, fill="none")
        self.text((self._left + right) / 2, self.height - 6, shortened(x.name, self.frame.width / LETTER), fill=TEXT)
        turn = f"translate(12 {self._top + tall / 2}) rotate(-90)"
        self.text(0, 0, shortened(y.name, (tall + 20) / LETTER), fill=TEXT, transform=turn)

    def points(self, x: Floats, y: Floats, colour: str, crowd: int, hollow: bool = False) -> None:
        radius = 3.2 if crowd <= 200 else 2.2 if crowd <= MOST_CIRCLES else 1.2
        shown = inside(self.frame.extent, x, y)
        places = zip(*self._pixels(x[shown], y[shown]), strict=True)
        if hollow or crowd <= MOST_CIRCLES:
            circles = "".join(f'<circle cx="{across:.1f}" cy="{down:.1f}" r="{radius}"/>' for across, down in places)
            paint = {"fill": "none", "stroke": colour} if hollow else {"fill": colour, "fill_opacity": 0.75}
            self.add("g", circles, **paint)
        else:  # the dots of an opaque, round pen are far quicker to print
            dots = "".join(f"M{across:.1f} {down:.1f}h.1" for across, down in places)
            self.add("path", d=dots, fill="none", stroke=colour, stroke_width=2 * radius, stroke_linecap="round")

    def line(self, x: Floats, y: Floats, colour: str, dashed: bool = False) -> None:
        """Broken wherever it leaves the frame."""
        shown = inside(self.frame.extent, x, y)
        steps = zip(np.append(False, shown[:-1]), shown, *self._pixels(x, y), strict=True)
        path = "".join(f"{'L' if joined else 'M'}{a:.1f} {b:.1f}" for joined, drawn, a, b in steps if drawn)
        style = {"stroke_dasharray": "4 4"} if dashed else {"stroke_width": 2, "stroke_linejoin": "round"}
        if path:
            self.add("path", d=path, stroke=colour, fill="none", **style)

    def band(self, x: Floats, lower: Floats, upper: Floats, colour: str) -> None:
        known = np.isfinite(x + lower + upper)
        for run in np.split(np.arange(len(x)), np.flatnonzero(~known)):
            if len(run := run[known[run]]) > 1:
                heights = np.append(lower[run], upper[run][::-1]).clip(self.frame.bottom, self.frame.top)
                corners = zip(*self._pixels(np.append(x[run], x[run][::-1]), heights), strict=True)
                outline = " ".join(f"{across:.1f},{down:.1f}" for across, down in corners)
                self.add("polygon", points=outline, fill=colour, fill_opacity=0.14)

    def _pixels(self, x: Floats, y: Floats) -> tuple[Floats, Floats]:
        across, down = self.frame.to_pixels(x, y)
        return across + self._left, down + self._top

    def _draw_legend(self, entries: Sequence[tuple[str, str]]) -> int:
        """Pairs of label and colour, in lines along the top. Gives the height taken."""
        x, height = float(self.width), 0
        for label, colour in entries:
            label = shortened(label, 24)
            if x + (room := 28 + LETTER * len(label)) > self.width:
                x, height = 40.0, height + 17
            self.add("circle", cx=x + 4, cy=height - 8, r=4, fill=colour)
            self.text(x + 13, height - 4, label, "start")
            x += room
        return height


def _ticks(axis: Dimension, low: float, high: float, room: float, letters: int = 30) -> list[tuple[float, str]]:
    """About `room` positions, with their labels."""
    if axis.levels:
        step = math.ceil(len(axis.levels) / (2 * room))
        return [(float(at), shortened(level, letters)) for at, level in enumerate(axis.levels)][::step]
    rough = (high - low) / room
    if axis.kind == "date" and -6e10 < low < high < 2.5e11 and rough >= 1:
        return _date_ticks(low, high, room)
    spacing = _round_step(rough)
    values = [count * spacing for count in range(math.ceil(low / spacing), math.floor(high / spacing) + 1)]
    return list(zip(values, tick_labels(values, spacing), strict=True))


def _round_step(rough: float) -> float:
    power = 10.0 ** math.floor(math.log10(rough))
    return next(factor * power for factor in (1, 2, 5, 10) if factor * power >= 0.85 * rough)


def _date_ticks(low: float, high: float, room: float) -> list[tuple[float, str]]:
    """On whole years, months, days, hours, minutes or seconds."""
    for unit, letters in (("Y", 4), ("M", 7), ("D", 10), ("h", 16), ("m", 16), ("s", 19)):
        first, last = np.array([low, high]).astype(np.int64).astype("datetime64[s]").astype(f"datetime64[{unit}]")
        if (count := int((last - first).astype(np.int64))) >= 3 or unit == "s":
            step = int(_round_step(max(count / room, 1)))
            moments = np.arange(first + step - first.astype(np.int64) % step, last + 1, step)
            seconds = moments.astype("datetime64[s]").astype(np.int64).tolist()
            return [(at, f"{date_text(at)} 00:00:00"[5 if letters > 10 else 0 : letters]) for at in seconds]
    return []
