"""Notices on cells that are kept as written, but may mean something else."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from .. import limits
from ..arrays import Floats
from ..problems import Problem
from . import problems
from .dates import depends_on_order, parse_dates

_DATE_NAME = re.compile(r"\b(date|datum|fecha|day)\b|_date|date_", re.IGNORECASE)
_NO_VALUE_CODES = (-99, -99.9, -99.99, -999, -999.9, -999.99, -999.25, -9999, -9999.9, -99999)
_JUDGED_CELLS = 20_000
_JUDGED_DATES = 2000
_MONTH_AND_DAY = re.compile(r"[a-z]{3}-([0-2]\d|3[01])", re.IGNORECASE)


def number_notes(name: str, cells: Floats) -> list[Problem]:
    if _are_day_numbers(name, cells[:_JUDGED_CELLS]):
        return [problems.day_numbers(name)]
    lowest = float(np.fmin.reduce(cells, initial=0))
    if lowest in _NO_VALUE_CODES and not ((cells > lowest) & (cells < lowest / 2)).any():
        return [problems.no_value_code(name, lowest, int(np.count_nonzero(cells == lowest)))]
    return []


def date_notes(name: str, texts: Sequence[str], values: Floats, may_be_year_first: bool) -> list[Problem]:
    """On two digits that may be a day or a year. `texts` are the different ones, in the order met."""
    read = np.flatnonzero(~np.isnan(values))[:_JUDGED_DATES]
    texts, values = [texts[at] for at in read.tolist()], values[read]
    if len(texts) < 2:
        return []
    if all(map(_MONTH_AND_DAY.fullmatch, texts)):
        same_month = sum(first[:3] == second[:3] for first, second in pairwise(texts))
        return [problems.day_or_year(name, texts[0], values[0])] if 2 * same_month >= len(texts) else []
    if may_be_year_first and all(map(depends_on_order, texts)):
        rival = np.array(parse_dates(texts, "ymd"))
        # Days mistaken for years would scatter the dates far wider.
        if np.ptp(rival) <= 2 * np.ptp(values) and len(differing := np.flatnonzero(rival != values)):
            at = int(differing[0])
            return [problems.ambiguous(name, "date", texts[at], values[at], rival[at], "ymd")]
    return []


def spelling_notes(name: str, levels: Sequence[str]) -> list[Problem]:
    seen: dict[str, str] = {}
    for level in levels if len(levels) <= limits.MAX_LEVELS else ():
        gist = unicodedata.normalize("NFKC", level).casefold().rstrip(".")
        if (earlier := seen.setdefault(gist, level)) != level:
            return [problems.similar_levels(name, earlier, level)]
    return []


def _are_day_numbers(name: str, cells: Floats) -> bool:
    """Spreadsheets count days from 1900. Under other names, only unrounded counts of recent years are suspect."""
    days = cells[~np.isnan(cells)]
    if _DATE_NAME.search(name):
        return len(days) > 0 and bool(((days > 20_000) & (days < 60_000)).all())
    return len(days) >= 5 and bool(((days > 40_000) & (days < 48_000) & (days % 1 == 0)).all() and (days % 10).any())
