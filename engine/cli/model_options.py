"""The options that choose a model, and the Document that they ask for."""

from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from functools import wraps
from typing import Any, get_args

import click

from ..data.column_edits import change_kind
from ..data.defaults import default_spec, two_class_columns
from ..data.document import Document
from ..data.spec import DateUnit, Errors, Family, ModelSpec, PenaltyKind, Predictor
from ..data.split import split
from ..files.cells import quoted
from ..problems import SlopewiseError


@dataclass(frozen=True)
class ModelOptions:
    """None, or nothing, keeps what the table's default or the project has."""

    y: str | None
    x: tuple[str, ...]
    logs: tuple[str, ...]
    ordinals: tuple[str, ...]
    references: tuple[str, ...]
    date_unit: DateUnit | None
    alpha: str | None
    test_size: float | None
    seed: int | None
    # The rest are fields of ModelSpec.
    family: Family | None
    degree: int | None
    intercept: bool | None
    log_target: bool | None
    fill_blanks: bool | None
    penalty: PenaltyKind | None
    l1_ratio: float | None
    errors: Errors | None
    confidence: float | None
    threshold: float | None
    folds: int | None


_OPTIONS = (
    click.option("--y", metavar="COL", help="The column to predict.  [default: the last numeric one]"),
    click.option("--x", metavar="COL", multiple=True, help="A predictor. May be repeated.  [default: all usable ones]"),
    click.option("--model", "family", type=click.Choice(get_args(Family)), help="[default: linear]"),
    click.option("--degree", type=int, metavar="N", help="Use powers of each numeric predictor up to N."),
    click.option("--intercept/--no-intercept", default=None, help="Fit a constant term.  [default: intercept]"),
    click.option("--log", "logs", metavar="COL", multiple=True, help="Use a predictor's natural logarithm."),
    click.option("--log-y/--no-log-y", "log_target", default=None, help="Fit the natural logarithm of y."),
    click.option("--ordinal", "ordinals", metavar="COL", multiple=True, help="Code the sorted levels 0, 1, 2."),
    click.option("--reference", "references", metavar="COL=LEVEL", multiple=True, help="A category's reference level."),
    click.option("--date-unit", type=click.Choice(get_args(DateUnit)), help="What dates count.  [default: day]"),
    click.option("--fill-blanks/--no-fill-blanks", default=None, help="Fill blank predictors from the training rows."),
    click.option("--penalty", type=click.Choice(get_args(PenaltyKind)), help="[default: none]"),
    click.option("--alpha", metavar="NUMBER|cv", help="The penalty's strength.  [default: cv, cross-validation]"),
    click.option("--l1-ratio", type=float, metavar="R", help="The lasso share of the elastic net.  [default: 0.5]"),
    click.option("--test-size", type=float, metavar="FRACTION", help="Hold out this share of the rows."),
    click.option(
        "--seed", type=click.IntRange(0, 2**32 - 1), metavar="N", help="For the split, folds and batches.  [default: 0]"
    ),
    click.option("--folds", type=int, metavar="N", help="The folds of cross-validation.  [default: 5]"),
    click.option("--robust", "errors", type=click.Choice(get_args(Errors)), help="The kind of standard errors."),
    click.option("--confidence", type=float, metavar="LEVEL", help="Of intervals.  [default: 0.95]"),
    click.option("--threshold", type=float, metavar="P", help="For logistic accuracy.  [default: 0.5]"),
)
_SETTINGS = ({field.name for field in fields(ModelOptions)} & {field.name for field in fields(ModelSpec)}) - {"alpha"}


