"""What the user may choose about reading a table, and what a reading gives back."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from ..data.column import Kind
from ..data.dataset import Dataset
from ..problems import Problem

DecimalMark = Literal[".", ","]
DateOrder = Literal["dmy", "mdy", "ymd"]

SPACES = " "  # any run of spaces and tabs
FIXED = "fixed"  # columns at fixed positions, two or more spaces apart
SEPARATORS = {"tab": "\t", "semicolon": ";", "comma": ",", "bar": "|", "space": SPACES, "fixed": FIXED}

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".dat", ".data", *WORKBOOK_SUFFIXES)


@dataclass(frozen=True)
class ReadOptions:
    """None leaves a choice to the reader. `decimal` and `date_order` settle the columns that fit either reading."""

    sheet: str | None = None
    header_row: int | None = None  # counted from 1; 0: there is no header
    separator: str | None = None  # one character, SPACES or FIXED
    decimal: DecimalMark | None = None
    date_order: DateOrder | None = None
    encoding: str | None = None
    kinds: Mapping[str, Kind] | None = None


AUTOMATIC = ReadOptions()


@dataclass(frozen=True)
class Reading:
    data: Dataset
    options: ReadOptions  # as decided; None where a choice did not arise
    sheets: tuple[str, ...] = ()
    problems: tuple[Problem, ...] = ()
