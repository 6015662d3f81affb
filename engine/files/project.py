"""The .slopewise file: a zip of one JSON description and raw little-endian arrays. docs/files.md specifies it."""

import json
import lzma
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from .. import limits
from ..data.chunked import Chunked
from ..data.column import Column, Kind
from ..data.dataset import DELETED, EXCLUDED, TEST, Dataset
from ..data.document import Document
from ..data.spec import ModelSpec
from ..problems import SlopewiseError
from ..progress import checkpoint
from . import problems
from .atomic import atomic_write
from .records import from_record, to_record

PROJECT_SUFFIX = ".slopewise"
FORMAT_VERSION = 1

_DESCRIPTION, _FLAGS = "project.json", "flags.u8"
_STEP_CHUNKS = 128
_STEP_BYTES = 1 << 22
# What zipfile and json raise on bytes that are not what they should be.
_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, KeyError, ValueError, RuntimeError)


@dataclass(frozen=True)
class Project:
    document: Document
    settings: Mapping[str, object]


@dataclass(frozen=True)
class _Version:
    format_version: int


@dataclass(frozen=True)
class _ColumnEntry:
    name: str
    kind: Kind
    levels: tuple[str, ...]


@dataclass(frozen=True)
class _Description(_Version):
    rows: int
    columns: tuple[_ColumnEntry, ...]
    model: ModelSpec
    settings: dict[str, Any]


def save_project(path: Path, document: Document, settings: Mapping[str, object]) -> None:
    data = document.data
    problems.check_size(data.size, len(data.columns))
    entries = tuple(_ColumnEntry(column.name, column.kind, column.levels) for column in data.columns)
    description = _Description(FORMAT_VERSION, data.size, entries, document.spec, dict(settings))
    with atomic_write(path) as stream, zipfile.ZipFile(stream, "w") as archive:
        # A bare ZipInfo has a fixed date, so the same work gives the same bytes.
        archive.writestr(zipfile.ZipInfo(_DESCRIPTION), json.dumps(to_record(description), indent=1))
        _write_array(archive, _FLAGS, data.flags, "u1")
        for at, column in enumerate(data.columns):
            checkpoint(at / len(data.columns))
            _write_array(archive, _column_entry(at), column.values, "<f8")


def load_project(path: Path) -> Project:
    try:
        stream = path.open("rb")
    except OSError as error:
        raise problems.cannot_read(path, error) from error
    try:
        with stream, zipfile.ZipFile(stream) as archive:
            return _read(archive)
    except (*_DAMAGE, OverflowError) as error:
        raise SlopewiseError(
            "damaged-project", f"“{path.name}” is damaged, or is not a Slopewise project ({error}). Use another copy."
        ) from error


def _column_entry(at: int) -> str:
    return f"columns/{at}.f64"


def _write_array(archive: zipfile.ZipFile, name: str, values: Chunked[Any], dtype: str) -> None:
    with archive.open(zipfile.ZipInfo(name), "w", force_zip64=len(values) > 10**8) as entry:
        for start in range(0, len(values.chunks), _STEP_CHUNKS):
            checkpoint()
            entry.write(np.concatenate(values.chunks[start : start + _STEP_CHUNKS], dtype=dtype).tobytes())


def _read_array(archive: zipfile.ZipFile, name: str, rows: int, dtype: str) -> NDArray[Any]:
    _require(archive.getinfo(name).file_size == rows * np.dtype(dtype).itemsize, f"{name} has the wrong size")
    array = np.empty(rows, dtype)
    room = array.view(np.uint8)
    with archive.open(name) as entry:
        for start in range(0, len(room), _STEP_BYTES):
            checkpoint()
            part = room[start : start + _STEP_BYTES]
            read = entry.read(len(part))
            _require(len(read) == len(part), f"{name} is cut short")
            part[:] = np.frombuffer(read, np.uint8)
    return array


def _read(archive: zipfile.ZipFile) -> Project:
    unpacked = sum(entry.file_size for entry in archive.infolist())
    problems.check_bytes(unpacked, limits.MAX_PROJECT_BYTES, "Unpacked, the project")
    with archive.open(_DESCRIPTION) as entry:
        record = msgspec.json.decode(entry.read(archive.getinfo(_DESCRIPTION).file_size))
    version = from_record(_Version, record).format_version
    if version > FORMAT_VERSION:
        raise SlopewiseError(
            "newer-project",
            f"This project was saved by a newer Slopewise (format {version}; this one reads up to {FORMAT_VERSION}). "
            "Update Slopewise to open it.",
        )
    description = from_record(_Description, record)
    rows, entries = description.rows, description.columns
    _require(version >= 1 and rows >= 0, "the version or the number of rows is impossible")
    problems.check_size(rows, max(1, len(entries)))
    names = {entry.name for entry in entries}
    _require(len(names) == len(entries), "two columns share a name")
    _check_model(description.model, names)

    flags = _read_array(archive, _FLAGS, rows, "u1")
    _require(flags.max(initial=0) <= TEST | EXCLUDED | DELETED, "a row has an unknown flag")
    columns = []
    for at, described in enumerate(entries):
        checkpoint(at / len(entries))
        columns.append(_checked_column(described, _read_array(archive, _column_entry(at), rows, "<f8")))
    return Project(Document(Dataset(tuple(columns), Chunked.of(flags)), description.model), description.settings)


def _checked_column(entry: _ColumnEntry, values: NDArray[Any]) -> Column:
    _require(not np.isinf(values).any(), f"“{entry.name}” holds infinity")
    if entry.kind == "category":
        codes = values[~np.isnan(values)]
        known = (codes >= 0) & (codes < len(entry.levels)) & (codes == np.floor(codes))
        _require(known.all() and len(set(entry.levels)) == len(entry.levels), f"“{entry.name}” has bad levels")
    return Column.of(entry.name, values, entry.kind, entry.levels)


def _check_model(spec: ModelSpec, names: set[str]) -> None:
    _require(names.issuperset(spec.column_names), "the model uses a column that is not there")
    in_range = {
        "predictors": len(set(spec.predictor_names)) == len(spec.predictors),
        "degree": 1 <= spec.degree <= limits.MAX_DEGREE,
        "alpha": spec.alpha is None or spec.alpha >= 0,
        "l1_ratio": 0 <= spec.l1_ratio <= 1,
        "confidence": 0 < spec.confidence < 1,
        "threshold": 0 <= spec.threshold <= 1,
        "test_size": 0 <= spec.test_size < 1,
        "seed": 0 <= spec.seed < 2**32,
        "folds": 2 <= spec.folds <= 255,
    }
    for field, holds in in_range.items():
        _require(holds, f"the model's {field} is out of range")


def _require(holds: object, otherwise: str) -> None:
    if not holds:
        raise ValueError(otherwise)
