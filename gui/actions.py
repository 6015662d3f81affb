"""Actions as data. Each part of the window lists its Commands, and the menus are built from those."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

MENUS = ("&File", "&Edit", "&View", "&Model", "&Solver", "&Help")


@dataclass(frozen=True)
class Command:
    name: str  # the action's object name
    text: str
    run: Callable[[], object]
    menu: str  # "File", or "File/Samples" for a submenu
    group: int = 0  # groups are sorted, with a separator between them
    shortcut: str | QKeySequence.StandardKey | None = None
    enabled: Callable[[], bool] | None = None
    checked: Callable[[], bool] | None = None


class Actions(dict[str, QAction]):
    """The window's actions by name. `refresh` asks the commands again whether they are enabled and checked."""

    def __init__(self, window: QMainWindow, commands: Iterable[Command]) -> None:
        super().__init__()
        self.commands = sorted(commands, key=lambda command: command.group)
        self.menus = {title.replace("&", ""): window.menuBar().addMenu(title) for title in MENUS}
        last_group: dict[str, int] = {}
        for command in self.commands:
            top, _, sub = command.menu.partition("/")
            if last_group.setdefault(top, command.group) != command.group:
                self.menus[top].addSeparator()
                last_group[top] = command.group
            if command.menu not in self.menus:
                self.menus[command.menu] = self.menus[top].addMenu(sub)
            self[command.name] = self._action(command, self.menus[command.menu])
        for title in MENUS:
            _complete_mnemonics(self.menus[title.replace("&", "")])
        self.refresh()

    def _action(self, command: Command, menu: QMenu) -> QAction:
        action = QAction(command.text, menu, checkable=command.checked is not None)
        action.setObjectName(command.name)
        if isinstance(command.shortcut, str):
            action.setShortcut(QKeySequence(command.shortcut))
        elif command.shortcut is not None:
            action.setShortcuts(command.shortcut)
        if command.shortcut is not None:
            action.setToolTip(
                f"{action.iconText()} ({action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)})"
            )
        action.triggered.connect(lambda: self._run(command))
        menu.addAction(action)
        return action

    def _run(self, command: Command) -> None:
        command.run()
        self.refresh()

    def refresh(self) -> None:
        for command in self.commands:
            if command.enabled:
                self[command.name].setEnabled(command.enabled())
            if command.checked:
                self[command.name].setChecked(command.checked())


def _complete_mnemonics(menu: QMenu) -> None:
    """Gives each entry without one a free letter, an initial if it can."""
    taken = {action.text().partition("&")[2][:1].lower() for action in menu.actions()}
    for action in menu.actions():
        text = action.text()
        free = [at for at, letter in enumerate(text) if letter.isalpha() and letter.lower() not in taken]
        if free and "&" not in text:
            at = next((at for at in free if at == 0 or text[at - 1] == " "), free[0])
            taken.add(text[at].lower())
            action.setText(f"{text[:at]}&{text[at:]}")
