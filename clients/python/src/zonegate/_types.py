from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NotRequired, TypedDict

JsonObject = dict[str, Any]

# The sidecar reads numbers as doubles, which would round a larger one.
LARGEST_EXACT_INT = 2**53 - 1

Facts = Mapping[str, str | float | bool | Sequence[str | float | bool]]


class Limits(TypedDict, total=False):
    """The most that a session and its children may do. `allow` holds rules, as in a grant."""

    tools: list[str]
    allow: list[JsonObject]
    uses: int


class Reason(TypedDict):
    """`message` is for the model, and `fix` for the person."""

    code: str
    decision: Literal["ask", "deny"]
    message: str
    fix: str
    param: NotRequired[str]
    value: NotRequired[str]
    source: NotRequired[dict[str, str]]
    rule: NotRequired[bool]


class Answer(TypedDict):
    """The sidecar's decision. Run the tool only if `allow` is true."""

    id: str
    call: str
    allow: bool
    decision: Literal["allow", "ask", "deny"]
    enforced: bool
    policy: str
    reasons: list[Reason]
    observed: NotRequired[list[Reason]]


@dataclass(frozen=True)
class Question:
    """What a host puts before the user when only their consent is missing. `text` has the reasons, as sentences."""

    tool: str
    args: JsonObject
    text: str
    answer: Answer


@dataclass(frozen=True)
class Permit:
    """Permission to run one call. Run it with these `args`, and report its result under this `call`."""

    call: str
    args: dict[str, Any]


Ask = Callable[[Question], Awaitable[bool | None] | bool | None]
OnWait = Callable[[Question], object]
