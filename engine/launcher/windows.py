"""The Start menu shortcut on Windows."""

import os
import subprocess
from pathlib import Path

from ..resources import RESOURCES

# Paths travel in the environment, so that none is ever read as PowerShell.
SCRIPT = (
    "$link = (New-Object -ComObject WScript.Shell).CreateShortcut($env:LINK); $link.TargetPath = $env:PROGRAM; "
    "$link.Arguments = $env:ARGUMENTS; $link.IconLocation = $env:ICON; $link.Save()"
)


def install(command: list[str]) -> Path:
    values = {
        "LINK": str(_shortcut()),
        "PROGRAM": command[0],
        "ARGUMENTS": subprocess.list2cmdline(command[1:]),
        "ICON": str(RESOURCES / "icons" / "slopewise.ico"),
    }
    subprocess.run(["powershell", "-NoProfile", "-Command", SCRIPT], env=os.environ | values, check=True)
    return _shortcut()


def remove() -> None:
    _shortcut().unlink(missing_ok=True)


def _shortcut() -> Path:
    return Path(os.environ["APPDATA"], "Microsoft", "Windows", "Start Menu", "Programs", "Slopewise.lnk")
