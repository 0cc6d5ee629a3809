"""The defaults that a framework would fill in only after the check."""

import copy
import functools
import json
from collections.abc import Mapping
from typing import Any, NamedTuple

from ._arguments import args_as_json, private_copy
from ._client import Session
from ._records import is_pydantic
from ._types import JsonObject


class Filled(NamedTuple):
    checked: JsonObject
    """With every default."""
    passed: JsonObject
    """With those that a factory made, since it may make another the next time."""


def with_defaults(
    args: JsonObject, properties: Mapping[str, Any], model: Any, call: tuple[Session, str, str]
) -> Filled:
    """`properties` are those of the tool's JSON schema, and `model` is the pydantic model behind it, if it has one."""
    given = private_copy(args)
    parsed = None
    if hasattr(model, "model_validate"):
        session, tool, call_id = call
        kept = _kept_for(session.aio._settings.name, tool, call_id, json.dumps(args_as_json(given), sort_keys=True))
        if not kept:
            kept.append(_parsed(model, given))
        parsed = kept[0]
    defaults = {
        name: schema["default"]
        for name, schema in properties.items()
        if isinstance(schema, dict) and schema.get("default") is not None
    }
    return Filled(defaults | _filled(given, parsed, plain_too=True), _filled(given, parsed, plain_too=False))


@functools.lru_cache(maxsize=1000)
def _kept_for(*_call: str) -> list[Any]:
    """A call's factories run once, so that the check after a pause sees what the user approved."""
    return []


def _parsed(model: Any, given: JsonObject) -> Any:
    try:
        return model.model_validate(copy.deepcopy(given))
    except ValueError:
        # The framework will not run it either.
        return None


def _filled(given: Any, parsed: Any, *, plain_too: bool) -> Any:
    from pydantic_core import to_jsonable_python

    fill = functools.partial(_filled, plain_too=plain_too)
    if isinstance(given, list) and isinstance(parsed, list | tuple) and len(given) == len(parsed):
        return list(map(fill, given, parsed))
    if isinstance(given, dict) and isinstance(parsed, dict):
        return {key: fill(item, parsed.get(key)) for key, item in given.items()}
    if not (isinstance(given, dict) and is_pydantic(parsed, "BaseModel")):
        return given
    filled = dict(given)
    for name, field in type(parsed).model_fields.items():
        key = field.validation_alias if isinstance(field.validation_alias, str) else name
        value = getattr(parsed, name)
        if name in parsed.model_fields_set:
            filled |= {each: fill(given[each], value) for each in {key, name} & given.keys()}
        elif (plain_too or field.default_factory) and value not in (None, [], {}):
            filled[key] = to_jsonable_python(value)
    return filled
