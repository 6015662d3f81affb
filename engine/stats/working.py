"""The textbook calculation of a fit, with this data's numbers. All but the row table comes from the moments."""

import math
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from ..fit import Fit
from ..solvers.arithmetic import bracketed, signed
from .measure import training_errors
from .terms import estimates

ROWS_COPIED = 1000


@dataclass(frozen=True)
class Line:
    """`name = formula = numbers = value`, where `numbers` has a {} for each of `operands`."""

    name: str
    formula: str
    value: float | None
    numbers: str = ""
    operands: tuple[float, ...] = ()

    def worked(self, digits: int) -> str:
        """Everything after the name."""
        shown = (bracketed(value, digits) if at else signed(value, digits) for at, value in enumerate(self.operands))
        result = "undefined" if self.value is None else signed(self.value, digits)
        return " = ".join(part for part in (self.formula, self.numbers.format(*shown), result) if part)


@dataclass(frozen=True)
class Working:
    note: str
    lines: list[Line]


@dataclass(frozen=True, eq=False)
class RowWorking:
    """The first training rows."""

    headings: list[str]
    ids: Ints
    cells: Floats  # a row for each heading
    totals: list[float | None]  # over all training rows


def is_simple(fit: Fit) -> bool:
    return fit.design.width == 2 and not fit.design.is_logistic


def working(fit: Fit) -> Working:
    design, count = fit.design, Line("n", "", fit.count)
    if design.is_logistic:
        note = (
            "No formula gives a logistic model's coefficients: the Solver tab shows the search. p is its probability."
        )
        return Working(note, [count, *_likelihood(fit)])
    if not is_simple(fit):
        how = "lower the penalised loss" if fit.alpha else "solve the normal equations, XᵀX b = Xᵀy"
        note = f"With several terms the coefficients {how}. Choose one x and degree 1 to see a slope worked out."
        return Working(note, [count, *([_mean(fit, "y")] if design.intercept else []), *_errors(fit)])
    note = f"x is {design.term_names[1]}, y is {design.target.label}."
    note += " dx = x − mean x, dy = y − mean y." if design.intercept else " The line passes through the origin."
    return Working(note, [count, *(_line(fit) if design.intercept else _through_origin(fit)), *_errors(fit)])


def _means(fit: Fit) -> tuple[float, float]:
    feature, means = fit.design.features[0], fit.moments.means
    return feature.anchor + feature.scale * float(means[1]), fit.design.target.anchor + float(means[-1])


def _products(fit: Fit) -> tuple[float, float, float]:
    """Sxx, Sxy and Syy: about the means, or about zero without an intercept."""
    factor = fit.moments.factor[int(fit.design.intercept) :]
    x, y = factor[:, 1] * fit.design.features[0].scale, factor[:, -1]
    return float(x @ x), float(x @ y), float(y @ y)


def _mean(fit: Fit, name: str) -> Line:
    mean = _means(fit)[name == "y"]
    return Line(f"mean {name}", f"Σ{name} / n", mean, "{} / {}", (mean * fit.count, fit.count))


def _line(fit: Fit) -> list[Line]:
    (mean_x, mean_y), (sxx, sxy, syy), spare = _means(fit), _products(fit), fit.count - 1
    intercept, slope = estimates(fit).tolist()
    sx, sy = math.sqrt(sxx / spare), math.sqrt(syy / spare)
    r = sxy / math.sqrt(sxx) / math.sqrt(syy) if syy else None
    return [
        _mean(fit, "x"),
        _mean(fit, "y"),
        Line("Sxx", "Σ dx²", sxx),
        Line("Sxy", "Σ dx·dy", sxy),
        _slope(fit, "Sxy", "Sxx"),
        Line("intercept", "mean y − slope × mean x", intercept, "{} − {} × {}", (mean_y, slope, mean_x)),
        Line("Syy", "Σ dy²", syy),
        Line("sx", "√(Sxx / (n − 1))", sx, "√({} / {})", (sxx, spare)),
        Line("sy", "√(Syy / (n − 1))", sy, "√({} / {})", (syy, spare)),
        Line("r", "Sxy / √(Sxx × Syy)", r, "{} / √({} × {})", (sxy, sxx, syy)),
        *([] if r is None or fit.alpha else [Line("slope", "r × sy / sx", slope, "{} × {} / {}", (r, sy, sx))]),
    ]


def _through_origin(fit: Fit) -> list[Line]:
    sxx, sxy, _ = _products(fit)
    return [Line("Σ x²", "", sxx), Line("Σ x·y", "", sxy), _slope(fit, "Σ x·y", "Σ x²")]


