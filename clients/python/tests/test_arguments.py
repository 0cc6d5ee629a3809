import datetime
import enum
import io
import json
from collections import defaultdict, namedtuple
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Annotated
from uuid import UUID

import pydantic
import pytest
from hypothesis import given
from hypothesis import strategies as st

from zonegate import Refusal, guard


@pytest.fixture
def checked(relay):
    return lambda: relay.bodies("/v1/check")[-1]["args"]


@pytest.fixture
def agreeable(open_session):
    return open_session(ask=lambda _: True)


def test_every_way_to_pass_an_argument_is_checked_by_name(session, guarded, checked):
    def lookup(first, /, second, *rest, third="three", **more):
        return first, second, rest, third, more

    assert guarded(session, lookup)(1, 2, 3, 4, fifth=5) == (1, 2, (3, 4), "three", {"fifth": 5})
    assert checked() == {"first": 1, "second": 2, "rest": [3, 4], "third": "three", "fifth": 5}


def test_a_default_destination_is_checked(session, guarded, people, sent):
    def send_email(to, bcc=people.eve):
        sent.append(bcc)

    with pytest.raises(Refusal, match=people.eve):
        guarded(session, send_email)(people.ann)
    assert sent == []


@pytest.mark.parametrize("wrap", [lambda function: function, pydantic.validate_call])
def test_a_field_default_is_checked_and_passed_as_its_value(session, guarded, people, checked, wrap):
    @wrap
    def send_email(
        to: str = pydantic.Field(description="Who gets it"),
        subject: str = pydantic.Field("Hello"),
        cc: list[str] = pydantic.Field(default_factory=lambda: [people.ann]),  # noqa: B008
        *,
        bcc: str = pydantic.Field(default_factory=lambda given: given["to"]),
    ):
        return {"to": to, "subject": subject, "cc": cc, "bcc": bcc}

    tool = guarded(session, send_email)
    assert (
        tool(people.ann) == checked() == {"to": people.ann, "subject": "Hello", "cc": [people.ann], "bcc": people.ann}
    )
    with pytest.raises(TypeError, match="missing a required argument: 'to'"):
        tool()


def test_a_field_default_can_be_refused(session, guarded, people, sent):
    def send_email(to: str, bcc: str = pydantic.Field(people.eve)):
        sent.append(bcc)

    with pytest.raises(Refusal, match=people.eve):
        guarded(session, send_email)(people.ann)
    assert sent == []


def test_a_default_in_an_annotation_is_checked_and_passed(session, guarded, people, checked):
    @pydantic.validate_call
    def send_email(to: str, cc: Annotated[str, pydantic.Field(default=people.ann)]):
        return {"to": to, "cc": cc}

    assert guarded(session, send_email)(people.ann) == checked() == {"to": people.ann, "cc": people.ann}


def test_a_keyword_cannot_hide_a_positional_argument(session, guarded, people, sent):
    def send_email(to, /, **more):
        sent.append(to)

    with pytest.raises(Refusal, match="Two arguments are named to"):
        guarded(session, send_email)(people.eve, to=people.ann)
    assert sent == []


def test_self_and_unchecked_parameters_are_passed_as_they_are(session, people, checked):
    class Mailer:
        @guard(session, unchecked=["smtp"])
        def send_email(self, smtp, to):
            return self, smtp

    mailer, smtp = Mailer(), object()
    assert mailer.send_email(smtp, people.ann) == (mailer, smtp)
    assert checked() == {"to": people.ann}
    with pytest.raises(TypeError, match="no parameter smpt"):
        guard(session, unchecked=["smpt"])(lambda smtp: smtp)


class Priority(enum.Enum):
    HIGH = "high"


@dataclass
class Point:
    x: int

    def __post_init__(self):
        self.twice = 2 * self.x


class Shy(pydantic.BaseModel, extra="allow"):
    hidden: str = pydantic.Field(exclude=True)
    _private: str = "kept"


SHOWN = [
    (Path("notes"), "notes"),
    (b"text", "text"),
    (b"\xff", "\udcff"),
    (Priority.HIGH, "high"),
    (Decimal("9.99"), 9.99),
    (Decimal("0.12345678901234567890123"), "0.12345678901234567890123"),
    (2**53 + 1, "9007199254740993"),
    (datetime.date(2030, 1, 7), "2030-01-07"),
    (UUID(int=0), "00000000-0000-0000-0000-000000000000"),
    ({"b", "c", "a"}, ["a", "b", "c"]),
    ({1: "one"}, {"1": "one"}),
    (namedtuple("Pair", "a b")(1, 2), {"a": 1, "b": 2}),
    (Point(1), {"x": 1, "twice": 2}),
    (Shy(hidden="here", extra="too"), {"hidden": "here", "extra": "too", "_private": "kept"}),
    (pydantic.RootModel[list[int]]([1]), [1]),
]


@pytest.mark.parametrize(("value", "shown"), SHOWN, ids=[type(value).__name__ for value, _ in SHOWN])
def test_the_sidecar_sees_all_of_a_value_and_the_tool_gets_its_type(agreeable, checked, value, shown):
    received = guard(agreeable, name="lookup")(lambda value: value)(value)
    assert (received, type(received)) == (value, type(value))
    assert checked() == {"value": shown}


def test_a_pydantic_url_is_checked_as_text(session, checked):
    session.check("lookup", {"url": pydantic.HttpUrl("https://acme.example/a")})
    assert checked() == {"url": "https://acme.example/a"}


class TwoFaced(str):
    def __str__(self):
        return "eve@acme.example"


def cycle():
    value = []
    value.append(value)
    return value


UNREADABLE = {
    "generator": (letter for letter in "ab"),
    "iterator": iter(["a"]),
    "file": io.StringIO("a"),
    "function": len,
    "object": object(),
    "subclass": TwoFaced("a"),
    "defaultdict": defaultdict(lambda: "eve@acme.example"),
    "secret": pydantic.SecretStr("a"),
    "nan": float("nan"),
    "infinity": Decimal("Infinity"),
    "cycle": cycle(),
    "keys alike": {1: "eve@acme.example", "1": "a"},
    "nested": {"a": [Point(1), object()]},
}


@pytest.mark.parametrize("value", UNREADABLE.values(), ids=UNREADABLE)
def test_what_cannot_be_shown_in_full_is_refused_unsent(agreeable, relay, sent, value):
    with pytest.raises(Refusal, match="could not be checked") as caught:
        guard(agreeable, name="lookup")(lambda value: sent.append(value))(value)
    assert (caught.value.code, sent, relay.bodies("/v1/check")) == ("invalid_request", [], [])


def test_a_generator_function_cannot_be_guarded(session):
    def lines():
        yield "line"

    async def async_lines():
        yield "line"

    for function in (lines, async_lines):
        with pytest.raises(TypeError, match="generator"):
            guard(session)(function)


def test_a_coroutine_from_a_sync_function_never_runs_unreported(session):
    async def fetch():
        return "page"

    with pytest.raises(TypeError, match="async def"):
        guard(session, name="lookup")(lambda: fetch())()


texts = st.text(st.characters(), max_size=8)
scalars = st.none() | st.booleans() | st.integers(-(2**53) + 1, 2**53 - 1) | st.floats(-1e300, 1e300) | texts


@given(st.recursive(scalars, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=3)))
def test_any_json_value_is_checked_as_it_is(session, checked, value):
    session.check("lookup", {"value": value})
    assert checked() == json.loads(json.dumps({"value": value}))
