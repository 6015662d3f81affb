"""Synthetic data to practise on, with the true curve that they were drawn around."""

import math
from dataclasses import dataclass, replace

import numpy as np

from .data.column import Column
from .data.dataset import Dataset
from .data.document import Document
from .data.spec import ModelSpec
from .model.design import Design, Feature
from .model.model import Model
from .problems import SlopewiseError
from .progress import checkpoint

MOST_ROWS = 10_000_000
MOST_NOISE = 100.0
MOST_SEED = 2**31 - 1
WIDTH = 10.0  # x runs from 0 to this
CLASSES = ("no", "yes")


@dataclass(frozen=True)
class Shape:
    title: str
    lesson: str
    coefficients: tuple[float, ...]  # of 1, x, x², …
    fans: bool = False
    log_target: bool = False
    classes: bool = False


SHAPES = {
    "line": Shape("Line", "More rows or less noise bring the fitted line closer to the true one.", (2, 0.8)),
    "flat": Shape("No relationship", "Any slope that you see is chance. Try other seeds.", (5, 0)),
    "curve": Shape("Curve", "A straight line misses it. Raise the degree to 2.", (1, 3, -0.25)),
    "wave": Shape("Wave", "It takes degree 3. Higher degrees start to follow the noise.", (1, 5.4, -1.35, 0.09)),
    "growth": Shape("Growth", "Take the logarithm of y and it is a straight line.", (0.2, 0.3), log_target=True),
    "fan": Shape("Fan", "The noise grows with x. See the Checks tab, and robust errors.", (2, 0.8), fans=True),
    "classes": Shape(
        "Two classes", "Noise makes the classes overlap. Outliers are mislabelled.", (-7.5, 1.5), classes=True
    ),
}


@dataclass(frozen=True)
class Recipe:
    shape: str = "line"
    rows: int = 30
    noise: float = 1.0  # the errors' standard deviation, in units of y
    outliers: int = 0
    seed: int = 1


@dataclass(frozen=True, eq=False)
class Practice:
    document: Document
    truth: Model


def generate(recipe: Recipe) -> Practice:
    """One recipe always gives the same rows, and changing only its noise or outliers keeps the same x."""
    _check(recipe)
    shape, count = SHAPES[recipe.shape], recipe.rows
    truth = _truth(shape, recipe.noise)
    random = np.random.RandomState(recipe.seed)  # its streams are the same in every NumPy release
    x = random.uniform(0, WIDTH, count).round(2 if count <= 1000 else 6)
    scores = np.polynomial.polynomial.polyval(x, truth.coefficients)
    checkpoint(0.4)
    errors = random.logistic(size=count) if shape.classes else random.normal(0, 1, count)
    stray = random.permutation(count)[: recipe.outliers] if recipe.outliers else np.empty(0, np.int64)
    checkpoint(0.8)
    spec = ModelSpec.of("y", "x")
    if shape.classes:
        positive = scores + errors * bool(recipe.noise) > 0
        positive[stray] = ~positive[stray]
        target, spec = Column.of("y", positive, "category", CLASSES), replace(spec, family="logistic")
    else:
        errors *= recipe.noise * (x * 2 / WIDTH if shape.fans else 1)
        errors[stray] = np.where(random.uniform(size=len(stray)) < 0.5, -1, 1) * (6 + 4 * recipe.noise)
        y = np.exp(scores + errors / 5) if shape.log_target else scores + errors
        target = Column.of("y", y.round(3) if recipe.noise >= 0.1 and not shape.log_target else y)
    return Practice(Document(Dataset.of([Column.of("x", x), target]), spec), truth)


def _truth(shape: Shape, noise: float) -> Model:
    x = Feature("x", "number", len(shape.coefficients) - 1)
    y = Feature("y", "category", levels=CLASSES) if shape.classes else Feature("y", "number", log=shape.log_target)
    sharpness = 1 / max(noise, 0.01) if shape.classes else 1
    return Model(Design((x,), y, intercept=True), np.array(shape.coefficients, float) * sharpness)


def _check(recipe: Recipe) -> None:
    for holds, rule in (
        (recipe.shape in SHAPES, f"The shape must be one of {', '.join(SHAPES)}."),
        (2 <= recipe.rows <= MOST_ROWS, f"The number of rows must be from 2 to {MOST_ROWS:,}."),
        (math.isfinite(recipe.noise) and 0 <= recipe.noise <= MOST_NOISE, f"Noise must be from 0 to {MOST_NOISE:g}."),
        (0 <= recipe.outliers <= recipe.rows, "There cannot be more outliers than rows."),
        (0 <= recipe.seed <= MOST_SEED, f"The seed must be from 0 to {MOST_SEED}."),
    ):
        if not holds:
            raise SlopewiseError("bad-setting", rule)
