"""The status bar: which rows are used, and the progress of slow work."""

import time

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QStatusBar

from engine.formatting import counted
from engine.stats.describe import rows_used
from engine.stats.metrics import Measures

from .runner import Job
from .widgets import Label, button
from .workspace import Workspace

SHOW_AFTER_SECONDS = 0.3


class Status(QStatusBar):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(sizeGripEnabled=False)
        self._workspace = workspace
        self._job: Job | None = None
        self._measures: Measures | None = None
        self._rows, self._activity, self._progress = Label(), Label(), QProgressBar(textVisible=False)
        self._rows.setObjectName("rows_used")
        self._rows.setMinimumWidth(1)
        self._rows.setIndent(6)
        self._progress.setFixedSize(140, 10)
        self._progress.setAccessibleName("Progress")
        self._cancel = button("Cancel", self._stop)
        self.addWidget(self._rows, 1)
        for widget in (self._activity, self._progress, self._cancel):
            self.addPermanentWidget(widget)
        # Tall enough for the button from the start, so that its coming and going shifts nothing.
        self._rows.setMinimumHeight(self._cancel.sizeHint().height())
        self._timer = QTimer(self, interval=100)
        self._timer.timeout.connect(self._show_progress)
        workspace.runner.activity_changed.connect(self._show_progress)
        for signal in (workspace.fit_changed, workspace.selection_changed):
            signal.connect(self._show_rows)
        self._show_progress()

    def _stop(self) -> None:
        if self._job:
            self._workspace.runner.stop(self._job)

    def _show_rows(self) -> None:
        fit, selected = self._workspace.fit, len(self._workspace.selection)
        self._measures = (fit.measures or self._measures) if fit else None
        parts = [rows_used(fit, self._measures) if fit else "", f"{counted(selected, 'row')} selected" * bool(selected)]
        self._rows.setText("   ·   ".join(filter(None, parts)))

    def _show_progress(self) -> None:
        jobs = self._workspace.runner.labelled_jobs()
        if not jobs:
            self._timer.stop()
        elif not self._timer.isActive():
            self._timer.start()
        job = self._job = next((job for job in jobs if time.monotonic() - job.started > SHOW_AFTER_SECONDS), None)
        for widget in (self._activity, self._progress, self._cancel):
            widget.setVisible(job is not None)
        if job:
            self._activity.setText(f"{job.label}…")
            self._progress.setMaximum(0 if job.watch.fraction is None else 100)
            self._progress.setValue(round(100 * (job.watch.fraction or 0)))
