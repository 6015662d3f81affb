"""`slopewise inspect`: how a file was read."""

import json
from pathlib import Path

import click

from ..data.column import date_text
from ..data.summary import ColumnSummary, in_words, summarise_column
from ..files.options import ReadOptions
from ..formatting import counted
from .reading import load, reading_options


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--format", "form", type=click.Choice(["text", "json"]), default="text", show_default=True)
@reading_options
def inspect(file: Path, form: str, options: ReadOptions) -> None:
    """Show each column's kind, blanks and summary."""
    document, problems = load(file, options)
    rows = len(document.data.live_rows())
    summaries = [summarise_column(document.data, name) for name in document.data.names]
    if form == "json":
        report = {
            "rows": rows,
            "columns": [_record(summary) for summary in summaries],
            "problems": [{"code": problem.code, "message": problem.message} for problem in problems],
        }
        click.echo(json.dumps(report, indent=2, allow_nan=False))
        return
    width = max(map(len, ["column", *document.data.names]))
    click.echo(f"{counted(rows, 'row')}, {counted(len(summaries), 'column')}\n")
    click.echo(f"{'column':{width}}  {'kind':8}  {'blanks':>9}  summary")
    for summary in summaries:
        click.echo(f"{summary.name:{width}}  {summary.kind:8}  {summary.blanks:9,}  {in_words(summary)}")


def _record(summary: ColumnSummary) -> dict[str, object]:
    figures: dict[str, object] = dict.fromkeys(("mean", "sd", "min", "max", "levels"))
    if summary.kind == "number":
        figures |= {"mean": summary.mean, "sd": summary.sd, "min": summary.min, "max": summary.max}
    elif summary.kind == "category":
        figures["levels"] = len(summary.levels)
    elif summary.min is not None and summary.max is not None:
        figures |= {"min": date_text(summary.min), "max": date_text(summary.max)}
    return {"name": summary.name, "kind": summary.kind, "missing": summary.blanks} | figures
