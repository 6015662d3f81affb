"""The prediction as one spreadsheet formula, and the pieces that the workbook shares."""

import re

from xlsxwriter.utility import xl_col_to_name

from ..data.column import exact_text
from ..data.spec import SECONDS_IN
from ..files.cells import quoted
from ..files.dates import SPREADSHEET_DAYS_AT_EPOCH
from ..model.design import Feature
from ..problems import SlopewiseError
from .formats import Export
from .formula import Part, formula_of
from .levels import has_number_levels, has_truth_levels, own_spelling
from .results import Results
from .syntax import Syntax

SYNTAX = Syntax("{}^{}", "*", "+", "-", "/", lambda value: exact_text(value).upper())
LINKS = {"identity": "{}", "exp": "EXP({})", "sigmoid": "1/(1+EXP(MIN(700,-({}))))"}

# Excel's limits.
MOST_CHARACTERS, MOST_ARGUMENTS, MOST_TEXT, MOST_NESTING = 8192, 255, 255, 64
# Past this many levels a list is shorter than nested IFs.
FEW_LEVELS = 8
LISTED_COLUMNS = 12


def render(results: Results) -> Export:
    formula, names = formula_of(results.fit), results.fit.document.data.names
    cells = {part.feature.name: f"{xl_col_to_name(names.index(part.feature.name))}2" for part in formula.parts}

    def number(part: Part) -> str:
        cell = cells[part.feature.name]
        return _lookup(part, cell) if part.table else number_in(part.feature, cell)

    text = LINKS[formula.link].format(SYNTAX.sum(SYNTAX.summands(formula, number)))
    # A spreadsheet would take a blank for 0.
    needed = [cells[part.feature.name] for part in formula.parts if not part.table and part.feature.fill is None]
    groups = (",".join(needed[start : start + MOST_ARGUMENTS]) for start in range(0, len(needed), MOST_ARGUMENTS))
    if needed:
        text = f"IF({'+'.join(f'COUNT({group})' for group in groups)}={len(needed)},{text},NA())"
    if len(text) >= MOST_CHARACTERS:
        raise _too_long(f"would have {len(text) + 1:,} characters, and Excel allows {MOST_CHARACTERS:,}")
    places = [f"{quoted(name)} in {cell}" for name, cell in cells.items()]
    listed = ", ".join(places[:LISTED_COLUMNS]) + (", …" if len(places) > LISTED_COLUMNS else "")
    note = (
        f"Paste it into row 2 beside the data, and fill down. It expects {listed}. "
        "With decimal commas or another language, export the workbook instead."
    )
    return Export.of_text(f"={text}", note)


def number_in(feature: Feature, cell: str) -> str:
    """The number of a feature that is not a category."""
    value = f"ROUND(({cell}-{SPREADSHEET_DAYS_AT_EPOCH})*86400,3)" if feature.unit else cell
    if feature.fill is not None:
        # Text may be a number that the spreadsheet did not read, which must not become the fill.
        value = f'IF(ISNUMBER({cell}),{value},IF(TRIM({cell})="",{SYNTAX.literal(feature.fill)},NA()))'
    if feature.unit:
        return f"({value}/{SECONDS_IN[feature.unit]})"
    return f"LN({value})" if feature.log else value


def level_in(feature: Feature, cell: str) -> str:
    """The text to compare with the levels."""
    if has_truth_levels(feature):
        true, false = (_text(own_spelling(feature, word)) for word in ("TRUE", "FALSE"))
        is_true, is_false = (f'OR({cell}={word}(),TRIM({cell})="{word}")' for word in ("TRUE", "FALSE"))
        return f'IF({cell}="","",IF({is_true},{true},IF({is_false},{false},"")))'
    # TRIM also closes up spaces within a text.
    return cell if has_number_levels(feature) or any("  " in level for level in feature.levels) else f"TRIM({cell})"


def listed_lookup(cell: str, levels: str, values: str) -> str:
    """EXACT, since =, MATCH and VLOOKUP ignore case, and the last two take * and ? for wildcards."""
    matches = f'EXACT({cell}&"",{levels}&"")'  # over a list, LibreOffice's EXACT does not turn numbers into text
    return f"IF(SUMPRODUCT(--{matches})=1,SUMPRODUCT({matches}*{values}),NA())"


def _lookup(part: Part, cell: str) -> str:
    by_value, written = has_number_levels(part.feature), level_in(part.feature, cell)
    levels = [level if by_value else _text(level) for level in part.table]
    values = [SYNTAX.literal(value) for value in part.table.values()]
    can_be_listed = all(level.isprintable() and len(level) <= MOST_TEXT // 2 for level in part.table)
    if len(levels) > FEW_LEVELS and can_be_listed:
        text = listed_lookup(written, f"{{{','.join(levels)}}}", f"{{{','.join(values)}}}")
    elif len(levels) <= MOST_NESTING - 8:
        tests = "".join(f"IF(EXACT({written},{level}),{value}," for level, value in zip(levels, values, strict=True))
        text = f"{tests}NA(){')' * len(levels)}"
    else:
        raise _too_long(f"would nest more than the {MOST_NESTING} functions that Excel allows")
    return text if part.fill_level is None else f'IF({cell}="",{SYNTAX.literal(part.table[part.fill_level])},{text})'


def _text(level: str) -> str:
    """In pieces that Excel accepts, with no line break or tab to split the formula when it is pasted."""
    pieces = re.findall(rf"[\x00-\x1f]|[^\x00-\x1f]{{1,{MOST_TEXT // 2}}}", level)
    return "&".join(f"CHAR({ord(piece)})" if piece < " " else '"' + piece.replace('"', '""') + '"' for piece in pieces)


def _too_long(reason: str) -> SlopewiseError:
    return SlopewiseError("formula-too-long", f"This formula {reason}. Export xlsx, which spreads it over cells.")
