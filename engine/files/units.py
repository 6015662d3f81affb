"""Numbers with letters after them: a unit, as in 12 kg, or a statistical office's flag, as in 2.5 p."""

import re
from collections.abc import Sequence

from .shape import cell_type

# Without a space, capitals and ordinals make codes: 3B, 2nd.
_SUFFIXED = re.compile(
    r"(.{0,30}?\d)(\s[^\W\d_]{1,10}|\s?°[CF]?|(?!st|nd|rd|th)[a-zµμ][a-zA-Z]{0,3})(/[a-zA-Z]+)?[²³]?"
)
_FLAG = re.compile(r" [bdepu]{1,3}")
_SAMPLE_TEXTS = 50


def without_suffix(texts: Sequence[str]) -> tuple[list[str], str] | None:
    """The bare texts and one that had a suffix, if most have the same unit or if the only suffixes are flags."""
    if not _examples(texts[:: len(texts) // _SAMPLE_TEXTS + 1]) or not (numbers := _examples(texts)):
        return None
    return [numbers.get(text, text) for text in texts], next(iter(numbers))


def _examples(texts: Sequence[str]) -> dict[str, str]:
    numbers = {text: found[1] for text in texts if (found := _SUFFIXED.fullmatch(text))}
    suffixes = {text.removeprefix(number) for text, number in numbers.items()}
    if not numbers or any(cell_type(number) != "number" for number in numbers.values()):
        return {}
    filled = len(numbers) + sum(cell_type(text) != "blank" for text in texts if text not in numbers)
    one_unit = len({suffix.strip() for suffix in suffixes}) == 1 and 2 * len(numbers) > filled
    return numbers if one_unit or all(map(_FLAG.fullmatch, suffixes)) else {}
