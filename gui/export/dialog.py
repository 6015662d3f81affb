"""The Export dialog: choose a format, see it, then copy or save it."""

from pathlib import Path

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QApplication, QDialog, QGridLayout, QHBoxLayout, QListWidget, QWidget

from engine.export.results import Results
from engine.files.atomic import atomic_write
from engine.files.cells import quoted
from engine.files.options import TABLE_SUFFIXES
from engine.files.project import PROJECT_SUFFIX
from engine.problems import Problem

from ..files.choose import choose_save
from ..plot.chart import Chart
from ..widgets import Choice, Label, button
from ..workspace import Workspace
from . import pictures
from .offers import OFFERS, Offer, Prepared, prepare
from .pdf import pdf
from .preview import Preview

LANE, SAVING_LANE = "export", "save export"
SIZE = (980, 600)
MOST_COPIED_BYTES = 20_000_000


class ExportDialog(QDialog):
    """It follows the fit, and offers nothing while the fit is out of date."""

    def __init__(self, window: QWidget, workspace: Workspace) -> None:
        super().__init__(window, modal=True)
        self.setWindowTitle("Export")
        self.setObjectName("export_dialog")
        self._window, self._workspace = window, workspace
        self._results: Results | None = None
        self._prepared: Prepared | None = None
        self._chart: Chart | None = None
        self._formats = QListWidget()
        self._formats.setAccessibleName("Format")
        self._formats.setSpacing(2)
        for row, offer in enumerate(OFFERS):
            self._formats.addItem(offer.title)
            self._formats.item(row).setToolTip(offer.about)
        self._formats.setCurrentRow(0)
        self._about, self._note, self._preview = Label(wrap=True), Label(wrap=True, muted=True), Preview()
        self._charts = Choice("Plot", self._choose_chart)
        self._charts.setMinimumContentsLength(22)
        self._charts.setToolTip("Any plot that the window shows now")
        self._copy, self._save = button("Copy", self.copy), button("Save…", self.save)
        self._copy.setToolTip("Put it on the clipboard")
        self._save.setToolTip("Write it to a file")
        self._save.setDefault(True)
        self._lay_out()
        self._formats.currentRowChanged.connect(self._refresh)
        workspace.fit_changed.connect(self._refresh)
        workspace.opened.connect(self.reject)

    @property
    def _offer(self) -> Offer:
        return OFFERS[self._formats.currentRow()]

    def copy(self) -> None:
        if self._offer.name == "png" and self._chart:
            QApplication.clipboard().setImage(pictures.chart_image(self._chart))
        elif len(content := self._content()) > MOST_COPIED_BYTES:
            self._note.setText("This is too large for the clipboard. Save it instead.")
            return
        else:
            text = content.decode()
            # A formula with a line end would be pasted as two rows.
            QApplication.clipboard().setText(text.rstrip("\n") if text.count("\n") == 1 else text)
        self._note.setText(f"Copied. {self._usage()}")

    def save(self) -> None:
        offer, name = self._offer, self._workspace.name
        stem = Path(name).stem if name.lower().endswith((*TABLE_SUFFIXES, PROJECT_SUFFIX)) else name
        # Never the bare stem, which would suggest saving over the data.
        kind = self._chart.accessibleName() if offer.is_picture and self._chart else offer.title
        content = self._content()
        path = choose_save(self, "Export", f"{stem} - {kind}{offer.suffix}", f"{offer.title} (*{offer.suffix})")
        if path is None:
            return

        def write() -> str:
            with atomic_write(path) as stream:
                stream.write(content)
            return f"Saved {quoted(path.name)}."

        self._workspace.runner.submit(f"{SAVING_LANE} {path}", write, self._note.setText, self._not_saved, "Saving")

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        charts = pictures.visible_charts(self._window)
        self._charts.offer((chart.accessibleName(), chart) for chart in charts)
        self._chart = self._chart if self._chart in charts else next(iter(charts), None)
        self._charts.show_value(self._chart)
        self._formats.setFixedWidth(self._formats.sizeHintForColumn(0) + 28)
        self._formats.setFocus()
        self._refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        self._workspace.runner.cancel(LANE)
        self._results = self._prepared = None  # they hold the data

    def _lay_out(self) -> None:
        top, bottom, grid = QHBoxLayout(), QHBoxLayout(), QGridLayout(self)
        top.addWidget(self._about, 1)
        top.addWidget(self._charts)
        bottom.addWidget(self._note, 1)
        for each in (self._copy, self._save, button("Close", self.reject)):
            bottom.addWidget(each)
        grid.addWidget(self._formats, 0, 0, 2, 1)
        grid.addLayout(top, 0, 1)
        grid.addWidget(self._preview, 1, 1)
        grid.addLayout(bottom, 2, 0, 1, 2)
        grid.setRowStretch(1, 1)
        grid.setRowMinimumHeight(0, self._charts.sizeHint().height())
        self.resize(*SIZE)

    def _choose_chart(self, chart: Chart) -> None:
        self._chart = chart
        self._refresh()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        offer, workspace = self._offer, self._workspace
        fit, error = workspace.fitter.final, workspace.fitter.error
        workspace.runner.cancel(LANE)
        self._prepared = None
        self._about.setText(offer.about)
        self._charts.setVisible(offer.is_picture)
        self._note.clear()
        self._enable(False)
        if offer.is_picture and self._chart and (fit or error):
            self._preview.show_image(pictures.chart_image(self._chart))
            self._enable(True)
        elif fit is None or offer.is_picture:
            self._preview.show_message(f"There is nothing to export yet. {error.message}" if error else "Fitting…")
        else:
            if self._results is None or self._results.fit is not fit:
                self._results = Results(fit, workspace.name, view=workspace.view)
            results = self._results
            self._preview.show_message("Preparing…")
            workspace.runner.submit(LANE, lambda: prepare(offer, results), self._show, self._refused, "Exporting")

    def _show(self, prepared: Prepared) -> None:
        self._prepared = prepared
        if prepared.report:
            self._preview.show_report(*prepared.report)
        else:
            self._preview.show_text(prepared.text)
        self._note.setText(self._usage())
        self._enable(True)

    def _refused(self, problem: Problem) -> None:
        self._preview.show_message(problem.message)

    def _not_saved(self, problem: Problem) -> None:
        self._note.setText(problem.message)
        self._workspace.notify(problem)  # the dialog may be closed by now

    def _enable(self, ready: bool) -> None:
        self._copy.setEnabled(ready and self._offer.can_be_copied)
        self._save.setEnabled(ready)

    def _usage(self) -> str:
        return self._prepared.export.note if self._prepared and self._prepared.export else ""

    def _content(self) -> bytes:
        if self._offer.is_picture and self._chart:
            return (pictures.png if self._offer.name == "png" else pictures.svg)(self._chart)
        assert self._prepared is not None
        if self._prepared.export:
            return self._prepared.export.content
        assert self._prepared.report is not None
        return pdf(*self._prepared.report)
