"""What every check returns, and the rule that turns evidence into a status."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from ...arrays import Ints
from ...formatting import show
from ...problems import Remedy
from ..terms import defined
from .plot import Plot

Status = Literal["fine", "doubtful", "failed", "unknown"]
STATUS_WORDS: dict[Status, str] = {"fine": "Fine", "doubtful": "Doubtful", "failed": "Failed", "unknown": "Cannot tell"}

# Six checks look at every fit, so each must be stricter than the usual 0.05 for a sound fit to pass them all.
DOUBTFUL_P = 0.01
FAILED_P = 0.001


@dataclass(frozen=True, eq=False)
class Check:
    """All text is plain, and may hold users' column names."""

    key: str
    title: str
    meaning: str  # what is assumed, and how to read the plot
    plot: Plot
    figures: Mapping[str, object]  # this check's entries in the JSON record
    statistic: str = ""
    status: Status = "unknown"
    verdict: str = ""
    advice: str = ""  # what to do, or what to bear in mind
    remedies: tuple[Remedy, ...] = ()  # the likeliest first
    rows: Ints = field(default_factory=lambda: np.empty(0, np.int64))  # the sorted ids of rows to look at

    @property
    def is_alarm(self) -> bool:
        return self.status in ("doubtful", "failed")


@dataclass(frozen=True)
class Evidence:
    """A test's result. `size` says how much the departure matters, whatever the number of rows."""

    statistic: float = np.nan
    p_value: float = np.nan
    size: float = np.nan

    @property
    def exists(self) -> bool:
        return not np.isnan(self.p_value)

    @property
    def record(self) -> dict[str, float | None]:
        return {"statistic": defined(self.statistic), "p_value": defined(self.p_value)}

    @property
    def is_significant(self) -> bool:
        return self.p_value < DOUBTFUL_P

    def text(self, name: str) -> str:
        if not self.exists:
            return ""
        chance = "p < 0.0001" if self.p_value < 1e-4 else f"p = {show(self.p_value, 2)}"
        return f"{name} {'is infinite' if np.isinf(self.statistic) else f'= {show(self.statistic, 3)}'}, {chance}"

    def status(self, doubtful_size: float, failed_size: float) -> Status:
        if self.p_value < FAILED_P and self.size >= failed_size:
            return "failed"
        return "doubtful" if self.is_significant and self.size >= doubtful_size else "fine"
