"""Edits to whole columns. Each returns a new Document whose model still names only columns that exist."""

from dataclasses import dataclass, replace

import numpy as np

from ..files.cells import quoted
from ..files.problems import check_size
from ..files.raw import RawColumn
from ..files.repair import Habit, repair
from ..formatting import counted
from ..problems import Problem, SlopewiseError
from .column import Column, Kind
from .dataset import DELETED, Dataset
from .document import Document
from .spec import Predictor


@dataclass(frozen=True)
class KindChange:
    """The window can show `problems`, which say what is lost or guessed, before it adopts `document`."""

    document: Document
    problems: tuple[Problem, ...] = ()


def add_column(document: Document, name: str, kind: Kind = "number", position: int | None = None) -> Document:
    """A blank column, at the end unless `position` is given."""
    data = document.data
    check_size(data.size, len(data.columns) + 1)
    columns = list(data.columns)
    added = Column.of(_free_name(data, name), np.full(data.size, np.nan), kind)
    columns.insert(len(columns) if position is None else position, added)
    return document.with_data(replace(data, columns=tuple(columns)))


def rename_column(document: Document, name: str, new_name: str) -> Document:
    data, spec = document.data, document.spec
    if new_name.strip() == data[name].name:
        return document
    new_name = _free_name(data, new_name)
    predictors = tuple(replace(kept, name=new_name) if kept.name == name else kept for kept in spec.predictors)
    spec = replace(spec, predictors=predictors, target=new_name if spec.target == name else spec.target)
    return Document(with_column(data, name, replace(data[name], name=new_name)), spec)


def delete_column(document: Document, name: str) -> Document:
    data, spec = document.data, document.spec.without(name)
    columns = tuple(column for column in data.columns if column is not data[name])
    if not columns:
        raise SlopewiseError("last-column", "A table needs a column. Add another before deleting this one.")
    return Document(replace(data, columns=columns), replace(spec, target=None) if spec.target == name else spec)


def change_kind(document: Document, name: str, kind: Kind) -> KindChange:
    """The cells are read again from the text that they show, by the rules for reading a file."""
    data, spec = document.data, document.spec
    old = data[name]
    if old.kind == kind:
        return KindChange(document)
    values = old.values.to_array()
    filled = ~np.isnan(values) & (data.flags.to_array() < DELETED)
    different, which = np.unique(values[filled], return_inverse=True)
    codes = np.full(data.size, -1, np.int32)
    codes[filled] = which
    raw = RawColumn(np.full(data.size, np.nan), codes, [old.text(value) for value in different.tolist()])
    repaired = repair(name, raw, kind, Habit((".", ",")), Habit(("mdy", "dmy", "ymd")))
    notes = [note for note in repaired.problems if note.code != "stray-text"]
    lost = np.flatnonzero(filled & np.isnan(repaired.column.values.to_array()))
    if len(lost):
        example = quoted(old.text(values[lost[0]]))
        message = f"As {kind}s, {counted(len(lost), 'cell')} of {quoted(name)} will be blank, such as {example}."
        notes.insert(0, Problem("cells-lost", message))
    if name in spec.predictor_names:
        spec = spec.with_predictor(Predictor(name))  # its options were for the old kind
    return KindChange(Document(with_column(data, name, repaired.column), spec), tuple(notes))


def with_column(data: Dataset, name: str, column: Column) -> Dataset:
    return replace(data, columns=tuple(column if old.name == name else old for old in data.columns))


def _free_name(data: Dataset, wanted: str) -> str:
    name = " ".join(wanted.strip().splitlines())
    if not name:
        raise SlopewiseError("bad-name", "A column needs a name. Type one.")
    if name in data:
        raise SlopewiseError("bad-name", f"There is already a column {quoted(name)}. Choose another name.")
    return name
