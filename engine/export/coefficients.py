"""The term table as CSV."""

import io
from dataclasses import fields

from ..data.column import Column
from ..data.dataset import Dataset
from ..files.table_writer import write_csv
from ..stats.terms import Term
from .formats import Export
from .results import Results


def render(results: Results) -> Export:
    terms = results.terms
    keys = [field.name for field in fields(Term)[1:] if field.name != "odds_ratio" or results.fit.design.is_logistic]
    names = Column.of_labels("name", [term.name for term in terms])
    stream = io.BytesIO()
    write_csv(stream, Dataset.of([names, *(Column.of(key, [getattr(term, key) for term in terms]) for key in keys)]))
    return Export(stream.getvalue())
