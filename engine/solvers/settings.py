"""How the user has set up an iterative solver."""

from dataclasses import dataclass


@dataclass(frozen=True)
class SolverSettings:
    solver: str = "gd"
    learning_rate: float | None = None  # None: chosen for the data
    scaled: bool = True
    batch_size: int | None = None  # of mini-batch descent; None: chosen for the data
    rivals: tuple[str, ...] = ()  # the solvers that race `solver`, each at its own automatic rate
