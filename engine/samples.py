"""Small tables that each teach one thing. All but Anscombe's are synthetic."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from .data.column import Column
from .data.dataset import Dataset
from .data.document import Document
from .data.spec import ModelSpec
from .data.split import split
from .model.losses import sigmoid


@dataclass(frozen=True)
class Sample:
    name: str
    title: str
    lesson: str
    build: Callable[[], Document]


def _document(*columns: Column) -> Document:
    """The last column is the target, and the others predict it."""
    return Document(Dataset.of(columns), ModelSpec.of(columns[-1].name, *(column.name for column in columns[:-1])))


# The samples draw from RandomState because its streams are the same in every NumPy release.
def _jackets() -> Document:
    return _document(
        Column.of("temperature", [10, 5, 0, 4, 40, 30]), Column.of("sold", [1000, 2000, 2500, 2200, 100, 500])
    )


def _salary() -> Document:
    random = np.random.RandomState(1)
    years = np.sort(random.uniform(0.5, 12, 30)).round(1)
    return _document(
        Column.of("years", years), Column.of("salary", random.normal(31000 + 7200 * years, 6000).round(-2))
    )


def _startups() -> Document:
    random = np.random.RandomState(2)
    research, marketing, city = random.uniform(0, 160, 60), random.uniform(0, 400, 60), random.randint(3, size=60)
    profit = random.normal(40 + 0.8 * research + 0.04 * marketing + np.array([0, 28, -22])[city], 9)
    return _document(
        Column.of("research", research.round(1)),
        Column.of("marketing", marketing.round(1)),
        Column.of("city", city, "category", ["Austin", "Boston", "Denver"]),
        Column.of("profit", profit.round(1)),
    )


def _curve() -> Document:
    random = np.random.RandomState(3)
    fertiliser = np.sort(random.uniform(0, 10, 28)).round(1)
    harvest = random.normal(12 + 7 * fertiliser - 0.55 * fertiliser**2, 2).round(1)
    return split(_document(Column.of("fertiliser", fertiliser), Column.of("harvest", harvest)), 0.25, 0)


def _pass_fail() -> Document:
    random = np.random.RandomState(4)
    study, sleep = random.uniform(0, 10, 80).round(1), random.uniform(4, 9, 80).round(1)
    passed = random.uniform(size=80) < sigmoid(0.9 * (study - 5) + 0.9 * (sleep - 6.5))
    result = Column.of("result", passed, "category", ["fail", "pass"])
    document = _document(Column.of("study hours", study), Column.of("sleep hours", sleep), result)
    return document.with_spec(replace(document.spec.without("sleep hours"), family="logistic"))


def _few_matter() -> Document:
    random = np.random.RandomState(5)
    signals = random.normal(size=(20, 80)).round(2)
    outcome = random.normal(10 + 3 * signals[0] - 2 * signals[4] + 1.5 * signals[11], 1.5).round(2)
    columns = (Column.of(f"x{number}", signal) for number, signal in enumerate(signals, 1))
    document = _document(*columns, Column.of("outcome", outcome))
    return document.with_spec(replace(document.spec, penalty="lasso"))


# F. J. Anscombe, "Graphs in Statistical Analysis", The American Statistician 27 (1973).
_SHARED_X = [10, 8, 13, 9, 11, 14, 6, 4, 12, 7, 5]
_ANSCOMBE = {
    "I": (_SHARED_X, [8.04, 6.95, 7.58, 8.81, 8.33, 9.96, 7.24, 4.26, 10.84, 4.82, 5.68]),
    "II": (_SHARED_X, [9.14, 8.14, 8.74, 8.77, 9.26, 8.10, 6.13, 3.10, 9.13, 7.26, 4.74]),
    "III": (_SHARED_X, [7.46, 6.77, 12.74, 7.11, 7.81, 8.84, 6.08, 5.39, 8.15, 6.42, 5.73]),
    "IV": ([8, 8, 8, 8, 8, 8, 8, 19, 8, 8, 8], [6.58, 5.76, 7.71, 8.84, 8.47, 7.04, 5.25, 12.50, 5.56, 7.91, 6.89]),
}

SAMPLES = (
    Sample("jackets", "Jackets (synthetic)", "Colder days sell more jackets: a falling line.", _jackets),
    Sample("salary", "Salary (synthetic)", "The slope is what one more year is worth.", _salary),
    Sample("startups", "Startups (synthetic)", "Colour by city: a category shifts the line.", _startups),
    Sample("curve", "A curve (synthetic)", "Raise the degree and watch the test error fall, then rise.", _curve),
    Sample("pass_fail", "Pass or fail (synthetic)", "Tick “sleep hours” to see decision regions.", _pass_fail),
    Sample("few_matter", "Few of many matter (synthetic)", "The Penalty tab shows lasso finding three.", _few_matter),
    *(
        Sample(
            f"anscombe_{number}",
            f"Anscombe's quartet {number} (1973)",
            "All four sets give the same line. The Checks tab tells them apart.",
            partial(_document, Column.of("x", x), Column.of("y", y)),
        )
        for number, (x, y) in _ANSCOMBE.items()
    ),
)
