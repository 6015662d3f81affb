"""The model that a table gets before the user has chosen one."""

import re
from collections.abc import Mapping
from itertools import accumulate

import numpy as np

from .. import limits
from ..arrays import Floats, Mask
from .chunked import CHUNK_ROWS
from .column import Column
from .dataset import DELETED, Dataset
from .spec import ModelSpec, Predictor

_SAMPLE_CHUNKS = 8
_ID_NAME = re.compile(r"(?i:(^|[\W_])(id|uuid|guid)$|^id[\W_])|[a-z]I[dD]$")
_COUNTER_NAME = re.compile(
    r"|#|unnamed: \d+|index|idx|key|n[or]\.?|s[\W_]*no\.?"
    r"|(row|record|case|obs|serial|sr|sl)[\W_]*(no|num|number|names?)?\.?",
    re.IGNORECASE,
)
_MEASURE_NAME = re.compile(
    r"(?!n$)[a-hl-z]\d*$|.*(time|day|week|month|quarter|year|period|trend|step|age|dose|hour|sec|min|experience"
    r"|size|length|depth|distance|height|weight|temp|speed|level|quantity|units|\()",
    re.IGNORECASE,
)
_LONG_COUNT = 20


def default_spec(data: Dataset, target: str | None = None) -> ModelSpec:
    """The last numeric column, or `target`, against every other usable one. A long table is judged by a sample."""
    samples, has_rows = _samples(data)
    labels = {column.name for column in data.columns if _is_label(column, samples[column.name])}
    if target is None:
        numeric = [column.name for column in data.columns if column.kind == "number"]
        filled = [name for name in numeric if _has_values(data[name], 1)]
        measures = [name for name in filled if name not in labels]
        # A figure or two beside the table, such as someone's own slope, would leave nothing to fit.
        full = [name for name in measures if _has_values(data[name], 3)]
        choices = full or measures or filled or ([] if has_rows else numeric)
        if not choices:
            return ModelSpec()
        target = choices[-1]
    others = [column for column in data.columns if column is not data[target] and column.name not in labels]
    if has_rows:
        others = [column for column in others if _is_usable(column, samples[column.name])]
        if len(others) > 1 and others[0] is data.columns[0] and _is_bare_count(others[0], samples[others[0].name]):
            del others[0]
        others = _sparing_rows(others, samples, ~np.isnan(samples[target]))
    return ModelSpec(target, tuple(Predictor(column.name) for column in others))


def two_class_columns(data: Dataset) -> list[str]:
    """Those that a logistic model could predict."""
    return [name for name, sample in _samples(data)[0].items() if len(np.unique(sample[~np.isnan(sample)])) == 2]


def passed_over(data: Dataset, spec: ModelSpec) -> dict[str, str]:
    """Why each column that holds something is not in the default model `spec`."""
    samples, used, reasons = _samples(data)[0], {spec.target, *spec.predictor_names}, {}
    for column in data.columns:
        sample = samples[column.name]
        if column.name in used or np.isnan(sample).all():
            continue
        if _is_label(column, sample) or _is_bare_count(column, sample):
            reasons[column.name] = "row numbers or ids"
        else:
            reasons[column.name] = "too many blanks" if _is_usable(column, sample) else "too many different texts"
    return reasons


def _samples(data: Dataset) -> tuple[dict[str, Floats], bool]:
    """Some live rows of each column, and whether there are any."""
    step = -(-len(data.flags.chunks) // _SAMPLE_CHUNKS)
    live = np.concatenate(data.flags.chunks[::step]) < DELETED
    return {column.name: np.concatenate(column.values.chunks[::step])[live] for column in data.columns}, bool(
        live.any()
    )


def _has_values(column: Column, least: int) -> bool:
    counts = (np.count_nonzero(~np.isnan(chunk)) for chunk in column.values.chunks)
    return any(count >= least for count in accumulate(counts))


def _is_label(column: Column, sample: Floats) -> bool:
    """Row numbers and ids. Values alone do not tell: 1, 2, 3 is also a dose or a day."""
    if column.kind == "date":
        return False
    present = sample[~np.isnan(sample)]
    whole = bool((present == np.floor(present)).all())
    if _ID_NAME.search(column.name):
        return whole
    return bool(_COUNTER_NAME.fullmatch(column.name)) and whole and len(np.unique(present)) == len(present)


def _is_bare_count(column: Column, sample: Floats) -> bool:
    """A long first column that counts the rows, under a name that does not suggest a measure."""
    start = sample[:CHUNK_ROWS]
    counts = len(start) >= _LONG_COUNT and start[0] in (0, 1) and bool((np.diff(start) == 1).all())
    return column.kind == "number" and counts and not _MEASURE_NAME.match(column.name)


def _is_usable(column: Column, sample: Floats) -> bool:
    present = sample[~np.isnan(sample)]
    if not len(present) or column.kind != "category":
        return len(present) > 0
    levels = len(np.unique(present))
    if len(sample) < len(column.values) - CHUNK_ROWS:  # a sample may miss some
        levels = max(levels, len(column.levels))
    # Names and free text hardly repeat. In a handful of rows, any repeat is taken as a sign of categories.
    most = len(present) - 1 if len(present) <= 10 else len(present) // 2
    return levels <= min(most, limits.MAX_LEVELS)


def _sparing_rows(columns: list[Column], samples: Mapping[str, Floats], rows: Mask) -> list[Column]:
    """The fullest columns first, for as long as half the rows that the fullest one leaves stay complete."""
    filled = {column.name: rows & ~np.isnan(samples[column.name]) for column in columns}
    counts = {name: np.count_nonzero(mask) for name, mask in filled.items()}
    needed = max(counts.values(), default=0) / 2
    kept = set()
    for name in sorted(counts, key=counts.__getitem__, reverse=True):
        if np.count_nonzero(rows & filled[name]) >= needed:
            rows = rows & filled[name]
            kept.add(name)
    return [column for column in columns if column.name in kept]
