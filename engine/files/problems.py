"""The wording of what reading decided, left out or refused. It suits the window and the command line alike."""

from collections.abc import Sequence
from pathlib import Path

from .. import limits
from ..data.column import Kind, date_text, exact_text
from ..formatting import counted
from ..problems import Problem, SlopewiseError
from .cells import quoted


def cannot_read(path: Path, error: OSError) -> SlopewiseError:
    return SlopewiseError("cannot-read", f"Could not open “{path}”: {error.strerror or error}. Check the path.")


def no_table() -> SlopewiseError:
    return SlopewiseError("empty-file", "This is empty: it holds no table. Export or copy the data again.")


def not_a_table(what: str) -> SlopewiseError:
    return SlopewiseError("not-a-table", f"This is {what}, not a table. Save the data as CSV or xlsx and open that.")


def check_size(rows: int, columns: int) -> None:
    if columns > limits.MAX_COLUMNS or rows * columns > limits.MAX_CELLS:
        raise SlopewiseError(
            "too-large",
            f"The table has {counted(columns, 'column')} and at least {counted(rows, 'row')}. The limits are "
            f"{limits.MAX_COLUMNS:,} columns and {limits.MAX_CELLS:,} cells. Use a part of the data.",
        )


def check_bytes(size: int, limit: int, what: str) -> None:
    if size > limit:
        raise SlopewiseError(
            "too-large",
            f"{what} takes {size / 1e6:,.0f} MB; the limit is {limit / 1e6:,.0f} MB. Use a part of the data.",
        )


def _rows(numbers: Sequence[int]) -> str:
    listed = ", ".join(map(str, numbers[:5])) + (f" and {len(numbers) - 5:,} more" if len(numbers) > 5 else "")
    return f"{'row' if len(numbers) == 1 else 'rows'} {listed} of the file"


def left_out(code: str, numbers: Sequence[int], what: str, example: str, advice: str = "") -> Problem:
    return Problem(code, f"Left out {_rows(numbers)}: {what} ({quoted(example)}). {advice}".strip())


def kept_totals(numbers: Sequence[int]) -> Problem:
    return Problem("subtotal-rows", f"Kept what look like totals, in {_rows(numbers)}. Exclude them if they are.")


def no_header() -> Problem:
    return Problem(
        "no-header",
        "The first row looks like data, so the columns are named “column 1”, “column 2” and so on. "
        "If it holds names, set the header row.",
    )


def row_names(first_name: str) -> Problem:
    return Problem(
        "row-names",
        f"The header is one name short, so the first column was taken for row names and {quoted(first_name)} for the "
        "second. If the last column lacks its name, or numbers hold the separator, correct the file.",
    )


def short_rows() -> Problem:
    return Problem(
        "short-rows", "Some rows have fewer cells than the header. Their last columns were left blank; check them."
    )


def swallowed_rows(name: str, text: str) -> Problem:
    return Problem(
        "stray-quote",
        f"A cell of {quoted(name)} seems to hold whole rows ({quoted(text)}). Look for a stray quotation mark there.",
    )


def renamed(names: Sequence[str]) -> Problem:
    listed = ", ".join(map(quoted, names[:5])) + (", …" if len(names) > 5 else "")
    return Problem("duplicate-names", f"Columns that shared a name were numbered: {listed}.")


def unnamed(count: int) -> Problem:
    return Problem(
        "unnamed-columns",
        f"The header has no name for {counted(count, 'column')} with data. "
        "If cells seem shifted or split, check the separator and the header row.",
    )


def one_column_of_commas(example: str) -> Problem:
    return Problem(
        "ambiguous-separator",
        f"Rows such as {quoted(example)} were read as one number each. If they hold two, set the separator to “,”.",
    )


def unknown_kind_column(name: str) -> Problem:
    return Problem("unknown-column", f"There is no column {quoted(name)}, so the kind chosen for it was not used.")


def stray_cells(name: str, kind: Kind, count: int, example: str, row: int) -> Problem:
    return Problem(
        "stray-text",
        f"{quoted(name)} has {counted(count, 'cell')} with no {kind}, left blank: {quoted(example)} in data row {row}"
        f"{' is the first' if count > 1 else ''}. Correct the data, or set the column's kind to category.",
    )


def mixed_column(name: str, kind: Kind, example: str) -> Problem:
    return Problem(
        "mixed-column",
        f"{quoted(name)} mixes {kind}s with text such as {quoted(example)}, so it was read as categories. "
        f"Set its kind to {kind} to leave that text blank.",
    )


def mixed_symbols(name: str, examples: Sequence[str]) -> Problem:
    return Problem(
        "mixed-units",
        f"{quoted(name)} mixes units, as in {' and '.join(map(quoted, examples))}. "
        "The symbols were dropped and nothing was converted; check the values.",
    )


def ambiguous(name: str, kind: Kind, text: str, taken: float, other: float, switch: str) -> Problem:
    show, option = (date_text, "date order") if kind == "date" else (exact_text, "decimal mark")
    return Problem(
        f"ambiguous-{kind}",
        f"In {quoted(name)}, {quoted(text)} was read as {show(taken)}. "
        f"If it means {show(other)}, set the {option} to “{switch}”.",
    )


def day_or_year(name: str, text: str, taken: float) -> Problem:
    return Problem(
        "ambiguous-date",
        f"In {quoted(name)}, {quoted(text)} was read as a month and year, {date_text(taken)}. "
        "If the number is a day, add the year to those cells.",
    )


def day_numbers(name: str) -> Problem:
    return Problem(
        "date-as-number",
        f"{quoted(name)} was read as numbers. If they are a spreadsheet's dates, set its kind to date.",
    )


def no_value_code(name: str, code: float, count: int) -> Problem:
    return Problem(
        "no-value-code",
        f"{quoted(name)} has {counted(count, 'cell')} of {exact_text(code)}, kept as a number. "
        "If that stands for no value, make those cells blank.",
    )


def similar_levels(name: str, first: str, second: str) -> Problem:
    return Problem(
        "similar-levels",
        f"In {quoted(name)}, {quoted(first)} and {quoted(second)} are two levels. If they are one, spell them alike.",
    )


def dropped_suffix(name: str, example: str) -> Problem:
    return Problem(
        "dropped-unit",
        f"In {quoted(name)}, cells such as {quoted(example)} were read as the number alone. "
        "To keep the text, set the column's kind to category.",
    )


def joined_header(row: int, example: str) -> Problem:
    return Problem("joined-header", f"Rows {row - 1} and {row} were joined into names such as {quoted(example)}.")


def merged_cells() -> Problem:
    return Problem("merged-cells", "Cells that are merged down several rows gave their value to each of those rows.")
