"""Prints a Formula's arithmetic. A format supplies its signs, and how it reads a predictor's number."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from ..data.column import exact_text
from .formula import Formula, Part


@dataclass(frozen=True)
class Syntax:
    power: str | None  # a template with two places, such as "{}^{}"; None for Horner's form, which needs none
    times: str = " * "
    plus: str = " + "
    minus: str = " - "
    over: str = " / "
    literal: Callable[[float], str] = exact_text

    def summands(self, formula: Formula, number_of: Callable[[Part], str]) -> list[str]:
        """Each begins with `plus` or `minus`. `number_of` gives text that binds tighter than a power."""
        found = [self.signed(formula.constant)] if formula.constant else []
        return found + [summand for part in formula.parts for summand in self.of_part(part, number_of(part))]

    def of_part(self, part: Part, number: str) -> Iterator[str]:
        if part.feature.is_dummies:
            yield self.plus + number
            return
        if part.centre:
            number = f"({number}{self.signed(-part.centre)})"
        if part.scale != 1:
            number = f"({number}{self.over}{self.literal(part.scale)})"
        first, *higher = part.coefficients
        if self.power is None and higher:
            yield f"{self.plus}{number}{self.times}({self._horner(part.coefficients, number)})"
            return
        # A zero slope stays, so that a blank in its column gives no prediction here either.
        yield f"{self.signed(first)}{self.times}{number}"
        for power, coefficient in enumerate(higher, 2):
            if coefficient and self.power:
                yield f"{self.signed(coefficient)}{self.times}{self.power.format(number, power)}"

    def signed(self, value: float) -> str:
        return f"{self.minus if value < 0 else self.plus}{self.literal(abs(value))}"

    def sum(self, summands: Iterable[str], gap: str = "") -> str:
        text = gap.join(summands)
        if text.startswith(self.minus):
            return self.minus.strip() + text.removeprefix(self.minus)
        return text.removeprefix(self.plus)

    def _horner(self, coefficients: tuple[float, ...], number: str) -> str:
        first, *higher = coefficients
        rest = f"{self.plus}{number}{self.times}({self._horner(tuple(higher), number)})" if higher else ""
        return self.literal(first) + rest
