"""Where a run stands against the exact fit, in plain words, with the change of settings that would help."""

import math
from dataclasses import dataclass, replace

from ..arrays import Floats
from ..formatting import counted, show
from .landscape import Landscape
from .run import CLOSE_WEIGHTS, Ending, Run
from .settings import SolverSettings


@dataclass(frozen=True)
class Advice:
    label: str  # for a button
    sentence: str
    settings: SolverSettings


@dataclass(frozen=True)
class Standing:
    ending: Ending | None
    headline: str
    detail: str
    advice: Advice | None = None


def standing(run: Run, index: int = -1) -> Standing:
    point, landscape = run.points[index], run.landscape
    steps = counted(point.number, "step")
    if point.ending == "diverged":
        return Standing(point.ending, f"Diverged after {steps}", _why_diverged(run), _advice(run))
    gap = _gap(landscape, run.path[index])
    if point.ending == "converged":
        return Standing(point.ending, f"Converged in {steps}", gap)
    if point.ending == "far":
        return Standing(point.ending, f"Not converged after {steps}", f"It is still far. {gap}", _advice(run))
    headline = f"Step {point.number:,}" if point.number else "At the start"
    if run.ending == "diverged":
        return Standing(
            None, f"{headline}: {'diverging' if point.number else 'will diverge'}", _why_diverged(run), _advice(run)
        )
    if run.ending == "far" and landscape.has_lowest_point:
        total = counted(run.points[-1].number, "step")
        return Standing(None, headline, f"{gap} It will still be far after {total}.", _advice(run))
    return Standing(None, headline, gap)


def race_position(run: Run, number: int) -> str:
    point = run.points[run.index_at(number)]
    verdicts = {"converged": "done in", "diverged": "diverged at", "far": "still far at"}
    if point.ending:
        return f"{run.solver.title}: {verdicts[point.ending]} {point.number:,}"
    return f"{run.solver.title}: {show(point.loss, 4)}"


def _gap(landscape: Landscape, weights: Floats) -> str:
    if not landscape.has_lowest_point:
        return "The classes are separated, so the loss falls for ever and has no lowest point."
    if landscape.distance(weights) <= CLOSE_WEIGHTS:
        return "It matches the exact fit to six digits."
    excess = float(landscape.excess(weights))
    if landscape.is_noiseless:
        return f"The loss is {show(excess, 3)}, and the exact fit's is 0."
    if excess >= landscape.lowest:
        return f"The loss is {show(1 + excess / landscape.lowest, 3)} times the exact fit's."
    share = 100 * excess / landscape.lowest
    return f"The loss is {'under 0.0001' if share < 1e-4 else show(share, 2)}% above the exact fit's."


def _is_unstable(run: Run) -> bool:
    return run.rates is not None and run.rate >= (run.rates.limit or math.inf) * (1 - 1e-9)


def _why_diverged(run: Run) -> str:
    if run.rates and _is_unstable(run):
        limit = show(run.rates.limit, 3)
        return f"The rate {show(run.rate, 3)} is above the stable limit of {limit}, so the steps grow."
    return f"The rate {show(run.rate, 3)} is too large, so the steps overshoot."


def _advice(run: Run) -> Advice | None:
    settings, overshoots = run.settings, run.ending == "diverged" or _is_unstable(run)
    if run.rates and run.rate != run.rates.automatic and (settings.scaled or overshoots):
        rate = show(run.rates.automatic)
        sentence = f"Use a learning rate of {rate}{'' if settings.scaled else ', or turn scaling on'}."
        return Advice(f"Use rate {rate}", sentence, replace(settings, learning_rate=None))
    if not settings.scaled:
        return Advice("Turn scaling on", "Turn scaling on.", replace(settings, scaled=True, learning_rate=None))
    if overshoots:
        rate = show(run.rate / 10)
        lower = replace(settings, learning_rate=float(rate))
        return Advice(f"Use rate {rate}", f"Use a learning rate of {rate}.", lower)
    if settings.solver == "newton" or not run.landscape.has_lowest_point:
        return None
    sentence = "The terms are nearly dependent, which makes a narrow valley: use Newton's method or the exact solver."
    return Advice("Use Newton's method", sentence, replace(settings, solver="newton", learning_rate=None))
