"""Frozen dataclasses to plain JSON values and back, with every field checked on the way in."""

from typing import Any, TypeVar

import msgspec

from ..problems import SlopewiseError

T = TypeVar("T")


def to_record(obj: object) -> Any:
    """What `json.dumps` can write. NumPy arrays become lists; NaN and infinity become None."""
    return msgspec.json.decode(msgspec.json.encode(obj, enc_hook=_from_numpy))


def from_record(cls: type[T], value: object) -> T:
    """Missing fields take their defaults and unknown ones are ignored. `__post_init__` may add checks:
    its ValueError, like a wrong type, becomes a SlopewiseError that names the field."""
    try:
        return msgspec.convert(value, cls)
    except msgspec.ValidationError as error:
        raise SlopewiseError("bad-record", f"The file is damaged: {error}. Use another copy of it.") from error


def _from_numpy(value: Any) -> Any:
    return value.tolist()
