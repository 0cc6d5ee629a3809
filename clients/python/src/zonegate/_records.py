import dataclasses
import sys
from typing import Any


def is_pydantic(value: object, class_name: str) -> bool:
    # It is no dependency: if nobody has imported it, no value is one of its own.
    pydantic = sys.modules.get("pydantic")
    return pydantic is not None and isinstance(value, getattr(pydantic, class_name, ()))


def is_pydantic_field(value: object) -> bool:
    return isinstance(value, getattr(sys.modules.get("pydantic.fields"), "FieldInfo", ()))


def fields_of(value: Any) -> dict[str, Any] | None:
    """All that a dataclass, a named tuple or a pydantic model holds. Its own serializer might leave some out."""
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        return dict(zip(value._fields, value, strict=True))
    if is_pydantic(value, "BaseModel"):
        parts = [vars(value), value.__pydantic_extra__ or {}, value.__pydantic_private__ or {}]
        fields: dict[str, Any] = {}
        for part in parts:
            for name, item in part.items():
                fields[unused_key(name, fields)] = item
        return fields
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        declared = {field.name: getattr(value, field.name, None) for field in dataclasses.fields(value)}
        return declared | getattr(value, "__dict__", {})
    return None


def unused_key(key: str, taken: dict[str, Any]) -> str:
    while key in taken:
        key = f"{key} {len(taken)}"
    return key
