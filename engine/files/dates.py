"""Dates as people write them. Nothing depends on the computer's language, time zone or today's date."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta

import numpy as np

from ..data.column import EPOCH
from .options import DateOrder

_MONTH_NAMES = "january february march april may june july august september october november december"
_MONTHS = {name[:length]: month for month, name in enumerate(_MONTH_NAMES.split(), 1) for length in (3, 4, 9)}
_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:[\d:.,]+(?:Z|[-+][\d:]+)?)?")
_PLAIN_ISO_RUN = re.compile(r"(?:[12]\d\d\d-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d)?+)?+\0)*+", re.ASCII)
_WRITTEN = re.compile(
    r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
    r"(?P<first>\d{1,4}|[a-z]{3,9})(?:st|nd|rd|th)?(?P<gap>[-/. ]|\. )"
    r"(?:(?P<second>\d{1,2}|[a-z]{3,9})(?:st|nd|rd|th)?(?:[-/. ]|[.,] ))?(?P<third>\d{1,4})"
    r"(?:(?:,? +|t)(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<seconds>[0-5]\d(?:\.\d+)?))?\s?(?P<half>[ap]m)?"
    r" ?(?:z|utc|gmt)?(?P<offset>[-+]\d\d:?\d\d)?)?"
)
_PACKED = re.compile(r"^(\d\d)([a-z]{3})(\d{4}|\d\d)(?::|\b)")  # SAS and Stata: 01jan2024
_PERIOD = re.compile(r"([12]\d{3})[- ]?(?:q([1-4])|m(\d\d?))")
_THREE_NUMBERS = re.compile(r"(?:[a-z]+,? )?\d\d?\W+\d\d?\W+\d", re.IGNORECASE)
SPREADSHEET_DAYS_AT_EPOCH = 25569
_FIRST_YEAR_OF_1900S = 69  # as POSIX reads two-digit years


def parse_date(text: str, order: DateOrder) -> float:
    """Seconds since `EPOCH`, or NaN. A time with an offset is moved to UTC."""
    try:
        moment = datetime.fromisoformat(text) if _ISO.fullmatch(text) else _parse_written(text.lower(), order)
        if moment.tzinfo:
            moment = moment.astimezone(UTC).replace(tzinfo=None)
    except (ValueError, OverflowError):
        return math.nan
    return (moment - EPOCH).total_seconds()


def parse_dates(texts: Sequence[str], order: DateOrder) -> list[float]:
    """As `parse_date`, and several times sooner on a run of plain ISO timestamps."""
    if _PLAIN_ISO_RUN.fullmatch("\0".join([*texts, ""])):
        with suppress(ValueError):  # the 30th of February
            return list((np.array(texts, "datetime64[s]").astype(np.float64)).tolist())
    return [parse_date(text, order) for text in texts]


def depends_on_order(text: str) -> bool:
    """True of 03/04/2024, but not of 2024-04-03 or 3 April 2024."""
    return bool(_THREE_NUMBERS.match(text))


def date_of_number(value: float) -> float:
    """For a column that the user calls dates: 2024 is a year, 45322 a spreadsheet's day, 20240131 a date."""
    if 10_000 <= value < 100_000:
        return round((value - SPREADSHEET_DAYS_AT_EPOCH) * 86400, 3)
    if not value.is_integer():
        return math.nan
    digits = f"{value:.0f}" + ("0101" if 1000 <= value < 3000 else "")
    return parse_date(f"{digits[:4]}-{digits[4:6]}-{digits[6:]}", "ymd") if len(digits) == 8 else math.nan


def _parse_written(text: str, order: DateOrder) -> datetime:
    if period := _PERIOD.fullmatch(text):
        return datetime(int(period[1]), 3 * int(period[2]) - 2 if period[2] else int(period[3]), 1)
    found = _WRITTEN.fullmatch(text) or _WRITTEN.fullmatch(_PACKED.sub(r"\1-\2-\3 ", text).strip())
    if not found:
        raise ValueError(text)
    year, month, day = _year_month_day(found, order)
    if len(year) not in (2, 4):
        raise ValueError(text)
    century = 0 if len(year) == 4 else 1900 if int(year) >= _FIRST_YEAR_OF_1900S else 2000
    hour = int(found["hour"] or 0)
    if found["half"]:
        hour = hour % 12 + (12 if found["half"] == "pm" else 0)
    moment = datetime(century + int(year), _MONTHS.get(month) or int(month), int(day), hour, int(found["minute"] or 0))
    zone = datetime.strptime(found["offset"], "%z").tzinfo if found["offset"] else None
    return moment.replace(tzinfo=zone) + timedelta(seconds=float(found["seconds"] or 0))


def _year_month_day(found: re.Match[str], order: DateOrder) -> tuple[str, str, str]:
    first, second, third = found.group("first", "second", "third")
    if second is None:  # a month: Jan 2024, Jan-24, 01/2024 or 2024-01
        if len(first) == 3 and first.isalpha() and found["gap"] == "-":
            return third, first, "1"
        if len(third) == 4 and (first.isalpha() or (found["gap"] == "/" and len(first) == 2)):
            return third, first, "1"
        if len(first) == 4 and len(third) == 2 and found["gap"] in "-/":
            return first, third, "1"
        raise ValueError(found[0])
    if first.isalpha():
        return third, first, second
    if len(first) == 4 or (order == "ymd" and len(third) <= 2):
        return first, second, third
    return (third, first, second) if order == "mdy" and second.isdigit() else (third, second, first)
