"""The equation for people to read, with every digit and in a form that keeps them."""

from collections.abc import Callable

from ..data.column import exact_text
from ..fit import Fit
from ..stats.describe import equation, left_side
from ..stats.terms import estimates
from .formula import Formula, formula_of
from .syntax import Syntax

_PLAIN = Syntax("{}^{}", times=" ", minus=" − ")


def exact_equation(fit: Fit) -> str:
    """As on screen, unless raw powers would lose digits: then about a centre."""
    formula = formula_of(fit)
    if not formula.is_centred:
        return equation(fit.design, estimates(fit), exact_text)
    return f"{left_side(fit.design)} = {_PLAIN.sum(named_summands(formula, _PLAIN, str))}"


def named_summands(formula: Formula, syntax: Syntax, name: Callable[[str], str]) -> list[str]:
    """In the terms' own names, with a summand for each dummy."""
    found = [syntax.signed(formula.constant)] if formula.constant else []
    for part in formula.parts:
        feature = part.feature
        if feature.is_dummies:
            effects = zip(feature.dummy_levels, feature.term_names, strict=True)
            found += [syntax.signed(part.table[level]) + syntax.times + name(term) for level, term in effects]
        else:
            found += syntax.of_part(part, name(feature.label))
    return found
