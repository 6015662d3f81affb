"""Stochastic gradient descent, one row or one mini-batch at a time."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from .batches import Batch, shuffled_pools
from .landscape import Landscape
from .settings import SolverSettings
from .solver import Rates, Setup, Solver, round_rate
from .step import Step

USUAL_BATCH = 32
# However flat the valley, the rate has halved after this many steps.
LONGEST_HALVING = 20_000


def steps(setup: Setup, whole_batches: bool) -> Iterator[Step]:
    """The rate falls as 1 / steps, or the rows' disagreement would keep the line jittering for ever."""
    landscape, weights, number = setup.landscape, setup.start, 0
    size = batch_size(landscape, setup.settings) if whole_batches else 1
    mean, ridge, shrink = landscape.fit.model.loss.mean, landscape.penalty.l2, landscape.shrink
    decay = max(min(setup.rate, 1 / landscape.curvatures[1]) * landscape.curvatures[0] / 2, 1 / LONGEST_HALVING)
    if landscape.is_noiseless:
        decay = 0.0  # every row pulls towards the same line, so there is no jitter to calm
    for pool in shuffled_pools(landscape, np.random.default_rng(setup.seed)):
        for ids, terms, target in _batches(pool, size):
            before, rate = weights, setup.rate / (1 + decay * number)
            errors = mean(terms.dot(before)) - target
            if size == 1:
                gradient = terms * errors
            else:  # a short last batch takes a shorter step, so that every row counts the same
                gradient, rate = errors.dot(terms) / len(ids), rate * len(ids) / size
            if landscape.has_l2:
                gradient += ridge * before
            weights, number = shrink(before - gradient * rate, rate), number + 1
            yield Step(before, gradient, rate, weights, ids)


def _batches(pool: Batch, size: int) -> Iterator[Batch]:
    ids, terms, target = pool
    if size == 1:
        return zip(ids[:, None], terms, target.tolist(), strict=True)
    return ((ids[at : at + size], terms[at : at + size], target[at : at + size]) for at in range(0, len(ids), size))


def batch_size(landscape: Landscape, settings: SolverSettings) -> int:
    count = landscape.fit.count
    return min(settings.batch_size or min(max(count // 4, 2), USUAL_BATCH), count)


def rates(landscape: Landscape, settings: SolverSettings, whole_batches: bool) -> Rates:
    """One row bends the loss more than the mean of many does, so the limit is lower, and only an estimate."""
    size = batch_size(landscape, settings) if whole_batches else 1
    lengths = np.square(landscape.sample).sum(axis=0)
    of_one = float(lengths @ (lengths / (lengths.sum() or 1))) * landscape.fit.model.loss.largest_curvature
    curvature = landscape.steepest_curvature + max(of_one - landscape.steepest_curvature, 0) / size
    return Rates(round_rate(0.4 / curvature), 2 / curvature)


def _too_few_rows(landscape: Landscape) -> str | None:
    return "A mini-batch is more than one row and fewer than all: add a third row." if landscape.fit.count < 3 else None


SGD = Solver(
    "Stochastic (SGD)",
    "Each step looks at one random row, so the path staggers. The rate shrinks as it goes, to let it settle.",
    partial(steps, whole_batches=False),
    partial(rates, whole_batches=False),
    batch_size=lambda landscape, settings: 1,
)
MINI_BATCH = Solver(
    "Mini-batch",
    "Each step averages a few random rows: steadier than one row, cheaper than all. The rate shrinks as it goes.",
    partial(steps, whole_batches=True),
    partial(rates, whole_batches=True),
    batch_size=batch_size,
    why_not=_too_few_rows,
)
