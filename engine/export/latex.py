"""The equation and tables as a LaTeX fragment."""

from ..data.column import exact_text
from ..formatting import UNDEFINED
from ..stats.describe import left_side
from .equation import named_summands
from .formats import Export
from .formula import formula_of
from .results import Results
from .syntax import Syntax
from .tables import Table, coefficient_table, metric_table, remarks
from .text import one_line

# About what fits the width of an article's page.
LINE = 66

_ESCAPES = str.maketrans(
    {sign: f"\\{sign}" for sign in "&%$#_{}"}
    | {sign: f"{{{sign}}}" for sign in "[]*-"}  # after \\ these would be read as its arguments; -- is a dash
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        '"': r"\texttt{\char34}",
        "`": r"\textasciigrave{}",
        "²": r"\textsuperscript{2}",
        "α": r"$\alpha$",
        "“": "``",
        "”": "''",
        "…": r"\ldots{}",
    }
)


def render(results: Results) -> Export:
    blocks = [
        "% Exported from Slopewise. Needs \\usepackage{amsmath}.\n" + _equation(results),
        _table(coefficient_table(results)),
        _table(metric_table(results)),
        "\n".join(map(escaped, [f"{results.source}: {results.rows_used}.", *remarks(results)])),
    ]
    return Export.of_text("\n\n".join(blocks))


def escaped(text: str) -> str:
    return one_line(text).translate(_ESCAPES)


def _name(text: str) -> str:
    return rf"\text{{{escaped(text)}}}"


def _scientific(text: str) -> str:
    digits, _, exponent = text.partition("e")
    return rf"{digits} \times 10^{{{int(exponent)}}}" if exponent else digits


def _equation(results: Results) -> str:
    formula = formula_of(results.fit)
    syntax = Syntax("{}^{{{}}}", times=r"\,", literal=lambda value: _scientific(exact_text(value)))
    left = left_side(results.fit.design)
    lines, room = [""], max(LINE - len(left), LINE // 2)
    unmarked = named_summands(formula, Syntax("{}{}", times=" "), str)
    length = 0
    for summand, plain in zip(named_summands(formula, syntax, _name), unmarked, strict=True):
        if length and length + len(plain) > room:
            lines, length = [*lines, ""], 0
        lines[-1] += summand
        length += len(plain)
    body = " \\\\\n  &\\quad".join([f"  {_name(left)} &= {syntax.sum(lines[:1]) or 0}", *lines[1:]])
    return f"\\begin{{align*}}\n{body}\n\\end{{align*}}"


def _table(table: Table) -> str:
    rows = [[escaped(name), *map(_figure, cells)] for name, *cells in table.shown()]
    header, *body = (f"  {' & '.join(row)} \\\\" for row in [list(map(escaped, table.header)), *rows])
    columns = "l" + "r" * (len(table.header) - 1)
    lines = [
        r"\begin{center}\footnotesize\setlength{\tabcolsep}{4pt}\renewcommand{\arraystretch}{1.2}",
        rf"\makebox[\linewidth]{{\begin{{tabular}}{{{columns}}}",  # a wide table reaches into both margins
        *(r"  \hline", header, r"  \hline", *body, r"  \hline"),
        r"\end{tabular}}",
        r"\end{center}",
    ]
    return "\n".join(lines)


def _figure(text: str) -> str:
    return "--" if text == UNDEFINED else f"${_scientific(text)}$"
