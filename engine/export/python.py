"""The prediction as a Python module that needs nothing installed."""

import builtins
import keyword
import re
from itertools import count

from ..data.column import exact_text
from ..data.spec import SECONDS_IN
from ..stats.describe import model_name
from .formats import Export
from .formula import Formula, Part, formula_of
from .levels import has_number_levels, has_truth_levels
from .results import Results
from .syntax import Syntax

SYNTAX = Syntax("{}**{}")
WIDTH = 110

_HELPERS = {
    "_cell": """
def _cell(row, column, fill):
    value = row[column]
    if isinstance(value, str):
        value = value.strip() or None
    if value is None or str(value) in ("<NA>", "NaT") or value != value:
        if fill is None:
            raise ValueError(f"No prediction: {column!r} is blank")
        return fill
    return value
""",
    "_number": """
def _number(row, column, fill=None):
    return float(_cell(row, column, fill))
""",
    "_seconds": '''
def _seconds(row, column, fill=None):
    """Since 1970, from a date, a datetime or ISO text such as 2024-01-31."""
    value = _cell(row, column, fill)
    if value is fill:
        return fill
    moment = datetime.fromisoformat(str(value))
    return (moment if moment.tzinfo else moment.replace(tzinfo=timezone.utc)).timestamp()
''',
    "_truth": """
def _truth(value):
    text = str(value).upper()
    return {"1": "TRUE", "1.0": "TRUE", "0": "FALSE", "0.0": "FALSE"}.get(text, text)
""",
    "_level": """
def _level(row, column, read, table, fill=None):
    level = read(_cell(row, column, fill))
    if level not in table:
        raise ValueError(f"No prediction: the level {level!r} of {column!r} was not seen in training")
    return table[level]
""",
}
_RETURNS = {
    "identity": "{}",
    "exp": "math.exp({})",
    "sigmoid": "1 / (1 + math.exp(-{0})) if {0} > -700 else math.exp({0})",
}
_RESERVED = {*keyword.kwlist, *dir(builtins), "row", "score", "math", "datetime", "timezone"}


def render(results: Results) -> Export:
    fit, formula = results.fit, formula_of(results.fit)
    used = {"_cell", *map(_reader, formula.parts)}
    used |= {"_truth" for part in formula.parts if has_truth_levels(part.feature)}
    imports = ["import math"] if formula.link != "identity" or any(part.feature.log for part in formula.parts) else []
    imports += ["from datetime import datetime, timezone"] if "_seconds" in used else []
    target = fit.design.target
    gives = f"the probability that {target.name!r} is {target.levels[1]!r}" if target.levels else repr(target.name)
    head = [
        f'"""A model exported from Slopewise: {model_name(fit.document.spec, fit.alpha)}."""'.replace("α", "alpha"),
        *(["", *imports] if imports else []),
    ]
    function = [
        "def predict(row):",
        '    """`row` is a dict by column name. A blank or an unseen level raises ValueError."""',
        f"    # Gives {gives}. Fitted on {results.source!r}.",
        *(f"    {line}" for line in _body(formula)),
    ]
    helpers = [text.strip() for name, text in _HELPERS.items() if name in used]
    return Export.of_text("\n\n\n".join(["\n".join(head), "\n".join(function), *helpers]))


def _body(formula: Formula) -> list[str]:
    names: dict[str, str] = {}
    for part in formula.parts:
        names[part.feature.name] = _identifier(part.feature.label, {*_RESERVED, *names.values()})
    lines = [f"{names[part.feature.name]} = {_number(part)}" for part in formula.parts]
    summands = SYNTAX.summands(formula, lambda part: names[part.feature.name])
    if len(total := SYNTAX.sum(summands)) < WIDTH and formula.link != "sigmoid":
        return [*lines, f"return {_RETURNS[formula.link].format(total)}"]
    # A statement for each: one long sum would exhaust the compiler's stack.
    lines.append(f"score = {SYNTAX.sum(summands[:1])}")
    lines += [f"score {summand[1]}={summand[2:]}" for summand in summands[1:]]
    return [*lines, f"return {_RETURNS[formula.link].format('score')}"]


def _identifier(name: str, taken: set[str]) -> str:
    wanted = re.sub(r"[^a-z0-9]+", "_", name.lower()).strip("_")[:30]
    wanted = wanted if wanted[:1].isalpha() else f"x{wanted}"
    return next(free for number in count(1) if (free := f"{wanted}_{number}" if number > 1 else wanted) not in taken)


def _reader(part: Part) -> str:
    return {"number": "_number", "date": "_seconds", "category": "_level"}[part.feature.kind]


def _number(part: Part) -> str:
    feature = part.feature
    arguments = ["row", repr(feature.name)]
    if part.table:
        read, keys = _level_keys(part)
        entries = (f"{key}: {exact_text(value)}" for key, value in zip(keys, part.table.values(), strict=True))
        arguments += [read, f"{{{', '.join(entries)}}}"]
    if feature.fill is not None:
        arguments.append(f"fill={part.fill_level if part.table else feature.fill!r}")
    text = f"{_reader(part)}({', '.join(arguments)})"
    if feature.unit:
        return f"{text} / {SECONDS_IN[feature.unit]}  # {feature.unit}s since 1970"
    return f"math.log({text})" if feature.log else text


def _level_keys(part: Part) -> tuple[str, list[str]]:
    """The function that turns a cell into a key, and each level's key as source code."""
    if has_number_levels(part.feature):
        return "float", list(part.table)
    if has_truth_levels(part.feature):
        return "_truth", [repr(level.upper()) for level in part.table]
    return "str", [repr(level) for level in part.table]
