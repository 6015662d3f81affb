"""One named column of a table."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal, Self

import numpy as np
from numpy.typing import ArrayLike

from .chunked import Chunked

Kind = Literal["number", "category", "date"]

EPOCH = datetime(1970, 1, 1)


@dataclass(frozen=True, eq=False)
class Column:
    """Every kind is stored as float64 with NaN for a blank: a category as indexes into `levels`,
    which are in no particular order, and a date as seconds since `EPOCH`."""

    name: str
    kind: Kind
    values: Chunked[np.float64]
    levels: tuple[str, ...] = ()

    @classmethod
    def of(cls, name: str, values: ArrayLike, kind: Kind = "number", levels: Iterable[str] = ()) -> Self:
        return cls(name, kind, Chunked.of(np.asarray(values, dtype=np.float64)), tuple(levels))

    @classmethod
    def of_labels(cls, name: str, labels: Sequence[str | None]) -> Self:
        levels = dict.fromkeys(label for label in labels if label is not None)
        codes: dict[str | None, float] = {level: code for code, level in enumerate(levels)}
        return cls.of(name, [codes.get(label, math.nan) for label in labels], "category", levels)

    def text(self, value: float) -> str:
        """A stored value as it would be typed, with nothing lost."""
        if math.isnan(value):
            return ""
        if self.kind == "category":
            return self.levels[int(value)]
        return date_text(value) if self.kind == "date" else exact_text(value)


def exact_text(value: float) -> str:
    """The shortest text that reads back as exactly `value`."""
    return repr(float(value)).removesuffix(".0")


def date_text(seconds: float) -> str:
    first, last = ((limit - EPOCH).total_seconds() for limit in (datetime.min, datetime(9999, 12, 31, 23, 59, 59)))
    moment = EPOCH + timedelta(seconds=min(max(seconds, first), last))
    return moment.isoformat(" ").removesuffix(" 00:00:00")


def sorted_levels(levels: Iterable[str]) -> list[str]:
    """Levels that are all numbers sort by value, so that 10 follows 9; others sort as text."""
    in_text_order = sorted(levels)
    try:
        return sorted(in_text_order, key=float)
    except ValueError:
        return in_text_order
