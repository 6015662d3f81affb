"""Fit -> the Fit that an iterative solver arrives at."""

from dataclasses import replace

from ..fit import Fit, assemble
from ..problems import Problem, SlopewiseError
from .landscape import Landscape
from .run import CLOSE_WEIGHTS, IN_FULL, Goal, Run
from .settings import SolverSettings
from .solution import Solution
from .standing import standing


def descend(fit: Fit, settings: SolverSettings, goal: Goal = IN_FULL) -> Fit:
    """Run the solver to its end. The result holds the solver's own coefficients, and is not measured."""
    landscape = Landscape(fit, settings.scaled)
    run = Run(landscape, settings, goal=goal).finish()
    result, weights = standing(run), run.path[-1]
    words = f"{result.headline.lower()}. {result.detail} {result.advice.sentence if result.advice else ''}".strip()
    if run.ending == "diverged":
        raise SlopewiseError("diverged", f"{run.solver.title} {words}")
    total = landscape.loss.expand(weights).value * fit.count * (1 if fit.design.is_logistic else 2)
    if not fit.solution.total_loss and landscape.distance(weights) <= CLOSE_WEIGHTS:
        total = 0.0  # the points lie on the line: what is left is rounding, not noise to draw inferences from
    arrived = run.ending == "converged"
    solution = Solution(landscape.basis, weights, total, fit.solution.root if arrived else None, fit.solution.outcome)
    found = replace(assemble(fit.document, fit.tally, solution, fit.alpha), alpha_curve=fit.alpha_curve)
    if arrived:
        return found
    problem = Problem("not-converged", f"{run.solver.title} has {words} These coefficients are not the best fit.")
    return replace(found, solution=replace(solution, outcome="unconverged"), problems=(problem, *found.problems))
