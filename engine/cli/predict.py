"""`slopewise predict`: a saved model on new rows."""

from pathlib import Path

import click

from ..files.options import ReadOptions
from .output import destination, output_option, spare_inputs, warn
from .reading import reading_options


@click.command()
@click.argument("model", metavar="MODEL.json", type=click.Path(path_type=Path))
@click.argument("file", type=click.Path(path_type=Path))
@output_option
@reading_options
def predict(model: Path, file: Path, output: Path | None, options: ReadOptions) -> None:
    """Predict each row of FILE with a saved model.

    MODEL.json comes from `fit --format json`. The result is CSV: the input columns, then prediction, lower and upper.
    """
    from ..export.predictions import predict_file
    from ..export.saved_model import load_model
    from ..files.table_writer import write_csv, write_table

    spare_inputs(output, model, file)
    as_workbook = output is not None and output.suffix.lower() == ".xlsx"
    table, problems = predict_file(load_model(model), file, options, as_written=not as_workbook)
    warn(problems)
    if output and as_workbook:
        write_table(output, table)
        return
    with destination(output) as stream:
        write_csv(stream, table)
