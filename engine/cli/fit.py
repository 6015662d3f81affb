"""`slopewise fit`: a table or project to a model, in any export format."""

import math
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ..data.defaults import passed_over
from ..data.document import Document
from ..export.formats import FORMATS, Format
from ..files.cells import quoted
from ..files.opening import is_project
from ..files.options import AUTOMATIC, ReadOptions
from ..problems import Problem
from ..solvers.settings import SolverSettings
from .model_options import ModelOptions, apply_options, model_options, refuse_if
from .output import destination, output_option, spare_inputs, warn
from .reading import load, reading_options

if TYPE_CHECKING:
    from ..fit import Fit

# Written out, since importing the solvers would slow every launch. A test holds it to the catalogue.
_SOLVER_HELP = "auto, which is exact, or one of gd, sgd, minibatch, momentum, adam, newton, coordinate."


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@model_options
@click.option("--solver", default="auto", metavar="NAME", help=_SOLVER_HELP)
@click.option("--learning-rate", type=float, metavar="R", help="Of an iterative solver.  [default: suits the data]")
@click.option("--no-scale", is_flag=True, help="Descend on the raw columns.")
@click.option("--checks", is_flag=True, help="Check the model's assumptions.")
@click.option("--cross-validate", is_flag=True, help="Report the error on held-out folds.")
@click.option("--format", "form", type=click.Choice(list(FORMATS)), help="[default: as --output ends, or else text]")
@output_option
@reading_options
def fit(
    file: Path,
    asked: ModelOptions,
    solver: str,
    learning_rate: float | None,
    no_scale: bool,
    checks: bool,
    cross_validate: bool,
    form: str | None,
    output: Path | None,
    options: ReadOptions,
) -> None:
    """Fit a model to a table or a project.

    A .slopewise project keeps its own model and split, but for what the options change.
    """
    from ..export.results import Results

    chosen = FORMATS[form] if form else _format_of(output)
    spare_inputs(output, file)
    refuse_if(
        chosen.name == "xlsx" and not output and sys.stdout.isatty(), "A workbook cannot be shown here. Add --output."
    )
    refuse_if(
        (checks or cross_validate) and not chosen.has_checks,
        f"--format {chosen.name} has no place for {'--checks' if checks else '--cross-validate'}. Use one of "
        f"{', '.join(each.name for each in FORMATS.values() if each.has_checks)}.",
    )
    refuse_if(is_project(file) and options != AUTOMATIC, "A project needs no reading options. Leave them out.")
    settings = _solver_settings(solver, learning_rate, no_scale)
    document, problems = load(file, options)
    document = apply_options(document, asked, is_project(file))
    spec = document.spec
    unused = "" if asked.x or is_project(file) else _unused_columns(document)
    refuse_if(unused and not spec.predictors, f"There is no predictor. {unused}")
    has_folds = cross_validate or (spec.penalty != "none" and spec.alpha is None)
    refuse_if(asked.folds is not None and not has_folds, "--folds needs --cross-validate or --alpha cv. Add one.")
    fitted = _fitted(document, settings)
    _check_references(fitted, asked)
    if asked.seed is not None and not (has_folds or settings or spec.test_size):
        warn([Problem("unused-seed", "--seed changes nothing here. Add --test-size to split the rows.")])
    exported = chosen.render(Results(fitted, file.name, problems, checks, cross_validate))
    warn(fitted.problems)
    with destination(output) as stream:
        stream.write(exported.content)
    for note in filter(None, (unused, exported.note)):
        click.echo(f"note: {note}", err=True)


def _unused_columns(document: Document) -> str:
    reasons = passed_over(document.data, document.spec) if document.spec.target is not None else {}
    listed = [f"{quoted(name)} ({reason})" for name, reason in reasons.items() if name]
    more = f" and {len(listed) - 5:,} more" if len(listed) > 5 else ""
    return f"Left out of the model: {', '.join(listed[:5])}{more}. Choose columns with --x." if listed else ""


def _format_of(output: Path | None) -> Format:
    suffix = output.suffix.lower() if output else ""
    refuse_if(
        suffix in (".pdf", ".png", ".svg"), f"Only the window exports {suffix}. Here, --format html has the plots."
    )
    return next((each for each in FORMATS.values() if each.suffix == suffix), FORMATS["text"])


def _solver_settings(solver: str, learning_rate: float | None, no_scale: bool) -> SolverSettings | None:
    if solver == "auto":
        for given, option in ((learning_rate is not None, "--learning-rate"), (no_scale, "--no-scale")):
            refuse_if(given, f"{option} needs an iterative solver. Add --solver gd, or leave that option out.")
        return None
    from ..solvers.catalogue import SOLVERS

    refuse_if(solver not in SOLVERS, f"There is no solver {quoted(solver)}. Choose from auto, {', '.join(SOLVERS)}.")
    refuse_if(learning_rate is not None and not 0 < learning_rate < math.inf, "--learning-rate must be above 0.")
    refuse_if(
        learning_rate is not None and SOLVERS[solver].rates is None,
        f"--solver {solver} takes no learning rate. Leave --learning-rate out.",
    )
    return SolverSettings(solver=solver, learning_rate=learning_rate, scaled=not no_scale)


def _fitted(document: Document, settings: SolverSettings | None) -> "Fit":
    from ..fit import fit as solve
    from ..stats.measure import measure

    fitted = solve(document)
    if settings:
        from ..solvers.descend import descend

        fitted = descend(fitted, settings)
    return measure(fitted)


def _check_references(fitted: "Fit", asked: ModelOptions) -> None:
    """The engine falls back on the first level, which suits a window but would hide a typing slip here."""
    for predictor, feature in zip(fitted.document.spec.predictors, fitted.design.features, strict=True):
        refuse_if(
            f"{predictor.name}={predictor.reference}" in asked.references and predictor.reference != feature.reference,
            f"No training row has {quoted(predictor.reference or '')} in {quoted(predictor.name)}. "
            f"Choose from {', '.join(map(quoted, feature.levels[:12]))}{', …' if len(feature.levels) > 12 else '.'}",
        )
