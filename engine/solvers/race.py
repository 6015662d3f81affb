"""The chosen solver and its rivals on one surface, from one start, along one timeline."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from ..fit import Fit
from ..model.model import Model
from .catalogue import SOLVERS
from .coordinates import same_shape
from .landscape import Landscape, why_scaling_is_needed
from .run import Point, Run
from .settings import SolverSettings
from .surface import Pair, Surface, default_pair


def surface_of(fit: Fit, scaled: bool, pair: Pair | None, earlier: Surface | None = None) -> Surface:
    """`earlier` saves work if only the solver's settings changed, and lends its axes if `pair` is None."""
    scaled = scaled or why_scaling_is_needed(fit) is not None
    same_ground = earlier is not None and earlier.landscape.fit is fit and earlier.landscape.scaled == scaled
    landscape = earlier.landscape if earlier and same_ground else Landscape(fit, scaled)
    if earlier and not has_same_terms(earlier.landscape.fit, fit):
        pair = None
    elif earlier and not pair:
        pair = earlier.pair
    pair = pair or default_pair(landscape)
    return earlier if earlier and same_ground and pair == earlier.pair else Surface(landscape, pair)


def has_same_terms(one: Fit, other: Fit) -> bool:
    return same_shape(one.design, other.design) and np.array_equal(one.solution.terms, other.solution.terms)


@dataclass(eq=False)
class Race:
    surface: Surface
    runs: list[Run]  # the chosen solver's first

    @classmethod
    def of(cls, surface: Surface, settings: SolverSettings, start: Model | None) -> Self:
        """From the default start unless `start` is a model with these terms."""
        landscape = surface.landscape
        fits = start is not None and same_shape(start.design, landscape.fit.design)
        weights = landscape.coordinates.weights_of(start) if start and fits else None
        settings = replace(settings, scaled=landscape.scaled)
        rivals = [
            replace(settings, solver=name, learning_rate=None)
            for name, solver in SOLVERS.items()
            if name in settings.rivals and name != settings.solver and not solver.why_not(landscape)
        ]
        return cls(surface, [Run(landscape, each, weights) for each in (settings, *rivals)])

    def carried_to(self, surface: Surface, number: int) -> "Race | None":
        """The race as far as step `number`, to go on after an edit; None if it has to start again."""
        landscape = surface.landscape
        if not has_same_terms(self.landscape.fit, landscape.fit) or self.landscape.scaled != landscape.scaled:
            return None
        if any(run.solver.why_not(landscape) or self.point(run, number).ending == "diverged" for run in self.runs):
            return None
        return Race(surface, [run.carried_to(landscape, number) for run in self.runs])

    @property
    def landscape(self) -> Landscape:
        return self.surface.landscape

    @property
    def has_ended(self) -> bool:
        return all(run.ending for run in self.runs)

    @cached_property
    def stops(self) -> list[int]:
        """The step numbers that the timeline can rest on: those that no unfinished run has yet to reach."""
        horizon = min((run.points[-1].number for run in self.runs if not run.ending), default=np.inf)
        return sorted({point.number for run in self.runs for point in run.points if point.number <= horizon})

    @staticmethod
    def point(run: Run, number: int) -> Point:
        return run.points[run.index_at(number)]

    def work(self, seconds: float) -> list[list[Point]]:
        """Further points of each run, for `record`. May be called on another thread."""
        share = seconds / max(sum(not run.ending for run in self.runs), 1)
        return [[] if run.ending else run.work(share) for run in self.runs]

    def record(self, found: list[list[Point]]) -> None:
        for run, points in zip(self.runs, found, strict=True):
            run.record(points)
        self.__dict__.pop("stops", None)
