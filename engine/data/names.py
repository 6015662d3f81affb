"""Column names."""

from collections.abc import Container
from itertools import count


def unused_name(wanted: str, taken: Container[str]) -> str:
    """`wanted`, or else the first free one of "wanted (2)", "wanted (3)" and so on."""
    if wanted not in taken:
        return wanted
    return next(name for number in count(2) if (name := f"{wanted} ({number})") not in taken)
