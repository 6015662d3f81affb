"""Where work comes from, and the window's settings as a project holds them."""

from dataclasses import dataclass
from pathlib import Path

from engine.data.defaults import default_spec
from engine.data.document import Document
from engine.files.opening import Opened, is_project, open_file
from engine.files.options import AUTOMATIC, Reading, ReadOptions
from engine.files.records import from_record, to_record
from engine.solvers.settings import SolverSettings
from engine.views.settings import ViewSettings

from ..workspace import Workspace


@dataclass(frozen=True)
class Settings:
    view: ViewSettings | None = None
    solver: SolverSettings | None = None


def settings_record(workspace: Workspace) -> dict[str, object]:
    record: dict[str, object] = to_record(Settings(workspace.view, workspace.solver))
    return record


@dataclass(frozen=True)
class Loaded:
    source: "Source"
    document: Document
    settings: Settings
    reading: Reading | None  # None for a project


@dataclass(frozen=True)
class Source:
    """A file or pasted text, with the user's own choices of how to read it."""

    origin: Path | str
    options: ReadOptions = AUTOMATIC

    @property
    def name(self) -> str:
        return self.origin.name if isinstance(self.origin, Path) else "Pasted table"

    @property
    def project(self) -> Path | None:
        return self.origin if isinstance(self.origin, Path) and is_project(self.origin) else None

    def load(self) -> Loaded:
        if isinstance(self.origin, Path):
            opened = open_file(self.origin, self.options)
        else:
            from engine.files.reader import read_pasted  # its libraries would slow the start of the window

            reading = read_pasted(self.origin, self.options)
            opened = Opened(Document(reading.data, default_spec(reading.data)), {}, reading)
        return Loaded(self, opened.document, from_record(Settings, opened.settings), opened.reading)
