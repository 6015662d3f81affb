"""Numbers with more after them: a unit, as in 12 kg, a statistical office's flag, as in 2.5 p, or the next year."""

import re
from collections.abc import Sequence

from ..data.column import Kind
from .shape import cell_type

# Without a space, capitals and ordinals make codes: 3B, 2nd.
_SUFFIXED = re.compile(
    r"(.{0,30}?\d)(\s[^\W\d_]{1,10}|\s?°[CF]?|(?!st|nd|rd|th)[a-zµμ][a-zA-Z]{0,3})(/[a-zA-Z]+)?[²³]?"
)
_FLAG = re.compile(r" [bdepu]{1,3}")
_TWO_YEARS = re.compile(r"([12]\d{3})[-/–]((?:\d\d){1,2})")
_SAMPLE_TEXTS = 50


def without_suffix(texts: Sequence[str]) -> tuple[list[str], str] | None:
    """The bare texts and one that had a suffix, if most have the same unit or if the only suffixes are flags."""
    if not _examples(texts[:: len(texts) // _SAMPLE_TEXTS + 1]) or not (numbers := _examples(texts)):
        return None
    return [numbers.get(text, text) for text in texts], next(iter(numbers))


def first_years(texts: Sequence[str], kind: Kind) -> tuple[list[str], str] | None:
    """As `without_suffix`, for fiscal years and seasons: 2008-09, 2009-10. Alone, 2008-09 is taken for September."""
    years = {}
    for text in texts:
        if (found := _TWO_YEARS.fullmatch(text)) and str(int(found[1]) + 1).endswith(found[2]):
            years[text] = found[1]
        elif cell_type(text) != "blank":
            return None
    if len(years) < (1 if kind == "number" else 2):
        return None
    return [years.get(text, text) for text in texts], next(iter(years))


def _examples(texts: Sequence[str]) -> dict[str, str]:
    numbers = {text: found[1] for text in texts if (found := _SUFFIXED.fullmatch(text))}
    suffixes = {text.removeprefix(number) for text, number in numbers.items()}
    if not numbers or any(cell_type(number) != "number" for number in numbers.values()):
        return {}
    filled = len(numbers) + sum(cell_type(text) != "blank" for text in texts if text not in numbers)
    one_unit = len({suffix.strip() for suffix in suffixes}) == 1 and 2 * len(numbers) > filled
    return numbers if one_unit or all(map(_FLAG.fullmatch, suffixes)) else {}
