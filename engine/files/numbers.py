"""Numbers as people write them."""

import math
import re
import unicodedata

from .options import DecimalMark

# These mean "no value" among numbers or dates. Among categories they are levels like any other.
MISSING_WORDS = ("NA", "N/A", "n/a", "N.A.", "NaN", "nan", "NULL", "null", "None", "<NA>", "#N/A", "?", "-", ".")
_MISSING = re.compile(
    r"[-–—−.*?_…]*|n[./]?[ad]\.?|-?nan|nat|null|none|nil|missing|<na>|#n/a|\\n"
    r"|:( [a-z]{1,3})?|\.[a-z]",  # Eurostat's and Stata's
    re.IGNORECASE,
)
_FAILED = re.compile(r"[-+−]?(inf|infinity|∞|[\d.,]+e\+?\d{3,})|#[a-z/0_]+[!?]|#+|err:\d+", re.IGNORECASE)

_PLAIN = {mark: re.compile(rf"[-+]?(?:[0-9]+[{mark}]?[0-9]*|[{mark}][0-9]+)(?:[eE][-+]?[0-9]+)?") for mark in ".,"}
# Threes, or India's twos before a last three.
_GROUPED = {
    mark: re.compile(rf"[1-9]\d{{0,2}}([{other} '’])(?:(?:\d{{3}}\1)*|(?:\d\d\1)+)\d{{3}}(?:[{mark}]\d*)?")
    for mark, other in (".,", ",.")
}
_SYMBOL = re.compile(r"(?:US|R|A|C|NZ|HK)?[$€£¥₹₩₽₺₪฿¢]|USD|EUR|GBP|CHF|JPY|INR|kr\.?|Fr\.|zł|Kč|[%‰]")
_DECORATED = re.compile(
    rf"(?P<before>[-+(]?) ?(?:{_SYMBOL.pattern})? ?(?P<inside>[-+(]?) ?"
    r"(?P<digits>[\d.,](?:[\d.,'’ ]*[\d.,])?(?:[eEdD][-+]?\d+)?)"
    rf" ?(?P<close>\)?) ?(?:{_SYMBOL.pattern})?(?P<after>[-)]?)"
)
_NO_AMOUNT = re.compile(rf"(?:{_SYMBOL.pattern}) *-|- +(?:{_SYMBOL.pattern})")  # zero, in the accounting format
_NO_CENTS = re.compile(r"(?<=\d[.,])[-—]{1,2}(?!\d)")  # 500,- is a whole price, not a negative one
_SIGNS = {"": 1.0, "+": 1.0, "-": -1.0, "()": -1.0}
_SPELLINGS = str.maketrans({"−": "-", "–": "-", "\u2010": "-", "\u200e": None, "\u200f": None, "\u200b": None})
_LONGEST = 400  # room for the largest float written out; longer text would make the patterns crawl


def is_missing(text: str) -> bool:
    return _MISSING.fullmatch(text) is not None


def is_failed(text: str) -> bool:
    """Whether a calculation left this in place of a number: infinity, overflow or a spreadsheet's error."""
    return _FAILED.fullmatch(text) is not None


def is_plain(text: str, decimal: DecimalMark) -> bool:
    return len(text) <= _LONGEST and _PLAIN[decimal].fullmatch(text) is not None


def symbol_of(text: str) -> str:
    found = _SYMBOL.search(text)
    return found[0] if found else ""


def parse_number(text: str, decimal: DecimalMark) -> float:
    """The finite number that trimmed `text` spells, correctly rounded, or NaN. 45% is 45."""
    value = float(text.replace(",", ".")) if is_plain(text, decimal) else _parse_decorated(text, decimal)
    return value if math.isfinite(value) else math.nan


def _parse_decorated(text: str, decimal: DecimalMark) -> float:
    if len(text) > _LONGEST or "²" in text or "³" in text:  # normalising would turn 10² into 102
        return math.nan
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(_SPELLINGS)
    found = _DECORATED.fullmatch(_NO_CENTS.sub("0", text))
    if not found:
        return 0.0 if _NO_AMOUNT.fullmatch(text) else math.nan
    digits = re.sub("[dD](?=[-+])", "e", found["digits"])  # Fortran's exponent
    if grouped := _GROUPED[decimal].fullmatch(digits):
        digits = digits.replace(grouped[1], "")
    sign = _SIGNS.get("".join(found.group("before", "inside", "close", "after")), math.nan)
    return sign * float(digits.replace(",", ".")) if is_plain(digits, decimal) else math.nan
