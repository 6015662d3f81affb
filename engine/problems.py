"""Named warnings and errors. Each area keeps its wording in a `problems.py` of its own."""

from dataclasses import dataclass

from .data.spec import ModelSpec


@dataclass(frozen=True)
class Remedy:
    """A change of model that the window offers as one click."""

    label: str
    spec: ModelSpec


@dataclass(frozen=True)
class Problem:
    """Something the user should know. `message` is plain text that names the cause and what to do."""

    code: str
    message: str
    remedy: Remedy | None = None


class SlopewiseError(Exception):
    """Bad input: shown as a message, never as a traceback."""

    def __init__(self, code: str, message: str, remedy: Remedy | None = None) -> None:
        super().__init__(message)
        self.problem = Problem(code, message, remedy)
