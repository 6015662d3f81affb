"""The menu entry, icon and file association on Linux desktops."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from ..resources import RESOURCES

ENTRY = "applications/slopewise.desktop"
ICON = "icons/hicolor/256x256/apps/slopewise.png"
FILE_TYPE = "mime/packages/slopewise.xml"

ENTRY_TEXT = """\
[Desktop Entry]
Type=Application
Name=Slopewise
Comment=Regression that you can touch
Exec={command} %f
Icon=slopewise
Terminal=false
Categories=Science;Math;
MimeType=application/x-slopewise;
StartupWMClass=Slopewise
"""
FILE_TYPE_TEXT = """\
<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-slopewise">
    <comment>Slopewise project</comment>
    <icon name="slopewise"/>
    <glob pattern="*.slopewise"/>
  </mime-type>
</mime-info>
"""


def install(command: list[str]) -> Path:
    contents = {
        ENTRY: ENTRY_TEXT.format(command=" ".join(map(_quoted, command))).encode(),
        ICON: (RESOURCES / "icons" / "slopewise.png").read_bytes(),
        FILE_TYPE: FILE_TYPE_TEXT.encode(),
    }
    for name, content in contents.items():
        (_data_home() / name).parent.mkdir(parents=True, exist_ok=True)
        (_data_home() / name).write_bytes(content)
    _update_indexes()
    return _data_home() / ENTRY


def remove() -> None:
    for name in (ENTRY, ICON, FILE_TYPE):
        (_data_home() / name).unlink(missing_ok=True)
    _update_indexes()


def _data_home() -> Path:
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share")


def _quoted(argument: str) -> str:
    """An Exec argument is escaped twice: as a quoted word, and then as a string value."""
    word = re.sub(r'(["`$\\])', r"\\\1", argument)
    return '"' + word.replace("\\", "\\\\").replace("%", "%%") + '"'


def _update_indexes() -> None:
    for tool, folder in (("update-mime-database", "mime"), ("update-desktop-database", "applications")):
        if shutil.which(tool):
            subprocess.run([tool, _data_home() / folder], capture_output=True, check=False)
