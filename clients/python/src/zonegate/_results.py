"""JSON for whatever a tool may return or raise. It never fails, and keeps the text that a model could be shown."""

import datetime
import math
from collections import deque
from collections.abc import Callable, Mapping, Set, ValuesView
from contextlib import suppress
from decimal import Decimal
from enum import Enum
from pathlib import PurePath
from typing import Any
from uuid import UUID

from ._records import fields_of, is_pydantic, unused_key
from ._types import LARGEST_EXACT_INT, JsonObject

DEEPEST = 48


def result_as_json(result: object) -> tuple[Any, list[Any]]:
    """Gives the result, and apart from it the parts that lay too deep."""
    reader = _Reader()
    shown = reader.read(result, 0)
    deep_parts = []
    while reader.too_deep:
        deep_parts.append(reader.read(reader.too_deep.pop(), 0))
    return shown, deep_parts


class _Reader:
    def __init__(self) -> None:
        self.too_deep: list[object] = []
        # It holds each object, since the id of one that was freed can be used again.
        self._seen: dict[int, object] = {}

    def read(self, value: Any, depth: int) -> Any:
        try:
            return self._read(value, depth)
        except Exception:
            return _text(repr, value) or _text(str, value) or "unreadable"

    def _read(self, value: Any, depth: int) -> Any:
        if value is None or type(value) in (str, bool):
            return value
        if isinstance(value, Enum):
            return self.read(value.value, depth + 1)
        if isinstance(value, str):
            return str.__str__(value)
        if isinstance(value, int):
            # `str` refuses an int of more than 4,300 digits.
            return int(value) if abs(value) <= LARGEST_EXACT_INT else str(Decimal(value))
        if isinstance(value, float):
            return float(value) if math.isfinite(value) else str(value)
        if isinstance(value, bytes | bytearray | memoryview):
            return bytes(value).decode("utf-8", "replace")
        if isinstance(value, datetime.date | datetime.time):
            return str(value.isoformat())
        if isinstance(value, Decimal | PurePath | UUID) or is_pydantic(value, "AnyUrl"):
            return str(value)
        if depth >= DEEPEST:
            self.too_deep.append(value)
            return None
        # An object that occurs twice is written once, which also ends cycles.
        if id(value) in self._seen:
            return None
        self._seen[id(value)] = value
        return self._read_parts(value, depth + 1)

    def _read_parts(self, value: Any, depth: int) -> Any:
        if isinstance(value, Mapping):
            return self._read_mapping(value, depth)
        if isinstance(value, BaseException):
            return self._read_mapping(_parts_of_error(value), depth)
        if is_pydantic(value, "RootModel"):
            return self.read(value.root, depth)
        if (fields := fields_of(value)) is not None:
            return self._read_mapping(fields, depth)
        # Not any iterable: reading a generator or a cursor would take its items from the caller.
        if isinstance(value, list | tuple | deque | Set | ValuesView):
            return [self.read(item, depth) for item in list(value)]
        return self._read_object(value, depth)

    def _read_mapping(self, mapping: Mapping[Any, Any], depth: int) -> JsonObject:
        shown: JsonObject = {}
        for key, item in list(mapping.items()):
            name = key if type(key) is str else str(self.read(key, depth))
            shown[unused_key(name, shown)] = self.read(item, depth)
        return shown

    def _read_object(self, value: Any, depth: int) -> Any:
        as_str, as_repr = _text(str, value), _text(repr, value)
        kind: Any = type(value)
        if as_str and as_repr and kind.__repr__ is not object.__repr__:
            return as_str if as_str == as_repr else [as_str, as_repr]
        names = [*getattr(value, "__dict__", ()), *getattr(value, "__slots__", ())]
        public = {name: getattr(value, name, None) for name in names if not name.startswith("_")}
        return [as_str or as_repr or "unreadable", self._read_mapping(public, depth)]


def _parts_of_error(error: BaseException) -> JsonObject:
    message = _text(str, error)
    details = [
        *(arg for arg in error.args if not (isinstance(arg, str) and arg == message)),
        *getattr(error, "__notes__", ()),
        *filter(None, [error.__cause__ or error.__context__]),
    ]
    return {"error": message or type(error).__name__, **({"details": details} if details else {})}


def _text(show: Callable[[object], str], value: object) -> str:
    with suppress(Exception):
        return str.__str__(show(value))
    return ""
