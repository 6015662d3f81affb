"""The term and model tables laid out for people, shared by the text, LaTeX, workbook and report."""

from collections.abc import Callable
from dataclasses import dataclass

from ..formatting import show
from ..stats.describe import notes
from ..stats.summary import METRICS
from .results import Results

# Below this a p-value has underflowed, and is not truly 0.
SMALLEST_P = 1e-300


@dataclass(frozen=True)
class Table:
    header: list[str]
    rows: list[tuple[str, list[float | None]]]

    def shown(self, number: Callable[[float | None], str] = show) -> list[list[str]]:
        """The body as text."""
        return [
            [
                name,
                *(
                    f"<{number(SMALLEST_P)}" if value == 0 and (title == "p" or name == "p of F") else number(value)
                    for title, value in zip(self.header[1:], values, strict=True)
                ),
            ]
            for name, values in self.rows
        ]


def coefficient_table(results: Results) -> Table:
    """Without the columns that no term has, as in a penalised fit."""
    level = f"{results.fit.model.confidence * 100:.10g}%"
    titles = {
        "estimate": "Estimate",
        "std_error": "Std. error",
        "statistic": "z" if results.fit.design.is_logistic else "t",
        "p_value": "p",
        "ci_low": f"{level} low",
        "ci_high": f"{level} high",
        "odds_ratio": "Odds ratio",
    }
    keys = [key for key in titles if any(getattr(term, key) is not None for term in results.terms)]
    rows = [(term.name, [getattr(term, key) for key in keys]) for term in results.terms]
    return Table(["Term", *(titles[key] for key in keys)], rows)


def metric_table(results: Results) -> Table:
    train, test = results.metrics.train, results.metrics.test
    sides = [train, test] if test else [train]
    keys = [key for key in METRICS if train.get(key) is not None or (key == "r2" and key in train)]
    rows = [(METRICS[key].label, [side.get(key) for side in sides]) for key in keys]
    return Table(["Metric", "Train", "Test"] if test else ["Metric", "Value"], rows)


def remarks(results: Results) -> list[str]:
    found = notes(results.fit)
    if folded := results.cross_validation:
        found.append(
            f"Cross-validated {METRICS[folded.metric].label} over {len(folded.folds)} folds: "
            f"{show(folded.mean)}, with standard error {show(folded.std_error, 3)}."
        )
    return found
