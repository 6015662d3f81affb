"""Adds Slopewise to the current user's applications menu, and takes it out again."""

import subprocess
import sys
from pathlib import Path
from types import ModuleType

from ..problems import SlopewiseError
from ..resources import RESOURCES
from . import freedesktop, macos, windows

_PLATFORMS: dict[str, ModuleType] = {"win32": windows, "darwin": macos}


def install_launcher() -> str:
    try:
        entry = _PLATFORMS.get(sys.platform, freedesktop).install(_start_command())
    except (OSError, subprocess.CalledProcessError) as error:
        raise SlopewiseError("launcher", f"The menu entry could not be made: {error}") from error
    return f"Slopewise is in the applications menu ({entry})."


def remove_launcher() -> str:
    try:
        _PLATFORMS.get(sys.platform, freedesktop).remove()
    except OSError as error:
        raise SlopewiseError("launcher", f"The menu entry could not be removed: {error}") from error
    return "Slopewise is not in the applications menu any more."


def _start_command() -> list[str]:
    """What starts this very copy, with no console window."""
    program = Path(sys.executable)
    if getattr(sys, "frozen", False):
        return [str(program.with_stem("slopewise"))]
    script = next(path for name in ("main.py", "__main__.py") if (path := RESOURCES.parent / name).exists())
    return [str(program.with_stem("pythonw") if sys.platform == "win32" else program), str(script)]
