"""Arguments as JSON that shows all that the tool will get. What has no such form is refused."""

import copy
import datetime
import math
from collections import OrderedDict
from collections.abc import Mapping
from decimal import Decimal
from enum import Enum
from pathlib import PosixPath, PurePosixPath, PureWindowsPath, WindowsPath
from typing import Any
from uuid import UUID

from ._records import fields_of, is_pydantic
from ._types import LARGEST_EXACT_INT, JsonObject

DEEPEST = 64
SHOWN_AS_TEXT = (PosixPath, PurePosixPath, WindowsPath, PureWindowsPath, UUID, datetime.timedelta)


def private_copy(args: Mapping[str, Any]) -> dict[str, Any]:
    """A copy that nobody else can change between the check and the run."""
    # First, because its errors name the argument.
    args_as_json(args)
    return copy.deepcopy(dict(args))


def args_as_json(args: Mapping[str, Any]) -> JsonObject:
    return _object(args, "args", 0)


def _json(value: Any, place: str, depth: int) -> Any:
    # Exact types only: a subclass can show one thing and do another.
    kind = type(value)
    if value is None or kind in (str, bool):
        return value
    if kind is int:
        return value if abs(value) <= LARGEST_EXACT_INT else str(value)
    if kind in (float, Decimal):
        return _number(value, place)
    if kind in (bytes, bytearray):
        return value.decode("utf-8", "surrogateescape")
    if kind in (datetime.datetime, datetime.date, datetime.time):
        return value.isoformat()
    if kind in SHOWN_AS_TEXT:
        return str(value)
    if depth >= DEEPEST:
        raise ValueError(f"An argument holds itself, or is nested deeper than {DEEPEST} levels.")
    if kind in (dict, OrderedDict):
        return _object(value, place, depth)
    if kind in (list, tuple, set, frozenset):
        items = [_json(item, f"{place}[{index}]", depth + 1) for index, item in enumerate(value)]
        # An approval is for the exact call, and a set's order differs between processes.
        return items if kind in (list, tuple) else sorted(items, key=repr)
    if isinstance(value, Enum):
        return _json(value.value, place, depth + 1)
    if is_pydantic(value, "AnyUrl"):
        return str(value)
    fields = fields_of(value)
    if fields is None:
        raise TypeError(f"{place} is a {kind.__name__}, which Zonegate cannot read in full. Pass plain data.")
    if is_pydantic(value, "RootModel") and list(fields) == ["root"]:
        return _json(fields["root"], place, depth + 1)
    return _object(fields, place, depth)


def _number(value: float | Decimal, place: str) -> float | str:
    if not math.isfinite(value):
        raise ValueError(f"{place} is not a finite number.")
    is_exact = isinstance(value, float) or Decimal(repr(float(value))) == value
    return float(value) if is_exact else str(value)


def _object(mapping: Mapping[Any, Any], place: str, depth: int) -> JsonObject:
    shown: JsonObject = {}
    for key, item in mapping.items():
        name = _json(key, f"A key of {place}", depth + 1)
        if type(name) not in (str, int) or str(name) in shown:
            raise TypeError(f"The keys of {place} must be distinct as text.")
        shown[str(name)] = _json(item, f"{place}.{name}", depth + 1)
    return shown
