"""The unit of undo: a table with the model asked of it."""

from dataclasses import dataclass, replace
from typing import Self

from .dataset import Dataset
from .spec import ModelSpec


@dataclass(frozen=True, eq=False)
class Document:
    data: Dataset
    spec: ModelSpec

    @classmethod
    def empty(cls) -> Self:
        return cls(Dataset.of_numbers({"x": [], "y": []}), ModelSpec.of("y", "x"))

    def with_data(self, data: Dataset) -> Self:
        return replace(self, data=data)

    def with_spec(self, spec: ModelSpec) -> Self:
        return replace(self, spec=spec)