def model_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the model options, which it receives as one argument, `asked`."""

    @wraps(command)
    def with_options(**given: Any) -> None:
        command(asked=ModelOptions(**{field.name: given.pop(field.name) for field in fields(ModelOptions)}), **given)

    decorated: Callable[..., None] = with_options
    for option in reversed(_OPTIONS):
        decorated = option(decorated)
    return decorated


def refuse_if(wrong: object, message: str) -> None:
    if wrong:
        raise SlopewiseError("bad-option", message)


def apply_options(document: Document, asked: ModelOptions, from_project: bool) -> Document:
    settings = {name: value for name in _SETTINGS if (value := getattr(asked, name)) is not None}
    spec = replace(_with_columns(document, asked, from_project), **settings)
    if asked.alpha is not None or asked.penalty is not None:
        spec = replace(spec, alpha=_alpha(asked.alpha or "cv"))
    document = _with_coding(document.with_spec(spec), asked)
    _refuse_unused(document, asked)
    if asked.test_size is not None or asked.seed is not None:
        document = split(document, spec.test_size, spec.seed)
    return document


def _with_columns(document: Document, asked: ModelOptions, from_project: bool) -> ModelSpec:
    data, spec = document.data, document.spec
    y = (
        _class_column(document, asked)
        if asked.y is None and asked.family == "logistic" and not from_project
        else asked.y
    )
    if y is not None and y != spec.target:
        spec = replace(spec.without(y), target=data[y].name, log_target=False)
        if not (from_project and spec.predictors):
            spec = replace(spec, predictors=default_spec(data, y).predictors)
    if asked.x:
        refuse_if(
            asked.y is None and spec.target in asked.x,
            f"{quoted(spec.target or '')} is the default y column, so it cannot be an x. Name another with --y.",
        )
        known = {predictor.name: predictor for predictor in spec.predictors}
        spec = replace(spec, predictors=tuple(known.get(name, Predictor(data[name].name)) for name in asked.x))
    return spec


def _class_column(document: Document, asked: ModelOptions) -> str | None:
    """The usual default if it has two classes and leaves a number to predict from, else the last column that has."""
    data, spec = document.data, document.spec
    classes = [name for name in two_class_columns(data) if name not in asked.x]
    has_measure = any(data[name].kind != "category" for name in asked.x or spec.predictor_names)
    return spec.target if not classes or (spec.target in classes and has_measure) else classes[-1]


def _alpha(text: str) -> float | None:
    try:
        return None if text == "cv" else float(text)
    except ValueError:
        raise SlopewiseError("bad-option", f"--alpha takes a number or cv, not {quoted(text)}.") from None


def _with_coding(document: Document, asked: ModelOptions) -> Document:
    for name in asked.ordinals:
        document = _recoded(document, "--ordinal", name, ordinal=True)
    for text in asked.references:
        name, level = _column_and_level(document, text)
        refuse_if(name in asked.ordinals, f"An ordinal column has no reference. Drop one option for {quoted(name)}.")
        document = _recoded(document, "--reference", name, ordinal=False, reference=level)
    for name in asked.logs:
        refuse_if(name == document.spec.target, f"{quoted(name)} is the y column. Use --log-y for its logarithm.")
        kind = document.data[name].kind
        refuse_if(kind != "number", f"{quoted(name)} is a {kind} column, which has no logarithm. Drop that --log.")
        document = _recoded(document, "--log", name, log=True)
    if asked.date_unit:
        dates = [name for name in document.spec.predictor_names if document.data[name].kind == "date"]
        refuse_if(not dates, "--date-unit needs a date among the predictors. Add one with --x, or drop the option.")
        for name in dates:
            document = _recoded(document, "--date-unit", name, unit=asked.date_unit)
    return document


def _column_and_level(document: Document, text: str) -> tuple[str, str]:
    """Either side may itself hold an equals sign."""
    refuse_if("=" not in text, f"--reference takes COL=LEVEL, not {quoted(text)}.")
    fitting = [name for name in document.data.names if text.startswith(f"{name}=")]
    name = max(fitting, key=len, default=text.partition("=")[0])
    return name, text[len(name) + 1 :]


def _recoded(document: Document, option: str, name: str, **coding: Any) -> Document:
    refuse_if(
        document.data[name].name not in document.spec.predictor_names,
        f"{option} names {quoted(name)}, which is not a predictor. Add it with --x.",
    )
    if "ordinal" in coding:
        document = change_kind(document, name, "category").document
    predictors = (replace(each, **coding) if each.name == name else each for each in document.spec.predictors)
    return document.with_spec(replace(document.spec, predictors=tuple(predictors)))


def _refuse_unused(document: Document, asked: ModelOptions) -> None:
    spec = document.spec
    penalised, logistic = spec.penalty != "none", spec.family == "logistic"
    has_powers = any(each.ordinal or document.data[each.name].kind != "category" for each in spec.predictors)
    other_ratio = asked.l1_ratio is not None and spec.penalty != "elastic-net"
    for wrong, message in (
        (asked.alpha is not None and not penalised, "--alpha needs a --penalty"),
        (other_ratio and not (penalised and asked.l1_ratio == spec.l1_share), "--l1-ratio needs --penalty elastic-net"),
        (asked.errors in ("HC1", "HC3") and penalised and spec.alpha != 0, "--robust needs a fit with no penalty"),
        (asked.threshold is not None and not logistic, "--threshold needs --model logistic"),
        (asked.log_target and logistic, "--log-y needs --model linear"),
        ((asked.degree or 1) > 1 and spec.predictors and not has_powers, "--degree needs a numeric predictor"),
    ):
        refuse_if(wrong, f"{message}. Change that, or leave the option out.")
