"""Notices on cells that are kept as written, but may mean something else."""

import re
from collections.abc import Sequence

import numpy as np

from .. import limits
from ..arrays import Floats
from ..problems import Problem
from . import problems

_DATE_NAME = re.compile(r"\b(date|datum|fecha|day)\b|_date|date_", re.IGNORECASE)
_NO_VALUE_CODES = (-99, -99.9, -99.99, -999, -999.9, -999.99, -999.25, -9999, -9999.9, -99999)
_JUDGED_CELLS = 20_000


def number_notes(name: str, cells: Floats) -> list[Problem]:
    if _are_day_numbers(name, cells[:_JUDGED_CELLS]):
        return [problems.day_numbers(name)]
    lowest = float(np.fmin.reduce(cells, initial=0))
    if lowest in _NO_VALUE_CODES and not ((cells > lowest) & (cells < lowest / 2)).any():
        return [problems.no_value_code(name, lowest, int(np.count_nonzero(cells == lowest)))]
    return []


def spelling_notes(name: str, levels: Sequence[str]) -> list[Problem]:
    seen: dict[str, str] = {}
    for level in levels if len(levels) <= limits.MAX_LEVELS else ():
        if (earlier := seen.setdefault(level.casefold(), level)) != level:
            return [problems.similar_levels(name, earlier, level)]
    return []


def _are_day_numbers(name: str, cells: Floats) -> bool:
    """Spreadsheets count days from 1900. Under other names, only unrounded counts of recent years are suspect."""
    days = cells[~np.isnan(cells)]
    if _DATE_NAME.search(name):
        return len(days) > 0 and bool(((days > 20_000) & (days < 60_000)).all())
    return len(days) >= 5 and bool(((days > 40_000) & (days < 48_000) & (days % 1 == 0)).all() and (days % 10).any())
