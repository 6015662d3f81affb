"""Data, clocks and result rows that all benchmarks share."""

import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from engine.arrays import Floats
from engine.data.dataset import Dataset
from engine.data.document import Document
from engine.data.spec import ModelSpec

T = TypeVar("T")


@dataclass(frozen=True)
class Row:
    """`ours` and `peer` are in `unit`, and less is better. The goal is met when `peer / ours` reaches it."""

    work: str
    ours: float
    peer_name: str
    peer: float
    goal: float | None = None
    unit: str = "ms"

    def __str__(self) -> str:
        ratio = self.peer / self.ours
        verdict = "" if self.goal is None else f"{self.goal:.3g}× {'met' if ratio >= self.goal else '**missed**'}"
        ours, peer = (f"{value:,.{1 if value < 100 else 0}f} {self.unit}" for value in (self.ours, self.peer))
        return f"| {self.work} | {ours} | {self.peer_name}: {peer} | {ratio:.3g}× | {verdict} |"


HEADING = "| Work | Slopewise | Compared with | Ratio | Goal |\n|---|--:|---|--:|---|"


def timed(work: Callable[[], T], repeats: int = 5) -> tuple[float, T]:
    """The median milliseconds and the result, after one run to warm up."""
    result, times = work(), []
    time.sleep(0.2)  # BLAS threads spin for a while after the work before
    for _ in range(repeats):
        start = time.perf_counter()
        result = work()
        times.append((time.perf_counter() - start) * 1000)
    return statistics.median(times), result


def synthetic(rows: int, predictors: int, classes: bool = False, seed: int = 0) -> tuple[Floats, Floats]:
    """Correlated predictors, a third of which matter."""
    random = np.random.default_rng(seed)
    x = random.normal(size=(rows, predictors))
    x += 0.5 * random.normal(size=(rows, 1))
    score = x @ (random.uniform(0.2, 0.8, predictors) * np.resize([1, 0, 0, -1, 0, 0], predictors))
    return x, (score + random.logistic(size=rows) > 0).astype(float) if classes else 3 + score + random.normal(
        size=rows
    )


def document_of(x: Floats, y: Floats) -> Document:
    columns = {f"x{number}": column for number, column in enumerate(x.T, 1)}
    return Document(Dataset.of_numbers(columns | {"y": y}), ModelSpec.of("y", *columns))
