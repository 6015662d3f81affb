"""The toolbar: the commonest commands, with icons."""

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QAction, QIcon, QPixmap, QResizeEvent
from PySide6.QtWidgets import QToolBar, QToolButton

from .actions import Actions
from .theme import Theme

ICON_SIZE = 18
# Command or submenu, label, and Material Design icon.
GROUPS = (
    (
        ("new", "New", "file-outline"),
        ("open", "Open", "folder-open-outline"),
        ("File/Samples", "Samples", "flask-outline"),
        ("save", "Save", "content-save-outline"),
    ),
    (("undo", "Undo", "undo"), ("redo", "Redo", "redo")),
    (
        ("add_tool", "Add", "plus-circle-outline"),
        ("select_tool", "Select", "selection-drag"),
        ("my_line", "My line", "vector-line"),
    ),
    (
        ("best_line", "Best line", "chart-line-variant"),
        ("residuals", "Residuals", "arrow-expand-vertical"),
        ("pin", "Pin", "pin-outline"),
        ("reset_view", "Reset view", "fit-to-page-outline"),
    ),
    (("export", "Export", "export-variant"),),
)
# In a narrow window these lose their labels, in this order, so that every button stays in sight.
WELL_KNOWN = ("undo", "redo", "new", "open", "save", "reset_view", "pin", "export")


class Toolbar(QToolBar):
    def __init__(self, actions: Actions, theme: Theme) -> None:
        super().__init__("Toolbar", movable=False, iconSize=QSize(ICON_SIZE, ICON_SIZE))
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.toggleViewAction().setVisible(False)
        self._theme = theme
        self._icons: dict[QAction, str] = {}
        blank = QPixmap(ICON_SIZE, ICON_SIZE)
        blank.fill(Qt.GlobalColor.transparent)
        for group in GROUPS:
            if self._icons:
                self.addSeparator()
            for name, label, icon in group:
                action = actions.menus[name].menuAction() if name in actions.menus else actions[name]
                action.setIconText(label)
                action.setIcon(QIcon(blank))
                action.setIconVisibleInMenu(False)
                self.addAction(action)
                self._icons[action] = icon
                if isinstance(widget := self.widgetForAction(action), QToolButton):
                    widget.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self._well_known = [self.widgetForAction(actions[name]) for name in WELL_KNOWN]
        theme.changed.connect(self._draw_icons)
        QTimer.singleShot(50, self, self._draw_icons)  # the icon fonts load slowly, so the window comes first

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_labels()

    def _fit_labels(self) -> None:
        buttons = [button for button in self._well_known if isinstance(button, QToolButton)]
        for button in buttons:
            button.setToolButtonStyle(self.toolButtonStyle())
        for button in buttons:
            if self.sizeHint().width() > self.width():
                button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonIconOnly)

    def _draw_icons(self) -> None:
        import qtawesome

        colours = {"color": self._theme.colour("text"), "color_disabled": self._theme.colour("faint")}
        for action, icon in self._icons.items():
            action.setIcon(qtawesome.icon(f"mdi6.{icon}", scale_factor=1.15, **colours))
        self.setIconSize(QSize(ICON_SIZE, ICON_SIZE) * self._theme.scale)
        self._fit_labels()
