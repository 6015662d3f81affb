"""The part of a fit that needs the rows again: absolute and test errors, ranking, ranges and robust errors."""

import math
from dataclasses import replace

import numpy as np

from ..arrays import Floats
from ..data.dataset import DELETED, EXCLUDED, TEST
from ..data.document import Document
from ..fit import Fit, fit
from ..model import problems
from ..model.losses import LOG
from ..model.model import Model
from ..model.moments import column_norms
from ..model.rows import Block, Rows
from .metrics import Errors, Measures, Ranking, area_under_roc


def full_fit(document: Document, previous: Fit | None = None) -> Fit:
    return measure(fit(document, previous))


def measure(fitted: Fit) -> Fit:
    spec, model, rows = fitted.document.spec, fitted.model, fitted.tally.rows
    train = _quality(model, rows)[0]
    if isinstance(train, Errors):
        train = replace(training_errors(fitted), mae=train.mae if fitted.solution.total_loss else 0.0)
    assert train is not None
    test, blank, unusable = _quality(model, Rows(model.design, rows.data, TEST)) if spec.test_size else (None, 0, 0)
    found = list(fitted.problems)
    if blank:
        found = [problem for problem in found if problem.code != "rows-with-blanks"]
        found.append(problems.rows_with_blanks(spec, blank + fitted.tally.blank))
    if unusable:
        found.append(problems.unusable_test_rows(unusable))
    model = replace(model, ranges=_ranges(rows))
    if spec.errors != "classical" and model.covariance_root is not None:
        model = replace(model, covariance_root=_robust_root(fitted))
        if model.covariance_root is None:
            found.append(problems.no_hc3(spec))
    flags = rows.data.flags.to_array()
    live, included = int(np.count_nonzero(flags < DELETED)), int(np.count_nonzero(flags < EXCLUDED))
    measures = Measures(train, test, blank, live, live - included)
    return replace(fitted, model=model, measures=measures, problems=tuple(found))


def training_errors(fitted: Fit) -> Errors:
    """All but MAE, from the moments. Without an intercept R² is uncentred."""
    target = fitted.moments.factor[int(fitted.design.intercept) :, -1]
    return Errors(fitted.count, fitted.solution.total_loss, float(target @ target))


def _quality(model: Model, rows: Rows) -> tuple[Errors | Ranking | None, int, int]:
    """How well `rows` are predicted, and how many were left out as blank and as unusable."""
    parts = rows.map(lambda block: (model.coefficients @ block.terms, block.target.copy(), block.blank, block.unusable))
    scores, target = (np.concatenate([part[column] for part in parts]) for column in (0, 1))
    blank, unusable = sum(part[2] for part in parts), sum(part[3] for part in parts)
    del parts
    if not len(target):
        return None, blank, unusable
    if model.design.is_logistic:
        negatives, positives = np.sort(scores[target == 0]), np.sort(scores[target == 1])
        log_loss = float(LOG.value(scores, target).mean())
        return Ranking(negatives, positives, log_loss, area_under_roc(negatives, positives)), blank, unusable
    residuals = np.abs(np.subtract(target, scores, out=scores), out=scores)
    if model.design.intercept:
        target -= target[0]  # first, so that a constant target leaves exactly zero
        target -= target.mean()
    errors = Errors(len(target), float(residuals @ residuals), float(target @ target), float(residuals.mean()))
    return errors, blank, unusable


def _ranges(rows: Rows) -> tuple[tuple[float, float], ...]:
    def extremes(block: Block) -> Floats:
        pieces = [column.values.chunks[index] for column in rows.columns[:-1] for index in block.chunks]
        cells = np.concatenate(pieces).reshape(len(rows.columns) - 1, -1)
        cells = cells if block.kept is None else cells.compress(block.kept, axis=1)
        return np.array([np.fmin.reduce(cells, axis=1, initial=np.inf), np.fmax.reduce(cells, axis=1, initial=-np.inf)])

    found = np.array(rows.map(extremes))
    return tuple(zip(found[:, 0].min(axis=0).tolist(), found[:, 1].max(axis=0).tolist(), strict=True))


def leverages(fitted: Fit, block: Block, root: Floats) -> Floats:
    loss = fitted.model.loss
    curvature = loss.curvature(loss.mean(fitted.model.coefficients @ block.terms))
    return curvature * column_norms(root.T @ block.terms) ** 2


def _robust_root(fitted: Fit) -> Floats | None:
    """The sandwich estimate. None where HC3 is undefined: a row with leverage 1 fixes its own prediction."""
    model, root, spare = fitted.model, fitted.solution.root, fitted.count - len(fitted.solution.terms)
    assert root is not None

    def filling(block: Block) -> Floats:
        residuals = block.target - model.loss.mean(model.coefficients @ block.terms)
        if fitted.document.spec.errors == "HC3":
            freedom = 1 - leverages(fitted, block, root)
            residuals = residuals / np.where(freedom > 1e-10, freedom, np.nan)
        else:
            residuals = residuals * math.sqrt(fitted.count / max(spare, 1))
        weighted = (root.T @ block.terms) * residuals
        return weighted @ weighted.T

    total = fitted.tally.rows.sum(filling)
    if np.isnan(total).any():
        return None
    variances, directions = np.linalg.eigh(total)
    robust: Floats = root @ directions * np.sqrt(np.maximum(variances, 0))
    return robust
