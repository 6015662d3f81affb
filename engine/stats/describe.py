"""A fit in words: its equation, and the notes needed to read it."""

import math
from collections.abc import Callable

from ..arrays import Floats
from ..data.spec import ModelSpec
from ..fit import Fit
from ..formatting import counted, show
from ..model.design import Design, Feature
from .metrics import Measures

SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def left_side(design: Design) -> str:
    target = design.target
    return f"log-odds({target.name} = {target.levels[1]})" if design.is_logistic else target.label


def equation(design: Design, estimates: Floats, number: Callable[[float], str] = show, most_terms: int = 0) -> str:
    """In the columns' own names. Terms that are left out or exactly zero are dropped, but for a lone slope."""
    labels = ["", *(f" {label}" for feature in design.features for label in _labels(feature))]
    terms = [
        (value, label)
        for value, label in zip(estimates.tolist(), labels, strict=True)
        if not math.isnan(value) and (value or (label and design.width == 2))
    ]
    shown = terms[:most_terms] if most_terms else terms
    text = "".join(f" {'−' if value < 0 else '+'} {number(abs(value))}{label}" for value, label in shown) or " + 0"
    first_sign = "−" if text.startswith(" −") else ""
    more = f" + {len(terms) - len(shown)} more" if len(shown) < len(terms) else ""
    return f"{left_side(design)} = {first_sign}{text[3:]}{more}"


def _labels(feature: Feature) -> list[str]:
    if feature.is_dummies:
        return feature.term_names
    powers = range(2, feature.degree + 1)
    return [feature.label, *(feature.label + str(power).translate(SUPERSCRIPTS) for power in powers)]


def model_name(spec: ModelSpec, alpha: float) -> str:
    parts = [spec.family.capitalize()]
    if spec.log_target and spec.family == "linear":
        parts.append("log y")
    if spec.degree > 1:
        parts.append(f"degree {spec.degree}")
    if len(spec.predictors) > 1:
        parts.append(f"{len(spec.predictors)} predictors")
    if alpha:
        parts.append(f"{spec.penalty.replace('-', ' ')} α = {show(alpha, 3)}")
    return ", ".join(parts)


def notes(fit: Fit) -> list[str]:
    design, spec, found = fit.design, fit.document.spec, []
    if design.is_logistic:
        found.append(f"The positive class is “{design.target.levels[1]}”.")
    if design.target.log:
        found.append(f"Metrics are of log({design.target.name}). Predictions are turned back, so they are medians.")
    for feature in design.features:
        if feature.is_dummies:
            found.append(f"{feature.name}: the reference level is “{feature.reference}”.")
        elif feature.levels:
            codes = ", ".join(f"{level} = {code}" for code, level in enumerate(feature.levels[:12]))
            found.append(f"{feature.name} is coded {codes}{', …' if len(feature.levels) > 12 else '.'}")
        elif feature.unit:
            found.append(f"{feature.name} counts {feature.unit}s since 1970-01-01.")
    if spec.fill_blanks:
        found.append("Blank predictors take the training rows' mean, or their commonest level.")
    if not design.intercept and not design.is_logistic:
        found.append("There is no intercept, so R² is uncentred: it measures against zero, not the mean.")
    if fit.alpha:
        if spec.alpha is None:
            found.append(f"Cross-validation chose α = {show(fit.alpha)}.")
        found.append(f"In scikit-learn, on standardised terms: {scikit_learn_setting(fit, show)}.")
    elif spec.errors != "classical":
        found.append(f"Standard errors are robust ({spec.errors}).")
    return found


def scikit_learn_setting(fit: Fit, number: Callable[[float], str] = repr) -> str:
    """The estimator with the same objective."""
    share, summed = fit.document.spec.l1_share, fit.alpha * fit.count
    if fit.design.is_logistic:
        solver = ", solver='saga'" if share else ""
        return f"LogisticRegression(C={number(1 / summed)}, l1_ratio={number(share)}{solver})"
    if not share:
        return f"Ridge(alpha={number(summed)})"
    if share == 1:
        return f"Lasso(alpha={number(fit.alpha)})"
    return f"ElasticNet(alpha={number(fit.alpha)}, l1_ratio={number(share)})"


def rows_used(fit: Fit, measures: Measures | None) -> str:
    """`measures` may be an earlier fit's, while this one's are on their way."""
    tested = measures.test.count if measures and measures.test else 0
    blank = fit.tally.blank + (measures.test_blank if measures else 0)
    excluded = measures.excluded if measures else 0
    total = fit.measures.rows if fit.measures else fit.count + tested + blank + excluded
    reasons = {"for testing": tested, "with blanks": blank, "excluded": excluded}
    reasons["with an unseen level"] = total - fit.count - sum(reasons.values())
    listed = ", ".join(f"{count:,} {reason}" for reason, count in reasons.items() if count)
    return f"{fit.count:,} of {total:,} rows used: {listed}" if listed else f"{counted(fit.count, 'row')} used"
