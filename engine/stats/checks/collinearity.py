"""Independent predictors: a correlation map and variance inflation factors, from the moments alone."""

import math
from dataclasses import replace

import numpy as np

from ...arrays import Floats, Ints
from ...formatting import show
from ...model.basis import standardised
from ...model.moments import column_norms, triangle
from ...problems import Remedy
from ..terms import defined
from .check import Check, Status
from .plot import HeatMap, Plot
from .subject import Subject

MEANING = (
    "A VIF of 10 means that overlap with other predictors makes a coefficient's variance "
    "10 times larger. Strong colours off the diagonal mark the pairs that overlap."
)
DOUBTFUL_VIF, FAILED_VIF = 5.0, 10.0
MOST_MAPPED_TERMS = 24


def check(subject: Subject) -> Check:
    design, moments = subject.fit.design, subject.fit.moments
    basis, names = standardised(design, moments), design.term_names
    terms = basis.terms[basis.terms > 0]
    columns = moments.factor[int(design.intercept) :, :-1] @ basis.matrix[:, basis.terms > 0]
    columns /= column_norms(columns)
    by_term, by_predictor = _inflation(subject, terms, columns)
    figures = {"vif": {names[term]: defined(by_term[term]) for term in range(1, design.width)}}
    plot = _map(columns, [names[term] for term in terms], by_term[terms])
    found = Check("collinearity", "Independent predictors", MEANING, plot, figures)
    if len(design.features) == 1:
        return replace(found, status="fine", verdict="There is only one predictor, so none can overlap.")
    if subject.span is None or len(subject.span.terms) >= subject.count:
        return replace(found, verdict="Too few rows: with no more rows than terms, all of them overlap.")
    # Of predictors that overlap equally, the last is the one to drop.
    name = max(reversed(by_predictor), key=lambda each: np.float32(min(by_predictor[each], 1e30)))
    return _judged(subject, found, name, by_predictor[name])


def _judged(subject: Subject, found: Check, name: str, worst: float) -> Check:
    spec, kind = subject.spec, "VIF" if subject.spec.intercept else "uncentred VIF"
    found = replace(found, statistic=f"Largest {kind} {'is infinite' if math.isinf(worst) else f'= {show(worst, 3)}'}")
    if worst < DOUBTFUL_VIF:
        return replace(found, status="fine", verdict="Each predictor carries information of its own.")
    overlap = "adds nothing to" if math.isinf(worst) else "largely repeats"
    if subject.fit.alpha and spec.l1_share < 1:
        verdict = f"“{name}” {overlap} the other predictors, and the penalty steadies their coefficients."
        return replace(found, status="fine", verdict=verdict, advice="It shares the effect out among them.")
    status: Status = "failed" if worst >= FAILED_VIF else "doubtful"
    advice = "Lasso's choice among them is close to arbitrary." if subject.fit.alpha else "Predictions are unharmed."
    ridge = replace(spec, penalty="ridge", alpha=None)
    return replace(
        found,
        status=status,
        verdict=f"“{name}” {overlap} the other predictors, so their separate effects are hard to tell apart.",
        advice=f"{advice} Drop one, or use ridge.",
        remedies=(Remedy(f"Drop “{name}”", spec.without(name)), Remedy("Use ridge", ridge)),
    )


def _inflation(subject: Subject, terms: Ints, columns: Floats) -> tuple[Floats, dict[str, float]]:
    """Each term's VIF, and each predictor's. A predictor with several terms gets the generalised VIF to the power
    of one over their number, which ignores how its own powers or levels overlap each other."""
    design = subject.fit.design
    by_term, by_predictor = np.full(design.width, np.nan), {feature.name: math.inf for feature in design.features}
    if subject.span is None:
        return by_term, by_predictor
    independent = np.isin(terms, subject.span.terms)
    terms, columns = terms[independent], columns[:, independent]
    inverse = np.linalg.inv(triangle(columns)).T.astype(float)
    by_term[terms] = column_norms(inverse) ** 2
    for feature, place in design.placed_features():
        own = (terms >= place.start) & (terms < place.stop)
        if own.any():
            volumes = triangle(columns[:, own]).diagonal() * triangle(inverse[:, own]).diagonal()
            by_predictor[feature.name] = math.exp(2 * np.log(np.abs(volumes)).mean())
    return by_term, by_predictor


def _map(columns: Floats, names: list[str], inflation: Floats) -> Plot:
    """Of many terms, those that overlap most."""
    if not names:
        return Plot()
    mapped = np.sort(np.argsort(-np.nan_to_num(inflation, nan=np.inf), kind="stable")[:MOST_MAPPED_TERMS])
    heat = HeatMap(tuple(names[term] for term in mapped), np.clip(columns[:, mapped].T @ columns[:, mapped], -1, 1))
    return Plot(heat=heat, is_sample=len(mapped) < len(names))
