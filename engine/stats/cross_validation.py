"""k-fold error against alpha or degree. Everything is learnt again from each fold's training rows."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats
from ..data.chunked import Chunked
from ..data.dataset import EXCLUDED, TEST
from ..data.document import Document
from ..data.split import deal_folds
from ..model import problems
from ..model.basis import standardised
from ..model.learn import learn_design, used_rows
from ..model.losses import LOG, SQUARED
from ..model.moments import Moments, Tally
from ..model.objective import MeanSquaredLoss
from ..model.rows import Block, Rows
from ..problems import SlopewiseError
from ..solvers.exact import solve_path

ALPHAS = 100


@dataclass(frozen=True, eq=False)
class Curve:
    """Held-out error (MSE or log-loss) for settings that run from the simplest model to the most flexible."""

    settings: Floats
    fold_errors: Floats  # a row for each fold; NaN where a setting could not be fitted

    @property
    def errors(self) -> Floats:
        mean: Floats = self.fold_errors.mean(axis=0)
        return mean

    @property
    def standard_errors(self) -> Floats:
        spread: Floats = self.fold_errors.std(axis=0, ddof=1) / math.sqrt(len(self.fold_errors))
        return spread

    @property
    def best(self) -> float:
        return float(self.settings[np.nanargmin(self.errors)])

    @property
    def one_standard_error(self) -> float:
        """The simplest setting whose error is within one standard error of the best."""
        best = np.nanargmin(self.errors)
        return float(self.settings[np.argmax(self.errors <= self.errors[best] + self.standard_errors[best])])


def alpha_grid(tally: Tally, l1_share: float) -> Floats:
    """From a penalty that flattens the fit down to one that hardly touches it."""
    if not l1_share:
        return np.geomspace(1e3, 1e-6, ALPHAS)
    design = tally.rows.design
    basis = standardised(design, tally.moments)
    loss = MeanSquaredLoss(tally.moments, basis)
    target = loss.target
    if design.is_logistic and not design.intercept:  # with no terms at all, every probability is a half
        target = target - tally.moments.factor[:, 0] / (2 * math.sqrt(tally.moments.count))
    top = float(np.abs(target @ loss.columns)[basis.terms > 0].max(initial=0)) / l1_share or 1.0
    # The squared part of an elastic net does not scale with the target, so the grid must reach below it too.
    return np.geomspace(top, top * 1e-4 if l1_share == 1 else min(top * 1e-4, 1e-5), ALPHAS)


def alpha_curve(document: Document, tally: Tally) -> Curve:
    alphas = alpha_grid(tally, document.spec.l1_share)
    return Curve(alphas, fold_errors(document, tally, alphas.tolist()))


def fold_errors(document: Document, tally: Tally, alphas: Sequence[float]) -> Floats:
    """The held-out error of each fold (rows) at each alpha (columns)."""
    spec, design, count = document.spec, tally.rows.design, tally.moments.count
    if count < 3:
        raise problems.too_few_for_folds(count)
    folds = min(spec.folds, count)
    dealt = np.full(document.data.size, folds, np.uint8)
    dealt[used_rows(document) if count < document.data.size else slice(None)] = deal_folds(count, folds, spec.seed)
    if not (design.is_logistic or design.follows_rows or tally.by_qr):
        errors = _errors_from_moments(tally, Chunked.of(dealt), folds, alphas, spec.l1_share)
        if errors is not None:
            return errors
    found = []
    for fold in range(folds):
        flags = np.where(dealt == folds, EXCLUDED, (dealt == fold) * TEST).astype(np.uint8)
        try:
            found.append(_errors_from_rows(document.with_data(replace(document.data, flags=Chunked.of(flags))), alphas))
        except SlopewiseError as error:
            raise problems.too_few_for_folds(count) from error
    scored = [errors for errors in found if errors is not None]
    if len(scored) < 2:
        raise problems.too_few_for_folds(count)
    return np.array(scored)


def _errors_from_rows(document: Document, alphas: Sequence[float]) -> Floats | None:
    """None if no held-out row can be predicted, as when each has a level that the fold's training rows lack."""
    design = learn_design(document)
    tally = Tally.of(Rows(design, document.data))
    if tally.moments.count < design.width - design.first_term and not alphas[0]:
        raise problems.too_few_for_folds(tally.moments.count)
    path = solve_path(design, tally.moments, alphas, document.spec.l1_share, tally)
    coefficients = np.array([solution.coefficients for solution in path])
    loss, to_error = (LOG, 1) if design.is_logistic else (SQUARED, 2)

    def score(block: Block) -> Floats:
        return np.append(loss.value(coefficients @ block.terms, block.target).sum(axis=1), len(block.target))

    totals = np.sum(Rows(design, document.data, TEST).map(score), axis=0)
    return to_error * totals[:-1] / totals[-1] if totals[-1] else None


def _errors_from_moments(
    tally: Tally, dealt: Chunked[np.uint8], folds: int, alphas: Sequence[float], l1_share: float
) -> Floats | None:
    """One pass for all folds. None if some fold lacks a level or is ill-conditioned."""

    def products_by_fold(block: Block) -> Floats:
        fold_of = block.select(dealt)
        grouped = block.values.take(np.argsort(fold_of, kind="stable"), axis=1, mode="clip")
        parts = np.split(grouped, np.cumsum(np.bincount(fold_of, minlength=folds))[:-1], axis=1)
        return np.array([part @ part.T for part in parts])

    held_out = tally.rows.sum(products_by_fold)
    errors = []
    for fold, products in enumerate(held_out):
        moments = Moments.of_products(np.delete(held_out, fold, axis=0).sum(axis=0))
        if moments is None or (moments.factor.any(axis=0) != tally.moments.factor.any(axis=0)).any():
            return None
        path = list(solve_path(tally.rows.design, moments, alphas, l1_share))
        weights = np.array([solution.weights for solution in path])
        combinations = np.column_stack([weights @ path[0].basis.matrix.T, -np.ones(len(path))])
        errors.append(((combinations @ products) * combinations).sum(axis=1) / products[0, 0])
    return np.array(errors)
