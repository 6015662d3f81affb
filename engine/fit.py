"""Document -> Fit. `fit` finds the coefficients; `stats.measure` adds what takes another pass over the rows."""

import math
from dataclasses import dataclass, replace

import numpy as np

from .arrays import Floats
from .data.document import Document
from .model import problems
from .model.design import Design
from .model.learn import learn_design, used_rows
from .model.model import Model
from .model.moments import Moments, Tally, column_norms
from .model.raw import has_raw_form
from .model.rows import Rows
from .problems import Problem, SlopewiseError
from .solvers.exact import solve
from .solvers.refine import refine
from .solvers.solution import Solution
from .stats.cross_validation import Curve, alpha_curve
from .stats.metrics import Measures

# Refinement costs some fifty passes, so large data get it only when they are ill-conditioned.
ALWAYS_REFINED_CELLS = 50_000
MOST_REFINED_CELLS = 2_000_000
# What double-double arithmetic leaves of a value that is truly zero, relative to the target.
REFINED_ZERO = 1e-23


@dataclass(frozen=True, eq=False)
class Fit:
    document: Document
    tally: Tally
    solution: Solution
    model: Model
    alpha: float  # as used: 0 without a penalty
    problems: tuple[Problem, ...]
    low: Floats | None = None  # further digits of the model's coefficients, if they were refined
    alpha_curve: Curve | None = None  # if cross-validation chose alpha
    measures: Measures | None = None  # None until `stats.measure.measure` has run
    provisional: bool = False  # updated from an earlier fit, and not yet verified against all rows

    @property
    def design(self) -> Design:
        return self.model.design

    @property
    def moments(self) -> Moments:
        return self.tally.moments

    @property
    def count(self) -> int:
        """The number of training rows used."""
        return self.tally.moments.count


def fit(document: Document, previous: Fit | None = None) -> Fit:
    """Fit from all rows. `previous` only saves time. Raises SlopewiseError where no fit exists."""
    spec, design = document.spec, learn_design(document)
    tally = Tally.of(Rows(design, document.data))
    check_rows(document, tally)
    curve = alpha_curve(document, tally) if spec.penalty != "none" and spec.alpha is None else None
    alpha = curve.best if curve else fixed_alpha(document)
    start = None
    if previous and previous.design == design and previous.solution.outcome == "converged" and not tally.by_qr:
        start = previous.model.coefficients
    solution, low = solve(tally, alpha, spec.l1_share, start), None
    worth_refining = tally.moments.count * design.width <= (MOST_REFINED_CELLS if tally.by_qr else ALWAYS_REFINED_CELLS)
    if worth_refining and solution.root is not None and not design.is_logistic:
        (high, low), squares = refine(tally.rows, solution.root, solution.coefficients)
        exact = math.sqrt(squares) <= REFINED_ZERO * column_norms(tally.moments.factor)[-1]
        solution = replace(solution, weights=high[solution.terms], total_loss=0.0 if exact else squares)
    return replace(assemble(document, tally, solution, alpha), low=low, alpha_curve=curve)


def fixed_alpha(document: Document) -> float:
    return 0.0 if document.spec.penalty == "none" else document.spec.alpha or 0.0


def check_rows(document: Document, tally: Tally) -> None:
    """Raise if these rows cannot support the model."""
    spec, design, count = document.spec, tally.rows.design, tally.moments.count
    if tally.unusable:
        raise _why_unusable(document, design)
    terms = design.width - design.first_term
    if not count:
        raise problems.no_rows(spec, has_blanks=bool(tally.blank))
    sizes = np.abs(tally.moments.factor).max(axis=0)
    if ((sizes > 0) & (sizes < 1e-140)).any():  # their squares would underflow
        raise problems.too_large()
    if count == 1 and design.intercept:
        raise problems.one_row(spec)
    if count < terms and (spec.penalty == "none" or spec.alpha == 0):
        raise problems.more_terms_than_rows(spec, terms, count)


def _why_unusable(document: Document, design: Design) -> SlopewiseError:
    rows = used_rows(document)
    for feature in design.columns:
        if feature.log and len(bad := rows[document.data[feature.name].values.take(rows) <= 0]):
            return problems.log_of_non_positive(document.spec, feature.name, int(bad[0]))
    if design.is_logistic and len(np.unique(document.data[design.target.name].values.take(rows))) > 2:
        return problems.not_two_classes(document.spec, too_many=True)
    return problems.too_large()


def assemble(document: Document, tally: Tally, solution: Solution, alpha: float) -> Fit:
    spec, design = document.spec, tally.rows.design
    if not solution.terms.any():
        raise problems.nothing_varies(spec)
    if not has_raw_form(design, solution.coefficients):
        raise problems.too_large()
    model = Model(design, solution.coefficients, confidence=spec.confidence)
    spare_rows = tally.moments.count - len(solution.terms)
    if design.is_logistic:
        model = replace(model, covariance_root=solution.root)
    elif solution.root is not None and spare_rows > 0:
        variance = solution.total_loss / spare_rows
        root = solution.root * math.sqrt(variance)
        model = replace(model, covariance_root=root, residual_variance=variance, degrees_of_freedom=spare_rows)
    return Fit(document, tally, solution, model, alpha, tuple(_warnings(document, tally, solution)))


def _warnings(document: Document, tally: Tally, solution: Solution) -> list[Problem]:
    spec, design, found = document.spec, tally.rows.design, []
    if solution.outcome != "converged":
        found.append((problems.separation if solution.outcome == "separated" else problems.not_converged)(spec))
    if len(solution.terms) < design.width - design.first_term:
        names, kept = design.term_names, set(solution.terms.tolist())
        found.append(
            problems.redundant_terms(spec, [names[term] for term in range(1, design.width) if term not in kept])
        )
    found += [problems.single_level(spec, feature.name) for feature in design.features if not feature.width]
    if not design.is_logistic:
        if design.intercept and not tally.moments.deviations[-1]:
            found.append(problems.constant_target(design.target.name))
        if solution.root is not None and tally.moments.count == len(solution.terms):
            found.append(problems.no_spare_rows())
    if tally.blank:
        found.append(problems.rows_with_blanks(spec, tally.blank))
    return found
