"""Where Slopewise keeps its settings, log and autosaves."""

import os
from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths


def home_folder() -> Path:
    standard = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation)
    return Path(os.environ.get("SLOPEWISE_HOME") or standard)


def settings() -> QSettings:
    return QSettings(str(home_folder() / "settings.ini"), QSettings.Format.IniFormat)
