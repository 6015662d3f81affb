"""The prediction as one SELECT. It is standard SQL, but for dates, which use SQLite's julianday."""

from ..data.spec import SECONDS_IN
from .formats import Export
from .formula import Part, formula_of
from .levels import has_number_levels, has_truth_levels
from .results import Results
from .syntax import Syntax

# Every literal has a point or an exponent, so that no integer column is divided or multiplied as an integer.
SYNTAX = Syntax(power=None, literal=repr)
WIDTH = 100
# SQLite refuses an expression over 1,000 deep, and each + of a flat sum counts as one.
GROUP = 200
JULIAN_DAY_AT_EPOCH = 2440587.5

_LINKS = {"identity": "{}", "exp": "EXP({})", "sigmoid": "1.0 / (1.0 + EXP(-({})))"}


def render(results: Results) -> Export:
    formula = formula_of(results.fit)
    summands = SYNTAX.summands(formula, _number)
    gap = "\n     " if sum(map(len, summands)) > WIDTH else ""
    groups = [SYNTAX.sum(summands[start : start + GROUP], gap) for start in range(0, len(summands), GROUP)]
    total = groups[0] if len(groups) == 1 else f"{gap} + ".join(f"({group})" for group in groups)
    has_dates = any(part.feature.unit for part in formula.parts)
    note = "Dates are read with SQLite's julianday. Another database needs its own function there." if has_dates else ""
    return Export.of_text(f"SELECT {_LINKS[formula.link].format(total)} AS prediction FROM data", note)


def _quoted(text: str, mark: str) -> str:
    return mark + text.replace(mark, mark * 2) + mark


def _number(part: Part) -> str:
    feature = part.feature
    # Without its table's name, SQLite would take a missing column for a string, and that for 0.
    cell = "data." + _quoted(feature.name, '"')
    if part.table:
        return _case(part, cell)
    if feature.unit:
        cell = f"ROUND((julianday({cell}) - {JULIAN_DAY_AT_EPOCH}) * 86400.0, 3)"
    if feature.fill is not None:
        cell = f"COALESCE({cell}, {feature.fill!r})"
    if feature.unit:
        return f"({cell} / {float(SECONDS_IN[feature.unit])})"
    return f"LN({cell})" if feature.log else cell


def _case(part: Part, cell: str) -> str:
    """With no ELSE: an unseen level gives NULL."""
    by_value = has_number_levels(part.feature)
    literals = {level: level if by_value else _quoted(level, "'") for level in part.table}
    if has_truth_levels(part.feature):
        literals = {level: literal.upper() for level, literal in literals.items()}
        cell = f"REPLACE(REPLACE(UPPER(TRIM(CAST({cell} AS TEXT))), '1', 'TRUE'), '0', 'FALSE')"
    elif not by_value:
        cell = f"TRIM({cell})"
    if part.fill_level is not None:
        cell = f"COALESCE({cell}, {literals[part.fill_level]})"
        cell = f"CAST({cell} AS NUMERIC)" if by_value else cell  # COALESCE loses SQLite's conversion of text
    branches = " ".join(f"WHEN {literals[level]} THEN {value!r}" for level, value in part.table.items())
    return f"CASE {cell} {branches} END"
