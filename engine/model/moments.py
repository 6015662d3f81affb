"""A summary of the training rows from which squared-loss work costs nothing per row."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from ..arrays import Floats, Ints
from ..data.chunked import CHUNK_ROWS
from ..parallel import parallel_map
from ..progress import checkpoint
from . import problems
from .rows import Rows

# Cross-products lose as many digits as their condition number has; past this, QR takes over.
SAFE_CONDITION = 1e5
# Up to this many cells QR costs no more than deciding against it.
SMALL_CELLS = 20_000


@dataclass(frozen=True, eq=False)
class Moments:
    """`factor` is upper triangular, and `factor.T @ factor` holds the cross-products of [1, terms, target]."""

    count: int
    factor: Floats

    @classmethod
    def of_products(cls, products: Floats) -> Self | None:
        """None if the cross-products have lost too many digits to be trusted."""
        if not np.isfinite(products).all() or not products[0, 0]:
            return None
        sizes = np.sqrt(products.diagonal())
        if ((sizes == 0) & products.any(axis=0)).any():  # squares that underflowed
            return None
        divisors = np.where(sizes > 0, sizes, 1)
        correlations = products / np.outer(divisors, divisors)
        np.fill_diagonal(correlations, 1)
        eigenvalues = np.linalg.eigvalsh(correlations)
        if eigenvalues[0] * SAFE_CONDITION < eigenvalues[-1]:
            return None
        return cls(round(products[0, 0]), np.linalg.cholesky(correlations).T * sizes)

    @cached_property
    def means(self) -> Floats:
        means: Floats = self.factor[0] / self.factor[0, 0]
        return means

    @cached_property
    def deviations(self) -> Floats:
        """Population standard deviations."""
        return column_norms(self.factor[1:]) / math.sqrt(self.count)

    def residual_squares(self, coefficients: Floats) -> float:
        residuals = self.factor[:, :-1] @ coefficients - self.factor[:, -1]
        return float(residuals @ residuals)


def column_norms(matrix: Floats) -> Floats:
    norms: Floats = np.sqrt(np.einsum("ij,ij->j", matrix, matrix))
    return norms


def triangle(tall: Floats) -> Floats:
    """The square upper triangular factor with the same cross-products as `tall`."""
    factor = np.zeros((tall.shape[1], tall.shape[1]))
    factor[: len(tall)] = np.linalg.qr(tall, mode="r") if len(tall) else 0
    return factor


@dataclass(frozen=True, eq=False)
class Tally:
    """The moments with a part for each span of chunks. An edit redoes its span from the rows and pools
    again, so nothing is ever subtracted and removing a huge point leaves no trace."""

    rows: Rows
    by_qr: bool  # whether the parts are triangular factors rather than cross-products
    parts: Floats
    counts: Ints  # for each span: rows used, left out for blanks, unusable
    moments: Moments

    @classmethod
    def of(cls, rows: Rows) -> "Tally":
        spans = range(_span_count(rows))
        small = rows.data.size * rows.design.width <= SMALL_CELLS
        tally = None if small else _pooled(rows, False, *_summaries(rows, False, spans))
        tally = tally or _pooled(rows, True, *_summaries(rows, True, spans))
        if tally is None:
            raise problems.too_large()
        return tally

    @property
    def blank(self) -> int:
        return int(self.counts[:, 1].sum())

    @property
    def unusable(self) -> int:
        return int(self.counts[:, 2].sum())

    def updated(self, rows: Rows, changed_chunks: Iterable[int], budget: float) -> "Tally | None":
        """The tally of edited rows; None if that takes over `budget` multiplications or must start afresh."""
        count, size = _span_count(rows), self.parts.shape[1]
        spans = sorted({span for chunk in changed_chunks if (span := chunk // _span_chunks(rows)) < count})
        touched = min(len(spans) * _span_chunks(rows) * CHUNK_ROWS, rows.data.size)
        if not spans and count == len(self.parts):
            return Tally(rows, self.by_qr, self.parts, self.counts, self.moments)
        if (5 * (touched + count * size) if self.by_qr else touched) * size * size > budget:
            return None
        parts, counts = np.resize(self.parts, (count, size, size)), np.resize(self.counts, (count, 3))
        if spans:
            parts[spans], counts[spans] = _summaries(rows, self.by_qr, spans)
        return _pooled(rows, self.by_qr, parts, counts)


def _span_chunks(rows: Rows) -> int:
    """Enough chunks to a span that the parts take at most a quarter of the data's memory, and never under a batch."""
    return max(rows.batch_length, math.ceil(4 * (rows.design.width + 1) ** 2 / (CHUNK_ROWS * len(rows.columns))))


def _span_count(rows: Rows) -> int:
    return math.ceil(len(rows.chunk_indexes) / _span_chunks(rows))


def _summaries(rows: Rows, by_qr: bool, spans: "range | list[int]") -> tuple[Floats, Ints]:
    size, length = rows.design.width + 1, _span_chunks(rows)
    parts, counts = np.zeros((len(spans), size, size)), np.zeros((len(spans), 3), np.int64)

    def summarise(position: int) -> None:
        first = spans[position] * length
        for batch in rows.batches(rows.chunk_indexes[first : first + length]):
            checkpoint()
            block = rows.block(batch)
            counts[position] += (block.values.shape[1], block.blank, block.unusable)
            if by_qr:
                parts[position] = triangle(
                    block.values.T if batch[0] == first else np.r_[parts[position], block.values.T]
                )
            else:
                with np.errstate(over="ignore", invalid="ignore"):
                    parts[position] += np.dot(block.values, block.values.T)

    parallel_map(summarise, range(len(spans)))
    return parts, counts


def _pooled(rows: Rows, by_qr: bool, parts: Floats, counts: Ints) -> Tally | None:
    moments: Moments | None
    if by_qr:
        factor = parts[0] if len(parts) == 1 else triangle(parts.reshape(-1, parts.shape[2]))
        # Past this size the squares that all later steps take would overflow.
        moments = Moments(int(counts[:, 0].sum()), factor) if np.abs(factor).max() < 1e150 else None
    else:
        with np.errstate(over="ignore", invalid="ignore"):
            moments = Moments.of_products(parts.sum(axis=0))
    return Tally(rows, by_qr, parts, counts, moments) if moments else None
