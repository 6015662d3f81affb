"""The text of one cell: tidying it, guarding it against spreadsheets, and reading what a person typed."""

import math
import re
import unicodedata
from collections.abc import Iterable

from ..data.column import Kind
from ..problems import SlopewiseError
from .dates import parse_date
from .numbers import is_missing, is_plain, parse_number
from .options import DecimalMark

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
    """The stored value of a typed number or date; NaN for a blank."""
    return parse_cells([text], kind)[0]


def parse_cells(texts: Iterable[str], kind: Kind) -> list[float]:
    """Texts for one column, all read in the same way. Two possible readings are refused,
    except that a lone point is always the decimal mark, as the table shows it."""
    cells = [text.strip() for text in texts]
    filled = [text for text in dict.fromkeys(cells) if not is_missing(text)]
    if kind == "date":
        readings = [[parse_date(text, "dmy") for text in filled], [parse_date(text, "mdy") for text in filled]]
        remedy = "Type it as year-month-day, like 2024-01-31"
    else:
        marks: list[DecimalMark] = [".", ","] if any("," in text for text in filled) else ["."]
        readings = [[parse_number(text, mark) for text in filled] for mark in marks]
        remedy = "Type it like 1234.5"
    best = min(readings, key=lambda values: sum(map(math.isnan, values)))
    whole = [values for values in readings if not any(map(math.isnan, values))]
    for at, text in enumerate(filled):
        if math.isnan(best[at]):
            raise SlopewiseError("bad-cell", f"{quoted(text)} is not a {kind}. {remedy}, or leave the cell blank.")
        if any(values[at] != best[at] for values in whole):
            raise SlopewiseError("ambiguous-cell", f"{quoted(text)} can be read as a {kind} in two ways. {remedy}.")
    value_of = dict(zip(filled, best, strict=True))
    return [value_of.get(text, math.nan) for text in cells]


def quoted(text: str) -> str:
    """Someone's text as part of a one-line message."""
    shown = "".join(letter if letter.isprintable() else " " for letter in text[:60])
    return f"“{shown}{'…' if len(text) > 60 else ''}”"
