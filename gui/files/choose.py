"""The file dialogs. They start in the folder that was used last."""

import re
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from engine.files.cells import quoted

from ..home import settings

Button = QMessageBox.StandardButton


def choose_open(parent: QWidget, title: str, filter: str) -> Path | None:
    name, _ = QFileDialog.getOpenFileName(parent, title, str(_last_folder()), filter)
    return remember_folder(Path(name)) if name else None


def choose_save(parent: QWidget, title: str, suggested_name: str, filter: str) -> Path | None:
    """`filter` is like "CSV (*.csv);;Excel (*.xlsx)". A name with none of its endings gets the chosen type's."""
    start = _last_folder() / re.sub(r'[\\/:*?"<>|]', "_", suggested_name)
    name, chosen = QFileDialog.getSaveFileName(parent, title, str(start), filter)
    if not name:
        return None
    path, endings = Path(name), re.findall(r"\*(\.\w+)", f"{chosen} {filter}")
    if endings and path.suffix.lower() not in endings:
        path = path.with_name(path.name + endings[0])
        # The dialog asked only about the name as it was typed.
        question = f"{quoted(path.name)} already exists. Replace it?"
        if path.exists() and ask(parent, title, question, Button.Yes | Button.No, Button.No) != Button.Yes:
            return None
    return remember_folder(path)


def ask(parent: QWidget, title: str, question: str, buttons: Button, default: Button) -> Button:
    box = QMessageBox(QMessageBox.Icon.Question, title, question, buttons, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setDefaultButton(default)
    answer = Button(box.exec())
    box.deleteLater()
    return answer


def _last_folder() -> Path:
    return Path(str(settings().value("folder", str(Path.home()))))


def remember_folder(path: Path) -> Path:
    settings().setValue("folder", str(path.parent))
    return path
