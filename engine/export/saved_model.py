"""The JSON format, which is also the saved model. docs/export.md specifies it."""

import json
import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from .. import __version__, limits
from ..files import problems
from ..files.records import from_record, to_record
from ..model.design import Design, Feature
from ..model.model import Model
from ..problems import SlopewiseError
from ..stats.describe import notes
from .equation import exact_equation
from .formats import Export
from .results import Results

FORMAT_VERSION = 1
MAX_MODEL_BYTES = 500_000_000


@dataclass(frozen=True)
class _SavedModel:
    """A Model with lists for arrays."""

    design: Design
    coefficients: list[float]
    covariance_root: list[list[float]] | None
    residual_variance: float
    degrees_of_freedom: int | None
    confidence: float
    ranges: tuple[tuple[float, float], ...]

    def __post_init__(self) -> None:
        design, root = self.design, self.covariance_root
        for feature in design.features:
            _check_feature(feature)
        _check_target(design.target)
        _require(0 < len({feature.name for feature in design.features}) == len(design.features), "predictors repeat")
        _require(len(self.coefficients) == design.width, "the coefficients do not match the terms")
        _require(len(self.ranges) == len(design.features), "the ranges do not match the predictors")
        if root is not None:
            _require(len(root) == design.width and len(set(map(len, root))) == 1, "the covariance has the wrong shape")
            _require(bool(np.isfinite(root).all()) and len(root[0]) > 0, "the covariance is not finite")
        _require(all(map(math.isfinite, self.coefficients)), "a coefficient is not finite")
        _require(0 <= self.residual_variance < math.inf, "the residual variance is negative")
        _require(self.degrees_of_freedom is None or 0 < self.degrees_of_freedom < 2**53, "bad degrees of freedom")
        _require(0 < self.confidence < 1, "the confidence level is not between 0 and 1")


@dataclass(frozen=True)
class _File:
    model: _SavedModel


def render(results: Results) -> Export:
    fit = results.fit
    record = {
        "format_version": FORMAT_VERSION,
        "written_by": f"Slopewise {__version__}",
        "source": results.source.encode(errors="replace").decode(),  # a file's name need not be valid text
        "target": fit.design.target.name,
        "positive_class": fit.design.target.levels[1] if fit.design.is_logistic else None,
        "equation": exact_equation(fit),
        "terms": results.terms,
        "metrics": results.metrics,
        "alpha": fit.alpha,
        "cross_validation": results.cross_validation,
        "checks": _checks(results) if results.with_checks else {},
        "problems": [{"code": problem.code, "message": problem.message} for problem in results.problems],
        "notes": notes(fit),
        "settings": fit.document.spec,
        "model": fit.model,
    }
    return Export.of_text(json.dumps(to_record(record), indent=2, allow_nan=False))


def _checks(results: Results) -> object:
    from ..stats.checks import checks_record

    return checks_record(results.checks)


def load_model(path: Path) -> Model:
    try:
        problems.check_bytes(path.stat().st_size, MAX_MODEL_BYTES, "The model file")
        record = json.loads(path.read_bytes())
    except OSError as error:
        raise problems.cannot_read(path, error) from error
    except (ValueError, RecursionError) as error:
        raise _not_a_model(path) from error
    version = record.get("format_version") if isinstance(record, dict) else None
    if not isinstance(version, int) or version < 1:
        raise _not_a_model(path)
    if version > FORMAT_VERSION:
        raise SlopewiseError(
            "newer-model",
            f"“{path.name}” was saved by a newer Slopewise (format version {version}; this one reads "
            f"{FORMAT_VERSION}). Update Slopewise, or fit the model again.",
        )
    saved = from_record(_File, record).model
    root = None if saved.covariance_root is None else np.array(saved.covariance_root)
    inference = saved.residual_variance, saved.degrees_of_freedom, saved.confidence
    return Model(saved.design, np.array(saved.coefficients), root, *inference, saved.ranges)


def _not_a_model(path: Path) -> SlopewiseError:
    return SlopewiseError(
        "not-a-model",
        f"“{path.name}” is damaged, or is not a saved model. Make one with “slopewise fit FILE --format json”, "
        "or export JSON from the window.",
    )


def _check_feature(feature: Feature) -> None:
    levels, is_category = feature.levels, feature.kind == "category"
    _require(1 <= feature.degree <= (1 if feature.is_dummies else limits.MAX_DEGREE), "a degree is out of range")
    _require(bool(levels) == is_category and len(set(levels)) == len(levels), "a predictor has the wrong levels")
    _require(len(levels) <= limits.MAX_LEVELS, "a predictor has too many levels")
    _require(feature.reference is None or feature.reference in levels, "a reference is not among the levels")
    _require((feature.unit is not None) == (feature.kind == "date"), "a unit does not suit its column")
    _require(not feature.log or feature.kind == "number", "a logarithm does not suit its column")
    _require(math.isfinite(feature.anchor) and 0 < feature.scale < math.inf, "an anchor or scale is out of range")
    if feature.fill is not None:
        _require(feature.fill in range(len(levels)) if levels else math.isfinite(feature.fill), "a fill is wrong")


def _check_target(target: Feature) -> None:
    _require(len(target.levels) in (0, 2) and math.isfinite(target.anchor) and not target.unit, "the target is wrong")


def _require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise ValueError(otherwise)
