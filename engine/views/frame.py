"""The visible part of a plot, and its pixels."""

import math
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Mask

Extent = tuple[float, float, float, float]  # left, right, bottom, top

# Far outside any screen, yet small enough for the painter's arithmetic.
FAR = 30_000.0


@dataclass(frozen=True)
class Frame:
    left: float
    right: float
    bottom: float
    top: float
    width: float  # in pixels
    height: float

    @property
    def extent(self) -> Extent:
        return self.left, self.right, self.bottom, self.top

    @property
    def pixel_size(self) -> tuple[float, float]:
        return (self.right - self.left) / self.width, (self.top - self.bottom) / self.height

    def to_pixels(self, x: Floats, y: Floats) -> tuple[Floats, Floats]:
        """Measured from the top left corner."""
        across, up = self.pixel_size
        with np.errstate(over="ignore"):
            return ((x - self.left) / across).clip(-FAR, FAR), ((self.top - y) / up).clip(-FAR, FAR)


def inside(extent: Extent, x: Floats, y: Floats) -> Mask:
    left, right, bottom, top = extent
    return (x >= left) & (x <= right) & (y >= bottom) & (y <= top)


def padded(low: float, high: float, share: float) -> tuple[float, float]:
    """A range with room around it, even if it is a single value or empty."""
    if not low <= high:
        return 0.0, 10.0
    margin = (high - low) * share or abs(low) * 0.5 or 1.0
    return low - margin, high + margin


def round_to_pixel(value: float, pixel: float) -> float:
    """A click is only as exact as a pixel, so its further digits would be clutter."""
    return round(value, -math.floor(math.log10(pixel))) + 0.0
