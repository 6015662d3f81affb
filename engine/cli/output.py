"""Where a command's results and warnings go."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import click

from ..files.atomic import atomic_write
from ..problems import Problem, SlopewiseError

output_option = click.option(
    "--output",
    "-o",
    type=click.Path(path_type=Path, dir_okay=False, readable=False),
    callback=lambda _context, _option, path: None if path == Path("-") else path,
    metavar="PATH",
    help="Write to this file, not to standard output.",
)


def spare_inputs(output: Path | None, *inputs: Path) -> None:
    for path in inputs:
        if output and output.is_file() and path.exists() and output.samefile(path):
            raise SlopewiseError("overwrites-input", f"--output would replace the input “{path}”. Choose another name.")


@contextmanager
def destination(output: Path | None) -> Iterator[BinaryIO]:
    if output:
        with atomic_write(output) as stream:
            yield stream
    else:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()


def warn(problems: Iterable[Problem]) -> None:
    for problem in problems:
        click.echo(f"warning: {problem.message}", err=True)
