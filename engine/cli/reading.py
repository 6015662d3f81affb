"""The options for reading a table, shared by the commands that take one."""

from collections.abc import Callable
from dataclasses import fields
from functools import wraps
from pathlib import Path
from typing import Any, get_args

import click

from ..data.column import Kind
from ..data.document import Document
from ..files.opening import open_file
from ..files.options import SEPARATORS, DateOrder, ReadOptions
from ..problems import Problem

_MARKS = {".": ".", ",": ",", "point": ".", "comma": ","}


def _separator(_context: click.Context, _option: click.Parameter, value: str | None) -> str | None:
    return None if value is None else (SEPARATORS | {r"\t": "\t"}).get(value, value)


def _decimal(_context: click.Context, _option: click.Parameter, value: str | None) -> str | None:
    return None if value is None else _MARKS[value]


def _kinds(_context: click.Context, _option: click.Parameter, values: tuple[str, ...]) -> dict[str, str] | None:
    kinds = {}
    for value in values:
        name, sign, kind = value.rpartition("=")
        if not sign or kind not in get_args(Kind):
            raise click.BadParameter(f"“{value}” should be NAME=number, NAME=category or NAME=date.")
        kinds[name] = kind
    return kinds or None


_OPTIONS = (
    click.option("--sheet", metavar="NAME", help="The sheet of a workbook."),
    click.option("--header-row", type=click.IntRange(0, 10**6), metavar="N", help="The row of names; 0 for none."),
    click.option("--separator", metavar="SIGN", callback=_separator, help=f"One sign, or {', '.join(SEPARATORS)}."),
    click.option("--decimal", type=click.Choice(list(_MARKS)), callback=_decimal, help="The decimal mark."),
    click.option("--date-order", type=click.Choice(get_args(DateOrder)), help="How to read 03/04/2024."),
    click.option("--encoding", metavar="NAME", help="The encoding of a text file, such as cp1251 or gbk."),
    click.option(
        "--kind",
        "kinds",
        metavar="NAME=KIND",
        multiple=True,
        callback=_kinds,
        help="Read a column as number, category or date. May be repeated.",
    ),
)


def reading_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the reading options, which it receives as one argument, `options`."""

    @wraps(command)
    def with_options(*args: Any, **given: Any) -> None:
        options = ReadOptions(**{field.name: given.pop(field.name) for field in fields(ReadOptions)})
        command(*args, options=options, **given)

    decorated: Callable[..., None] = with_options
    for option in reversed(_OPTIONS):
        decorated = option(decorated)
    return decorated


def load(path: Path, options: ReadOptions) -> tuple[Document, tuple[Problem, ...]]:
    """Open a table or a project, and warn on standard error of what reading decided."""
    opened = open_file(path, options)
    for problem in opened.problems:
        click.echo(f"warning: {problem.message}", err=True)
    return opened.document, opened.problems
