"""Keeps a Fit in step with the document without holding up the window."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer, Signal

from engine.data.document import Document
from engine.fit import Fit
from engine.problems import Problem, SlopewiseError
from engine.refit import is_quick, refit
from engine.stats.measure import full_fit

from .runner import Runner

LANE = "fit"
# Longer than the gap between the moves of a drag, so that verifying does not compete with one.
SETTLE_MS = 200


class Fitter(QObject):
    """Small data are fitted at once. On large data an edit gives a provisional fit at once where it can,
    and a full, measured fit follows from the background."""

    changed = Signal()  # by itself, that is: not within `follow`

    def __init__(self, runner: Runner, document: Document) -> None:
        super().__init__(runner)
        self._runner, self._document = runner, document
        self.fit: Fit | None = None
        self.error: Problem | None = None  # why there is no fit
        self._awaiting: list[Callable[[Fit], object]] = []
        self._settle = QTimer(self, singleShot=True, interval=SETTLE_MS)
        self._settle.timeout.connect(self.fit_in_background)

    @property
    def is_current(self) -> bool:
        """Whether `fit` is of the present document, though perhaps provisional."""
        return self.fit is not None and self.fit.document is self._document

    @property
    def final(self) -> Fit | None:
        """The fit, if it is current, verified and measured."""
        return self.fit if self.fit and self.is_current and self.fit.measures else None

    @property
    def is_working(self) -> bool:
        return self._settle.isActive() or self._runner.is_busy(LANE)

    def when_final(self, use: Callable[[Fit], object]) -> None:
        """Call `use` once with the final fit, now or when it arrives; or show why there is none."""
        self._awaiting.append(use)
        if self.final or not self.is_working:
            self._answer()

    def forget(self, document: Document) -> None:
        self._runner.cancel(LANE)
        self._document, self.fit, self.error, self._awaiting = document, None, None, []

    def follow(self, document: Document) -> None:
        model_changed, self._document = document.spec != self._document.spec, document
        self._settle.stop()
        if is_quick(document):
            self._runner.cancel(LANE)
            try:
                self.fit, self.error = full_fit(document, self.fit), None
            except SlopewiseError as error:
                self.fit, self.error = None, error.problem
            self._answer()
        elif self.fit and (updated := refit(self.fit, document)):
            self._runner.cancel(LANE)
            self.fit, self.error = updated, None
            if self.final:
                self._answer()
            else:
                self._settle.start()
        else:
            # During a drag the running fit finishes: cancelling it at each move would show nothing at all.
            if model_changed:
                self._runner.cancel(LANE)
            self.fit_in_background()

    def fit_in_background(self) -> None:
        document, previous = self._document, self.fit
        self.error = None
        self._runner.submit(LANE, lambda: full_fit(document, previous), self._arrived, self._failed, "Fitting")

    def _arrived(self, fit: Fit) -> None:
        self.fit, self.error = fit, None
        self.changed.emit()
        if self.final:
            self._answer()

    def _failed(self, problem: Problem) -> None:
        if problem.code == "cancelled" or not self._runner.is_busy(LANE):
            self.fit, self.error = None, problem
            self.changed.emit()
            self._answer()

    def _answer(self) -> None:
        awaiting, self._awaiting = self._awaiting, []
        for use in awaiting:
            if self.final:
                use(self.final)
            elif self.error:
                self._runner.failed.emit(self.error)
