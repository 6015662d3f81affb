"""Stage 5: a raw column becomes numbers, dates or categories. Each choice is made for the column, never for a cell."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Generic, TypeVar

import numpy as np

from ..arrays import Floats, Ints
from ..data.column import Column, Kind, exact_text
from ..problems import Problem
from ..progress import checkpoint
from . import problems
from .dates import date_of_number, depends_on_order, parse_dates
from .numbers import is_failed, is_missing, parse_number, symbol_of
from .options import DateOrder, DecimalMark
from .raw import NO_TEXT, RawColumn
from .shape import cell_type
from .suspicions import date_notes, number_notes, spelling_notes
from .units import first_years, without_suffix

_SAMPLE_CELLS = 200
_MANY_VALUES = 20
_STEP = 20_000
SLIP_SHARE = 0.05  # a cell or two in another style are slips, and must not change how many others are read

Style = TypeVar("Style", bound=str)
Parse = Callable[[Sequence[str], Style], list[float]]


@dataclass(frozen=True)
class Habit(Generic[Style]):
    """The ways to read a column, likeliest first. If `certain`, taking the first needs no notice."""

    styles: tuple[Style, ...]
    certain: bool = False


@dataclass(frozen=True)
class Repaired:
    column: Column
    problems: list[Problem] = field(default_factory=list)
    decimal: DecimalMark | None = None
    date_order: DateOrder | None = None


def repair(
    name: str, raw: RawColumn, chosen: Kind | None, marks: Habit[DecimalMark], orders: Habit[DateOrder]
) -> Repaired:
    """Uses `raw` up."""
    raw = _drop_unused(raw)
    texts, dropped = raw.texts, []
    kind = chosen or _likely_kind(raw)
    if chosen in (None, "number") and (bare := first_years(texts, kind) or (kind != "date" and without_suffix(texts))):
        stripped = replace(raw, texts=bare[0])
        if chosen or _likely_kind(stripped) == "number":
            kind, texts, dropped = "number", bare[0], [problems.dropped_suffix(name, bare[1])]
    if kind == "category":
        return Repaired(_categories(name, raw), [] if chosen else spelling_notes(name, texts))
    counts = np.bincount(raw.codes + 1, minlength=len(texts) + 1)[1:]
    mark = order = None
    if kind == "number":
        mark, values, notes = _best_reading(name, kind, texts, counts, _numbers, marks)
        notes += dropped + _unit_notes(name, texts, values, raw.numbers)
    else:
        order, values, notes = _best_reading(
            name, kind, texts, counts, _dates_or_days if chosen else parse_dates, orders
        )
        if not any(map(depends_on_order, texts[:_STEP])):
            order = None
        notes += date_notes(name, texts, values, may_be_year_first=not orders.certain and order != "ymd")

    strays = [at for at in np.flatnonzero(np.isnan(values)).tolist() if not is_missing(texts[at])]
    words = [at for at in strays if not is_failed(texts[at])]
    if words and not chosen and _too_many_words(raw, values, counts, int(counts[words].sum())):
        return Repaired(_categories(name, raw), [problems.mixed_column(name, kind, texts[words[0]])])
    if strays:
        row = int(np.argmax(np.isin(raw.codes, strays)))
        notes.append(problems.stray_cells(name, kind, int(counts[strays].sum()), raw.text_at(row), row + 1))
    if kind == "date":
        typed = np.flatnonzero(~np.isnan(raw.numbers))
        raw.numbers[typed] = [date_of_number(number) for number in raw.numbers[typed].tolist()]
        if len(lost := typed[np.isnan(raw.numbers[typed])]):
            notes.append(problems.stray_cells(name, kind, len(lost), "a number", int(lost[0]) + 1))
    cells = raw.values(values)
    if not chosen and kind == "number":
        notes += number_notes(name, cells)
    return Repaired(Column.of(name, cells, kind), notes, mark, order)


def _drop_unused(raw: RawColumn) -> RawColumn:
    """Forget the texts of rows that were left out."""
    used = np.bincount(raw.codes + 1, minlength=len(raw.texts) + 1)[1:] > 0
    if not used.all():
        codes = np.append(np.cumsum(used) - 1, NO_TEXT).astype(np.int32)[raw.codes]
        raw = RawColumn(raw.numbers, codes, [raw.texts[at] for at in np.flatnonzero(used).tolist()])
    return raw


def _likely_kind(raw: RawColumn) -> Kind:
    if not raw.texts:
        return "number"
    blanks = [is_missing(text) for text in raw.texts] if len(raw.texts) <= _SAMPLE_CELLS else []
    if len(blanks) > 1 and all(blanks) and np.isnan(raw.numbers).all():
        return "category"  # such as None and NA, and nothing else
    if len(raw.codes) < len(raw.numbers) / 4 and not np.isnan(raw.numbers[-1]):
        return "number"  # text only near the top, and plain numbers from there on
    telling = raw.filled()
    telling[: len(raw.codes)] &= ~np.isin(raw.codes, np.flatnonzero(blanks))
    rows = np.flatnonzero(telling)
    sample = rows[np.linspace(0, len(rows) - 1, min(len(rows), _SAMPLE_CELLS)).astype(int)]
    types = [cell_type(raw.text_at(row)) for row in sample.tolist()]
    numbers, dates = types.count("number"), types.count("date")
    return "category" if types.count("word") > max(numbers, dates) else "date" if dates > numbers else "number"


def _best_reading(
    name: str, kind: Kind, texts: Sequence[str], counts: Ints, parse: Parse[Style], habit: Habit[Style]
) -> tuple[Style, Floats, list[Problem]]:
    """The style that reads the most cells, each text's value in it, and a notice if another reads as many."""
    style, *others = habit.styles
    values = _parse_all(texts, parse, style)
    unread = [texts[at] for at in np.flatnonzero(np.isnan(values)).tolist()]
    for other in others:
        if not np.isnan(_parse_all(unread, parse, other)).all():
            rival = _parse_all(texts, parse, other)
            gained = counts[~np.isnan(rival)].sum() - counts[~np.isnan(values)].sum()
            if gained > SLIP_SHARE * counts[np.abs(rival - values) > 0].sum():
                style, values = other, rival
    if habit.certain or style != habit.styles[0]:
        return style, values, []
    read = np.flatnonzero(~np.isnan(values))
    read = read[:: len(read) // _STEP + 1]
    rival = _parse_all([texts[at] for at in read.tolist()], parse, others[0])
    if np.isnan(rival).any() or not (differs := rival != values[read]).any():
        return style, values, []
    at = read[differs][0]
    return style, values, [problems.ambiguous(name, kind, texts[at], values[at], rival[differs][0], others[0])]


def _parse_all(texts: Sequence[str], parse: Parse[Style], style: Style) -> Floats:
    values = np.empty(len(texts))
    for start in range(0, len(texts), _STEP):
        checkpoint()
        values[start : start + _STEP] = parse(texts[start : start + _STEP], style)
    return values


def _numbers(texts: Sequence[str], mark: DecimalMark) -> list[float]:
    return [parse_number(text, mark) for text in texts]


def _dates_or_days(texts: Sequence[str], order: DateOrder) -> list[float]:
    pairs = zip(_numbers(texts, "."), parse_dates(texts, order), strict=True)
    return [date if math.isnan(number) else date_of_number(number) for number, date in pairs]


def _too_many_words(raw: RawColumn, values: Floats, counts: Ints, words: int) -> bool:
    """A few words are slips. Many, among few different values, are levels: 2, 3, 4, more."""
    read = int(counts[~np.isnan(values)].sum()) + int(np.count_nonzero(~np.isnan(raw.numbers)))
    if words >= read or words <= max(1, read // 10):
        return words >= read
    different = np.unique(np.concatenate([values, raw.numbers]))
    return len(different) <= _MANY_VALUES and len(different) * 2 <= read


def _unit_notes(name: str, texts: Sequence[str], values: Floats, numbers: Floats) -> list[Problem]:
    if not symbol_of("\n".join(texts)):
        return []
    examples = {symbol_of(texts[at]): texts[at] for at in np.flatnonzero(np.abs(values) > 0).tolist()}
    if len(plain := numbers[np.abs(numbers) > 0]):
        examples.setdefault("", exact_text(plain[0]))
    if "%" not in examples:
        examples.pop("", None)  # an amount without its currency sign is still that amount
    return [problems.mixed_symbols(name, list(examples.values())[:2])] if len(examples) > 1 else []


def _categories(name: str, raw: RawColumn) -> Column:
    levels = list(raw.texts)
    typed = ~np.isnan(raw.numbers)
    if typed.any():
        codes = {text: code for code, text in enumerate(levels)}
        numbers, which = np.unique(raw.numbers[typed], return_inverse=True)
        raw.numbers[typed] = np.array([codes.setdefault(exact_text(number), len(codes)) for number in numbers])[which]
        levels = list(codes)
    return Column.of(name, raw.values(np.arange(len(raw.texts), dtype=np.float64)), "category", levels)
