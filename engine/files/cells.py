"""The text of one cell: tidying it, guarding it against spreadsheets, and reading what a person typed."""

import math
import re
import unicodedata

from ..data.column import Kind
from ..problems import SlopewiseError
from .dates import parse_date
from .numbers import is_missing, is_plain, parse_number

_FORMULA = re.compile(r"'*\s*[=+\-@]")


def guard_text(text: str) -> str:
    """`text` for a CSV cell, behind an apostrophe if a spreadsheet would run it. `tidy_text` takes that off again."""
    return f"'{text}" if _FORMULA.match(text) and not is_plain(text, ".") else text


def tidy_text(text: str) -> str:
    text = text.strip()
    if text.startswith("'") and _FORMULA.match(text):
        text = text[1:]
    return text if text.isascii() else unicodedata.normalize("NFC", text)


def parse_cell(text: str, kind: Kind) -> float:
    """The stored value of a typed number or date; NaN for a blank. Text with two readings is refused,
    except that a lone point is always the decimal mark, as the table shows it."""
    text = text.strip()
    if is_missing(text):
        return math.nan
    if kind == "date":
        readings = [parse_date(text, "dmy"), parse_date(text, "mdy")]
        wanted = "a date. Type it as year-month-day, like 2024-01-31"
    else:
        readings = [parse_number(text, "."), parse_number(text, ",") if "," in text else math.nan]
        wanted = "a number. Type one like 1234.5"
    values = {value for value in readings if not math.isnan(value)}
    if not values:
        raise SlopewiseError("bad-cell", f"{quoted(text)} is not {wanted}, or leave the cell blank.")
    if len(values) > 1:
        raise SlopewiseError("ambiguous-cell", f"{quoted(text)} has two readings as {wanted}.")
    return values.pop()


def quoted(text: str) -> str:
    """Someone's text as part of a one-line message."""
    shown = "".join(letter if letter.isprintable() else " " for letter in text[:60])
    return f"“{shown}{'…' if len(text) > 60 else ''}”"
