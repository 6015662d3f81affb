"""The File menu, drops on the window, the title bar and the offer of autosaved work."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QDropEvent, QGuiApplication, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from engine.data.document import Document
from engine.files.cells import quoted
from engine.files.options import TABLE_SUFFIXES
from engine.files.project import PROJECT_SUFFIX
from engine.problems import Problem
from engine.samples import SAMPLES, Sample

from ..actions import Actions, Command
from ..theme import Theme
from ..widgets import literal
from ..workspace import Workspace
from . import recent
from .autosave import Autosave, Copy
from .bar import Bar, reading_notes
from .choose import choose_open, remember_folder
from .preview import Preview
from .saving import Saving
from .source import Loaded, Source

Keys = QKeySequence.StandardKey

LANE = "open"
READING, RECOVERY = "reading", "recovery"
OPEN_FILTER = f"Tables and projects (*{' *'.join((PROJECT_SUFFIX, *TABLE_SUFFIXES))});;All files (*)"


class FileController(QObject):
    def __init__(self, window: QMainWindow, workspace: Workspace, theme: Theme) -> None:
        super().__init__(window)
        self._window, self._workspace = window, workspace
        self.bar = Bar()
        self._saving = Saving(window, workspace, self.bar, self._show_title)
        self._autosave = Autosave(workspace)
        self._source: Source | None = None  # of the open table, if it can be read again
        self._refresh_actions: Callable[[], None] = lambda: None
        workspace.opened.connect(self._start_afresh)
        workspace.history.cleanChanged.connect(self._show_title)
        theme.changed.connect(self.bar.update)
        window.setAcceptDrops(True)
        window.installEventFilter(self)
        self._show_title()

    def commands(self) -> list[Command]:
        saving = self._saving
        return [
            Command("new", "&New", self._new, "File", 0, Keys.New),
            Command("open", "&Open…", self._choose_and_open, "File", 0, Keys.Open),
            *(
                Command(f"sample_{each.name}", literal(each.title), partial(self._open_sample, each), "File/Samples")
                for each in SAMPLES
            ),
            Command("paste_table", "&Paste as new table", self._paste_table, "File", 0, "Ctrl+Shift+V"),
            Command(
                "reading_options",
                "Reading op&tions…",
                lambda: self._preview(self._source) if self._source else None,
                "File",
                enabled=lambda: self._source is not None,
            ),
            Command("save", "&Save", saving.save, "File", 1, Keys.Save),
            Command("save_as", "Save &as…", saving.save_as, "File", 1, "Ctrl+Shift+S"),
            Command("save_table", "Save ta&ble…", saving.save_table, "File", 1),
        ]

    def attach(self, actions: Actions) -> None:
        menu = QMenu("Open &recent", actions.menus["File"])
        menu.setObjectName("recent_files")
        menu.aboutToShow.connect(lambda: recent.fill(menu, self._ask_and_open))
        actions.menus["File"].insertMenu(actions.menus["File/Samples"].menuAction(), menu)
        self._refresh_actions = actions.refresh

    def start(self, path: Path | None) -> None:
        if path:
            self.open_path(path)
        self._autosave.find_orphans()
        self._offer_recovery()

    def open_path(self, path: Path) -> None:
        """Asks nothing first. The open work stays until the file has been read."""
        self._load(Source(path.absolute()), self._adopt)

    def confirm_close(self) -> bool:
        self._workspace.runner.cancel(LANE)
        if not self._saving.may_drop_work():
            return False
        self._autosave.close()
        return True

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QDropEvent) and (files := [url for url in event.mimeData().urls() if url.isLocalFile()]):
            # A copy, whatever was proposed: after a move, the file manager would delete the file.
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()
            if event.type() == QEvent.Type.Drop:
                # Afterwards, since the program that it came from waits for the drop to end.
                QTimer.singleShot(0, self, partial(self._ask_and_open, Path(files[0].toLocalFile())))
            return True
        return False

    def _new(self) -> None:
        if self._saving.may_drop_work():
            self._workspace.open(Document.empty(), "Untitled")

    def _open_sample(self, sample: Sample) -> None:
        if self._saving.may_drop_work():
            self._workspace.open(sample.build(), sample.title)
            self._workspace.notify(Problem("lesson", sample.lesson))

    def _choose_and_open(self) -> None:
        if path := choose_open(self._window, "Open", OPEN_FILTER):
            self._ask_and_open(path)

    def _ask_and_open(self, path: Path) -> None:
        if self._saving.may_drop_work():
            self.open_path(path)

    def _paste_table(self) -> None:
        text = QGuiApplication.clipboard().text()
        if not text.strip():
            self._workspace.notify(Problem("empty-clipboard", "There is no table to paste. Copy one first."))
        elif self._saving.may_drop_work():
            self._load(Source(text), self._adopt)

    def _load(self, source: Source, use: Callable[[Loaded], None]) -> None:
        workspace, agreed = self._workspace, self._workspace.document

        def arrived(loaded: Loaded) -> None:
            if workspace.document is agreed or self._saving.may_drop_work():
                use(loaded)

        workspace.runner.cancel(LANE)
        workspace.runner.submit(LANE, source.load, arrived, partial(self._failed, source), f"Opening {source.name}")

    def _adopt(self, loaded: Loaded) -> None:
        source, workspace = loaded.source, self._workspace
        workspace.open(loaded.document, source.name, loaded.settings.view, loaded.settings.solver)
        self._saving.project = source.project
        if isinstance(source.origin, Path):
            recent.remember(source.origin)
            remember_folder(source.origin)
        else:
            workspace.history.resetClean()  # pasted data are in no file
        if loaded.reading:
            self._source = source
            self._refresh_actions()
            if notes := reading_notes(loaded.reading):
                self._say(notes, source)

    def _failed(self, source: Source, problem: Problem) -> None:
        if problem.code != "cancelled":
            is_unreadable = problem.code == "cannot-read"
            note = problem.message if is_unreadable else f"Could not open {quoted(source.name)}. {problem.message}"
            self._say([note], None if is_unreadable or source.project else source)

    def _say(self, notes: list[str], source: Source | None) -> None:
        choices = {"Reading options…": partial(self._preview, source)} if source else {}
        self.bar.say(READING, notes, {**choices, "Dismiss": partial(self.bar.drop, READING)})

    def _preview(self, source: Source) -> None:
        workspace = self._workspace

        def use(loaded: Loaded) -> None:
            is_as_read = source is self._source and not workspace.history.count()
            if is_as_read or self._saving.may_drop_work():
                self._adopt(loaded)

        Preview(self._window, workspace.runner, source, use).open()

    def _offer_recovery(self) -> None:
        self.bar.drop(RECOVERY)
        for copy in self._autosave.orphans[:1]:
            note = f"Slopewise stopped with unsaved work on {quoted(copy.name)}, from {copy.written:%Y-%m-%d %H:%M}."
            choices: dict[str, Callable[[], object]] = {
                "Restore": partial(self._restore, copy),
                "Discard": partial(self._discard, copy),
                "Later": partial(self.bar.drop, RECOVERY),
            }
            self.bar.say(RECOVERY, [note], choices)

    def _restore(self, copy: Copy) -> None:
        def use(loaded: Loaded) -> None:
            self._workspace.open(loaded.document, copy.name, loaded.settings.view, loaded.settings.solver)
            self._workspace.history.resetClean()
            self._autosave.restored(copy)
            self._offer_recovery()

        if self._saving.may_drop_work():
            self.bar.drop(RECOVERY)
            self._load(Source(copy.project), use)

    def _discard(self, copy: Copy) -> None:
        self._autosave.orphans.remove(copy)
        copy.discard()
        self._offer_recovery()

    def _start_afresh(self) -> None:
        self._workspace.runner.cancel(LANE)
        self._source = None
        self.bar.drop(READING)
        self._show_title()

    def _show_title(self) -> None:
        name = self._workspace.name.replace("[*]", "[*][*]")  # Qt's place for the unsaved mark
        self._window.setWindowTitle(f"{name}[*] – Slopewise")
        self._window.setWindowModified(not self._workspace.history.isClean())
