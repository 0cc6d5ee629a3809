"""Events, cut to fit the sidecar's limits."""

from collections.abc import Iterator, Sequence
from typing import Any

from ._results import result_as_json
from ._transport import encode
from ._types import JsonObject

# The sidecar counts in UTF-16, where a character may be two.
PIECE_CHARS = 500_000
# Longer than the longest URL, so that each value is whole in some piece.
OVERLAP_CHARS = 20_000
WHOLE_RESULT_BYTES = 15_000_000


def content_events(
    source: str, text: str, author: str | None = None, readers: Sequence[str] | None = None, public: bool | None = None
) -> list[JsonObject]:
    return [
        {
            "type": "content",
            "source": source,
            "text": text[start : start + PIECE_CHARS],
            "author": author if start == 0 else None,
            "readers": [author, *(readers or [])] if start > 0 and author else readers,
            "public": public,
        }
        for start in range(0, max(len(text) - OVERLAP_CHARS, 1), PIECE_CHARS - OVERLAP_CHARS)
    ]


def user_events(text: str) -> list[JsonObject]:
    """A long message is cut only at white space: half of a value must not pass for the user's word."""
    if len(text) <= PIECE_CHARS:
        return [{"type": "user_message", "text": text}]
    cut = max(text.rfind("\n", 0, PIECE_CHARS), text.rfind(" ", 0, PIECE_CHARS))
    if cut <= 0:
        return content_events("user:unbroken text", text)
    return user_events(text[:cut]) + user_events(text[cut + 1 :])


def result_events(call: str, result: object) -> list[JsonObject]:
    """What is too large or too deep for one event is reported as content, in pieces."""
    shown, rest = result_as_json(result)
    if len(encode(shown)) > WHOLE_RESULT_BYTES:
        shown, rest = None, [shown, rest]
    return result_in_pieces(call, rest, shown)


def result_in_pieces(call: str, rest: object, shown: object = None) -> list[JsonObject]:
    pieces = content_events(f"call:{call}", "\n".join(_texts_in(rest))) if rest else []
    return [*pieces, {"type": "tool_result", "call": call, "result": shown}]


def _texts_in(value: Any) -> Iterator[str]:
    if isinstance(value, dict | list | tuple):
        for item in value.items() if isinstance(value, dict) else value:
            yield from _texts_in(item)
    elif value is not None:
        yield str(value)