def _slope(fit: Fit, above: str, below: str) -> Line:
    (sxx, sxy, _), slope = _products(fit), float(estimates(fit)[1])
    if not fit.alpha:
        return Line("slope", f"{above} / {below}", slope, "{} / {}", (sxy, sxx))
    # The penalty is on the standardised slope, so each part of it carries a power of x's spread.
    spread = fit.design.features[0].scale / float(fit.solution.basis.matrix[1, -1])
    share, strength = fit.document.spec.l1_share, fit.count * fit.alpha
    cut, added = math.copysign(min(strength * share * spread, abs(sxy)), sxy), strength * (1 - share) * spread**2
    formula = f"({above} − lasso's cut) / ({below} + ridge's share)"
    return Line("slope", formula, slope, "({} − {}) / ({} + {})", (sxy, cut, sxx, added))


def _errors(fit: Fit) -> list[Line]:
    errors = training_errors(fit)
    return [
        Line("SSres", "Σ (y − ŷ)²", errors.squares),
        Line("SStot", "Σ (y − mean y)²" if fit.design.intercept else "Σ y²", errors.total_squares),
        Line("MSE", "SSres / n", errors.mse, "{} / {}", (errors.squares, fit.count)),
        Line("RMSE", "√MSE", errors.rmse, "√{}", (errors.mse,)),
        Line("R²", "1 − SSres / SStot", errors.r2, "1 − {} / {}", (errors.squares, errors.total_squares)),
    ]


def _likelihood(fit: Fit) -> list[Line]:
    total = fit.solution.total_loss
    return [
        Line("surprise", "−Σ (y ln p + (1 − y) ln(1 − p))", total),
        Line("log-loss", "surprise / n", total / fit.count, "{} / {}", (total, fit.count)),
    ]


def row_working(fit: Fit, most: int) -> RowWorking:
    ids, values = _first_rows(fit, most)
    design, total = fit.design, fit.solution.total_loss
    scores, mean_y = fit.model.coefficients @ values[:-1], _means(fit)[1]
    y, columns = values[-1] + design.target.anchor, dict[str, tuple[Floats, float | None]]()
    if is_simple(fit):
        feature, (sxx, sxy, syy) = design.features[0], _products(fit)
        x = feature.anchor + feature.scale * values[1]
        columns = {"x": (x, _means(fit)[0] * fit.count), "y": (y, mean_y * fit.count)}
        if design.intercept:
            dx, dy = feature.scale * (values[1] - fit.moments.means[1]), values[-1] - fit.moments.means[-1]
            columns |= {"dx": (dx, 0), "dy": (dy, 0), "dx²": (dx * dx, sxx), "dx·dy": (dx * dy, sxy)}
            columns["dy²"] = (dy * dy, syy)
        else:
            columns |= {"x²": (x * x, sxx), "x·y": (x * y, sxy)}
    columns["y"] = (y, mean_y * fit.count)
    if design.is_logistic:
        loss = fit.model.loss
        columns |= {"log-odds": (scores, None), "p": (loss.mean(scores), None)}
        columns["surprise"] = (loss.value(scores, y), total)
    else:
        residuals = values[-1] - scores if total else np.zeros(len(y))
        columns |= {"ŷ": (scores + design.target.anchor, None), "y − ŷ": (residuals, None)}
        columns["(y − ŷ)²"] = (residuals**2, total)
    # With every row in sight the sums are theirs: whole numbers then add up to 89, not the moments' 89.00000000000003.
    is_whole = len(ids) == fit.count
    totals = [float(cells.sum()) if is_whole and known else known for cells, known in columns.values()]
    return RowWorking(list(columns), ids, np.array([cells for cells, _ in columns.values()]), totals)


def _first_rows(fit: Fit, most: int) -> tuple[Ints, Floats]:
    rows, blocks = fit.tally.rows, []
    for index in rows.chunk_indexes:
        blocks.append(rows.block(index))
        if sum(len(block.target) for block in blocks) >= min(most, fit.count):
            break
    ids = np.concatenate([block.ids[:most] for block in blocks])
    return ids[:most], np.hstack([block.values[:, :most] for block in blocks])[:, :most]


def as_text(fit: Fit) -> str:
    """For the clipboard, with every digit: the lines, then the row table with tabs between its cells."""
    worked, table = working(fit), row_working(fit, ROWS_COPIED)
    lines = [worked.note, *(f"{line.name} = {line.worked(15)}" for line in worked.lines), ""]
    lines.append("\t".join(["row", *table.headings]))
    for row, cells in zip(table.ids.tolist(), table.cells.T.tolist(), strict=True):
        lines.append("\t".join([str(row + 1), *map(repr, cells)]))
    label = "sum" if len(table.ids) == fit.count else f"sum of all {fit.count} rows"
    lines.append("\t".join([label, *("" if total is None else repr(float(total)) for total in table.totals)]))
    return "\n".join(lines) + "\n"
