"""Ramsey's RESET: would the square and cube of the fitted score improve the fit?"""

import math

import numpy as np

from ...arrays import Floats
from ...model.losses import LOG
from ...model.rows import Block
from ..row_table import inverse_root, pearson_residuals
from .check import Evidence
from .subject import Subject

# A power adds nothing if the model's terms leave less than this share of its squares.
REDUNDANT = 1e-16
# Subtracting what the terms explain keeps ten digits down to this share. Below it, the rows are visited again.
CANCELLING = 1e-5


def reset(subject: Subject) -> Evidence | None:
    """An F test, or a score test for a logistic model. None if the powers add nothing to the model's terms.
    The size is the share of the squared (Pearson) residuals that the powers explain."""
    from scipy import special  # slow to import, and not needed until p-values are

    if not subject.has_residuals or subject.span is None:
        return Evidence()
    left = _unexplained(subject, subject.span.root)
    if left is None:
        return None
    sizes, directions = np.linalg.eigh(left[:2, :2])
    useful = sizes > max(REDUNDANT, 1e-13 * sizes[-1])
    added = int(useful.sum())
    spare = subject.count - len(subject.span.terms) - added
    if spare < 1:
        return Evidence()
    if not added:
        return None
    gain = float(((left[2, :2] @ directions[:, useful]) ** 2 / sizes[useful]).sum())
    if subject.fit.design.is_logistic:
        return Evidence(gain, float(special.chdtrc(added, gain)), gain / subject.count)
    if left[2, 2] <= REDUNDANT * subject.count:  # all that a penalty left in the residuals is straight
        return Evidence(0.0, 1.0, 0.0)
    rest = float(left[2, 2]) - gain
    f = gain / added / (rest / spare) if rest > 1e-13 * gain else math.inf
    return Evidence(f, float(special.fdtrc(added, spare, f)), gain / left[2, 2])


def _unexplained(subject: Subject, root: Floats) -> Floats | None:
    """The cross-products of [square, cube, residual] after regressing each on the terms; the powers start at
    length 1. None if the score is the same in every row."""
    fit, scores, is_logistic = subject.fit, subject.table.scores, subject.fit.design.is_logistic
    centre = scores.mean() if fit.design.intercept else 0.0
    reach = max(scores.max() - centre, centre - scores.min())
    if reach <= 1e-10 * subject.table.typical_residual:
        return None

    def columns(block: Block) -> tuple[Floats, Floats]:
        score = fit.model.coefficients @ block.terms
        mean, unit = fit.model.loss.mean(score), (score - centre) / reach
        residuals, square = block.target - mean, unit * unit
        if not is_logistic:
            return block.terms, np.array([square, square * unit, residuals / subject.table.typical_residual])
        weights = np.sqrt(LOG.curvature(mean))
        extras = [square * weights, square * unit * weights, pearson_residuals(score, residuals)]
        return block.terms * weights, np.array(extras)

    def products(block: Block) -> Floats:
        terms, extras = columns(block)
        parts = [extras @ extras.T, terms @ extras.T]
        if is_logistic:  # its weights undo the orthonormality
            whitened = root.T @ terms
            parts.append(whitened @ whitened.T)
        return np.concatenate(parts, axis=None)

    def leftover(block: Block) -> Floats:
        terms, extras = columns(block)
        extras -= explained.T @ (basis.T @ terms)
        return extras @ extras.T

    own, shared, weighted = np.split(fit.tally.rows.sum(products), [9, 9 + 3 * len(root)])
    basis = root @ inverse_root(weighted.reshape(root.shape[1], -1)) if is_logistic else root
    explained, own = basis.T @ shared.reshape(-1, 3), own.reshape(3, 3)
    if not own.diagonal().all():
        return None
    left, lengths = own - explained.T @ explained, np.sqrt(own.diagonal())
    if np.linalg.eigvalsh(left / np.outer(lengths, lengths))[0] < CANCELLING:
        left = fit.tally.rows.sum(leftover)
    lengths[2] = 1
    scaled: Floats = left / np.outer(lengths, lengths)
    return scaled
