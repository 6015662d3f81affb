"""The wording of what can be wrong with a model."""

from dataclasses import replace

from ..data.spec import ModelSpec
from ..formatting import counted
from ..limits import MAX_LEVELS, MAX_TERMS
from ..problems import Problem, Remedy, SlopewiseError


def _quoted(names: list[str]) -> str:
    return ", ".join(f"“{name}”" for name in names[:8]) + (f" and {len(names) - 8} more" if len(names) > 8 else "")


def _ridge(spec: ModelSpec) -> Remedy:
    return Remedy("Use ridge", replace(spec, penalty="ridge", alpha=0.01))


def _remove(spec: ModelSpec, name: str) -> Remedy:
    return Remedy("Remove that predictor", spec.without(name))


def _held_back(spec: ModelSpec) -> str:
    return f" The test size holds back {spec.test_size:.0%} of the rows: lower it." if spec.test_size else ""


def bad_setting(message: str) -> SlopewiseError:
    return SlopewiseError("bad-setting", message)


def no_target() -> SlopewiseError:
    return SlopewiseError("no-target", "There is no number column to predict. Choose a y column.")


def no_predictors() -> SlopewiseError:
    return SlopewiseError("no-predictors", "There is no predictor. Choose at least one x column.")


def target_not_number(spec: ModelSpec, kind: str) -> SlopewiseError:
    return SlopewiseError(
        "target-not-number",
        f"“{spec.target}” is a {kind} column, and a linear model predicts numbers. "
        "Choose another y column, or a logistic model if it has two classes.",
        Remedy("Use a logistic model", replace(spec, family="logistic")) if kind == "category" else None,
    )


def not_two_classes(spec: ModelSpec, too_many: bool) -> SlopewiseError:
    found = "more than two" if too_many else "only one"
    advice = "Choose a y column with two values" if too_many else "Add rows of another class"
    return SlopewiseError(
        "not-two-classes",
        f"A logistic model needs exactly two classes, and “{spec.target}” has {found} in the training rows. {advice}.",
        Remedy("Use a linear model", replace(spec, family="linear")) if too_many else None,
    )


def no_rows(spec: ModelSpec, has_blanks: bool) -> SlopewiseError:
    if has_blanks:
        return SlopewiseError(
            "too-little-data",
            "Every training row has a blank in a used column. Fill the blanks, or use other columns.",
            None if spec.fill_blanks else Remedy("Fill blanks", replace(spec, fill_blanks=True)),
        )
    return SlopewiseError(
        "too-little-data", f"There are no rows to fit. A line needs at least two points.{_held_back(spec)}"
    )


def one_row(spec: ModelSpec) -> SlopewiseError:
    return SlopewiseError(
        "too-little-data", f"One point cannot fix a line. Add a second one with a different x.{_held_back(spec)}"
    )


def more_terms_than_rows(spec: ModelSpec, terms: int, rows: int) -> SlopewiseError:
    return SlopewiseError(
        "too-little-data",
        f"This model has {terms} coefficients but only {counted(rows, 'row')}. Add rows, drop terms, or use ridge."
        + _held_back(spec),
        _ridge(spec),
    )


def nothing_varies(spec: ModelSpec) -> SlopewiseError:
    return SlopewiseError(
        "too-little-data",
        f"All rows have the same {_quoted(spec.predictor_names)}, so no slope can be found. "
        "Add a point with a different x.",
    )


def too_few_for_folds(rows: int) -> SlopewiseError:
    return SlopewiseError(
        "too-little-data", f"Cross-validation cannot fit this model on parts of {counted(rows, 'row')}. Add rows."
    )


def log_of_non_positive(spec: ModelSpec, name: str, row: int) -> SlopewiseError:
    predictors = tuple(replace(each, log=False) if each.name == name else each for each in spec.predictors)
    without_log = replace(spec, predictors=predictors, log_target=spec.log_target and name != spec.target)
    return SlopewiseError(
        "log-of-non-positive",
        f"“{name}” is zero or negative in row {row + 1}, so it has no logarithm. Exclude that row or drop the log.",
        Remedy("Drop the log", without_log),
    )


def too_large() -> SlopewiseError:
    return SlopewiseError("too-large", "The numbers are too extreme for this model. Rescale them, or lower the degree.")


def too_many_levels(spec: ModelSpec, name: str, levels: int) -> SlopewiseError:
    message = f"“{name}” has {levels:,} levels, and the limit is {MAX_LEVELS:,}. Leave it out of the model."
    return SlopewiseError("too-many-levels", message, _remove(spec, name))


def too_many_terms(terms: int) -> SlopewiseError:
    message = f"This model has {terms:,} terms, and the limit is {MAX_TERMS:,}. Drop predictors or lower the degree."
    return SlopewiseError("too-many-terms", message)


def wrong_kind(name: str, found: str, wanted: str) -> SlopewiseError:
    return SlopewiseError("wrong-kind", f"“{name}” is a {found} column here, but the model needs a {wanted} column.")


def redundant_terms(spec: ModelSpec, terms: list[str]) -> Problem:
    verb = "is" if len(terms) == 1 else "are"
    return Problem(
        "redundant-column",
        f"{_quoted(terms)} {verb} redundant: constant, or a combination of earlier terms. It was left out of the fit.",
        _remove(spec, terms[0]) if terms[0] in spec.predictor_names and spec.degree == 1 else None,
    )


def single_level(spec: ModelSpec, name: str) -> Problem:
    message = f"“{name}” has a single level in the training rows, so it adds nothing to the fit."
    return Problem("redundant-column", message, _remove(spec, name))


def rows_with_blanks(spec: ModelSpec, rows: int) -> Problem:
    return Problem(
        "rows-with-blanks",
        f"{counted(rows, 'row')} left out for a blank in a used column.",
        None if spec.fill_blanks else Remedy("Fill blanks", replace(spec, fill_blanks=True)),
    )


def unusable_test_rows(rows: int) -> Problem:
    return Problem(
        "unseen-level",
        f"{counted(rows, 'test row')} left out of the test metrics, for a level that no training row has "
        "or a value with no logarithm.",
    )


def constant_target(name: str) -> Problem:
    return Problem("constant-target", f"“{name}” is the same in every row, so R² is undefined.")


def no_spare_rows() -> Problem:
    return Problem("no-spare-rows", "The fit passes through every point, so standard errors need one more row.")


def separation(spec: ModelSpec) -> Problem:
    return Problem(
        "separation",
        "Separation: the predictors split the classes perfectly, at least in part, so the best coefficients are "
        "infinite. The sizes shown are arbitrary and there are no p-values. Ridge gives a finite fit.",
        _ridge(spec),
    )


def not_converged(spec: ModelSpec) -> Problem:
    message = "The fit did not converge, so it has no standard errors. Simplify the model or use ridge."
    return Problem("not-converged", message, _ridge(spec))


def no_hc3(spec: ModelSpec) -> Problem:
    message = "HC3 errors are undefined here: one row alone fixes a coefficient, such as a level with a single row."
    return Problem("no-hc3", message, Remedy("Use HC1", replace(spec, errors="HC1")))
