"""The cells that the table shows: the data's own, then the fitted and residual columns if they are asked for."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from engine.arrays import Floats, Ints
from engine.data.chunked import Chunked
from engine.data.column import Column
from engine.data.dataset import Dataset
from engine.data.names import unused_name
from engine.data.ordering import RowFilter, shown_rows
from engine.formatting import show
from engine.model.model import Model
from engine.model.rows import Rows
from engine.problems import SlopewiseError
from engine.progress import checkpoint

from .shown import BY_ID, Order, ShownRows

DIGITS = 10


@dataclass(frozen=True)
class Arrangement:
    sort: str | None = None
    descending: bool = False
    filter: RowFilter | None = None


@dataclass(frozen=True, eq=False)
class Sheet:
    """Immutable, so that background work can read it."""

    data: Dataset
    with_fitted: bool = False
    model: Model | None = None

    @cached_property
    def columns(self) -> tuple[Column, ...]:
        """Those past the data's own hold no values: ask `values`."""
        names = ("fitted", "residual") if self.with_fitted else ()
        return (*self.data.columns, *(Column.of(unused_name(name, self.data), []) for name in names))

    @cached_property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    def is_computed(self, column: int) -> bool:
        return column >= len(self.data.columns)

    def values(self, ids: Ints, column: int) -> Floats:
        if not self.is_computed(column):
            return self.data.columns[column].values.take(ids)
        try:
            if self.model:
                return self._computed(self.model, ids, is_residual=column > len(self.data.columns))
        except SlopewiseError:
            pass  # the fit trails the table, and uses a column that has since changed
        return np.full(len(ids), np.nan)

    def _computed(self, model: Model, ids: Ints, is_residual: bool) -> Floats:
        design = model.design
        rows = Rows(design, self.data)
        fitted = model.response(model.scores(rows.take(ids)[:-1]))
        if not is_residual:
            return fitted
        observed = self.data[design.target.name].values.take(ids)
        return (rows.numbers(len(design.features), observed) if design.is_logistic else observed) - fitted

    def arranged(self, arrangement: Arrangement) -> ShownRows:
        data, sort = self.data, arrangement.sort
        if arrangement == Arrangement():
            return ShownRows(data, BY_ID)
        if sort is None or sort in data:
            ids = shown_rows(data, sort, arrangement.descending, arrangement.filter)
        else:
            ids = shown_rows(data, filter=arrangement.filter)
            keys = replace(data, columns=(self._whole_column(sort),))
            in_order = shown_rows(keys, sort, arrangement.descending)
            ids = in_order[np.isin(in_order, ids, kind="table")]
        checkpoint()
        return ShownRows(data, Order.of(ids, data.size))

    def _whole_column(self, name: str) -> Column:
        parts, chunks = [], self.data.flags.chunks
        for index, flags in enumerate(chunks):
            checkpoint(index / len(chunks))
            columns = (replace(own, values=Chunked.of(own.values.chunks[index])) for own in self.data.columns)
            part = replace(self, data=Dataset.of(columns))
            parts.append(part.values(np.arange(len(flags)), self.names.index(name)))
        return Column.of(name, np.concatenate(parts))


def cell_text(column: Column, value: float, digits: int = DIGITS) -> str:
    """For reading. `Column.text` is for editing and copying."""
    return show(value, digits) if column.kind == "number" and value == value else column.text(value)
