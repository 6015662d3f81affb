"""Opening whatever the user points at: a project, or a table with the default model."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from ..data.defaults import default_spec
from ..data.document import Document
from ..problems import Problem
from .options import AUTOMATIC, Reading, ReadOptions
from .project import PROJECT_SUFFIX, load_project


@dataclass(frozen=True)
class Opened:
    document: Document
    settings: Mapping[str, object]  # empty for a table
    reading: Reading | None  # None for a project

    @property
    def problems(self) -> tuple[Problem, ...]:
        return self.reading.problems if self.reading else ()


def is_project(path: Path) -> bool:
    return path.suffix.lower() == PROJECT_SUFFIX


def open_file(path: Path, options: ReadOptions = AUTOMATIC) -> Opened:
    if is_project(path):
        project = load_project(path)
        return Opened(project.document, project.settings, None)
    from .reader import read_table  # its libraries would slow the start of the window

    reading = read_table(path, options)
    return Opened(Document(reading.data, default_spec(reading.data)), {}, reading)
