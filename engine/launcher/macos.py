"""A small application in the user's Applications folder on macOS."""

import plistlib
import shlex
import shutil
from pathlib import Path

from ..resources import RESOURCES

INFO = {
    "CFBundleName": "Slopewise",
    "CFBundleExecutable": "slopewise",
    "CFBundleIconFile": "slopewise.png",
    "CFBundlePackageType": "APPL",
}


def install(command: list[str]) -> Path:
    contents = _application() / "Contents"
    for folder in ("MacOS", "Resources"):
        (contents / folder).mkdir(parents=True, exist_ok=True)
    (contents / "Info.plist").write_bytes(plistlib.dumps(INFO))
    shutil.copyfile(RESOURCES / "icons" / "slopewise.png", contents / "Resources" / "slopewise.png")
    program = contents / "MacOS" / "slopewise"
    program.write_text(f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n', encoding="utf-8")
    program.chmod(0o755)
    return _application()


def remove() -> None:
    if _application().exists():
        shutil.rmtree(_application())


def _application() -> Path:
    # Not "Slopewise.app", which may be the bundle itself.
    return Path.home() / "Applications" / "Slopewise Launcher.app"
