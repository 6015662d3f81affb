"""The export formats. Each is a module with `render(results) -> Export`, imported only when it is chosen."""

from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING, Self

if TYPE_CHECKING:
    from .results import Results


@dataclass(frozen=True)
class Export:
    content: bytes
    note: str = ""  # what the user must know to use it

    @classmethod
    def of_text(cls, text: str, note: str = "") -> Self:
        return cls(text.rstrip("\n").encode(errors="replace") + b"\n", note)


@dataclass(frozen=True)
class Format:
    name: str
    title: str
    suffix: str
    module: str
    about: str
    has_checks: bool = False

    def render(self, results: "Results") -> Export:
        exported: Export = import_module(f".{self.module}", __package__).render(results)
        return exported


FORMATS = {
    each.name: each
    for each in (
        Format("text", "Summary", ".txt", "text", "The equation, coefficients and metrics as plain text.", True),
        Format("json", "JSON model", ".json", "saved_model", "Every figure, and all that prediction needs.", True),
        Format("csv", "CSV coefficients", ".csv", "coefficients", "A row for each term, with every digit."),
        Format(
            "xlsx", "Excel workbook", ".xlsx", "workbook", "The tables, and a sheet that predicts as you type.", True
        ),
        Format("excel-formula", "Spreadsheet formula", ".txt", "spreadsheet", "One cell, for Excel or LibreOffice."),
        Format("python", "Python function", ".py", "python", "A function predict(row), with nothing to install."),
        Format("sql", "SQL query", ".sql", "sql", "Predicts each row of a table named data."),
        Format("script", "Script to refit", ".py", "script", "Fits the same model in statsmodels or scikit-learn."),
        Format("latex", "LaTeX", ".tex", "latex", "The equation and tables, to paste into a paper."),
        Format("html", "HTML report", ".html", "report", "One page with the tables, plots and checks.", True),
    )
}
