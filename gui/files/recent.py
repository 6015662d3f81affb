"""The files opened and saved lately, shared by all windows."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu

from ..home import settings
from ..widgets import literal

MOST = 10


def recent_files() -> list[Path]:
    names = settings().value("recent", [], list)
    return [Path(str(name)) for name in names] if isinstance(names, list) else []


def remember(path: Path) -> None:
    paths = dict.fromkeys([path.absolute(), *recent_files()])
    settings().setValue("recent", [str(kept) for kept in paths][:MOST])


def fill(menu: QMenu, open_path: Callable[[Path], object]) -> None:
    menu.clear()
    paths = recent_files()
    for path in paths:
        menu.addAction(literal(f"{path.name}  ({path.parent})"), partial(open_path, path))
    menu.addSeparator()
    menu.addAction("Clear the list", lambda: settings().remove("recent")).setEnabled(bool(paths))
