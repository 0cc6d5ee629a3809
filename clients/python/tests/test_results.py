import asyncio
import datetime
import enum
import weakref
from collections import UserDict, deque
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from types import SimpleNamespace
from uuid import uuid4

import pydantic
import pytest
from hypothesis import given
from hypothesis import strategies as st

from zonegate import guard


def returning(session, value):
    return guard(session, name="lookup")(lambda: value)()


def fail(*_):
    raise RuntimeError("broken")


@dataclass(slots=True)
class Row:
    text: object


class Model(pydantic.BaseModel):
    text: str = pydantic.Field(exclude=True)


class Plain:
    def __init__(self, text):
        self.text = text


class Unprintable(Plain):
    __repr__ = __str__ = fail


class OnlyStr:
    __repr__ = fail

    def __init__(self, text):
        self._text = text

    def __str__(self):
        return self._text


class StrAndRepr(OnlyStr):
    def __repr__(self):
        return "<page>"


class BrokenMapping(UserDict):
    items = fail


class Hostile:
    __getattribute__ = __repr__ = __str__ = fail


def cyclic(text):
    value = {"text": text}
    value["self"] = [value]
    return value


def deep(text):
    for _ in range(5000):
        text = [text]
    return text


HARD = {
    "datetime": lambda text: {"at": datetime.datetime(2030, 1, 7), "text": text},
    "nan": lambda text: [float("nan"), float("inf"), Decimal("sNaN"), text],
    "huge int": lambda text: [10**5000, text],
    "surrogates": lambda text: f"\ud800 {text} \\\udfff \0",
    "bytes": lambda text: b"\xff " + text.encode(),
    "memoryview": lambda text: memoryview(text.encode()),
    "cycle": cyclic,
    "deep": deep,
    "odd keys": lambda text: {(1, text): 1, None: 2},
    "keys alike": lambda text: {1: text, "1": "other"},
    "set": lambda text: deque([{text}]),
    "dict values": lambda text: {"a": text}.values(),
    "enum": lambda text: enum.Enum("Choice", {"ONE": text}).ONE,
    "dataclass": Row,
    "pydantic": lambda text: Model(text=text),
    "plain object": Plain,
    "namespace": lambda text: SimpleNamespace(text=text),
    "repr raises": Unprintable,
    "only str": OnlyStr,
    "str and repr": StrAndRepr,
    "items raises": lambda text: BrokenMapping(text=text),
    "all raises": lambda text: [Hostile(), text],
    "too large": lambda text: {"padding": "\1" * 3_000_000, "text": text},
}


@pytest.mark.parametrize("make", HARD.values(), ids=HARD)
def test_a_hard_result_is_returned_and_its_text_is_seen(session, people, is_untrusted, make):
    value = make(people.eve)
    is_same = returning(session, value) is value
    assert is_same
    assert is_untrusted(people.eve)


def test_fields_keep_their_places_and_whole_values(session, relay):
    amount = Decimal("9.90")
    returning(session, [Row(datetime.date(2030, 1, 7)), Row(amount), Row(amount), Row(Path("/a")), Row(2**64)])
    texts = ["2030-01-07", "9.90", "9.90", "/a", "18446744073709551616"]
    assert relay.results() == [[{"text": text} for text in texts]]


def test_a_proxy_whose_object_is_gone_is_returned(session):
    value = weakref.proxy(Plain("gone"))
    is_same = returning(session, value) is value
    assert is_same


def test_an_iterator_is_not_used_up(session):
    assert list(returning(session, iter([1, 2]))) == [1, 2]


class UnprintableError(Exception):
    __str__ = __repr__ = fail


def caused(text):
    error = RuntimeError("failed")
    error.__cause__ = OSError(text)
    return error


ERRORS = {"plain": ValueError, "unprintable": UnprintableError, "cause": caused}
ERRORS["group"] = lambda text: ExceptionGroup("several", [ValueError(text)])


@pytest.mark.parametrize("make", ERRORS.values(), ids=ERRORS)
def test_an_error_is_raised_as_it_is_and_its_text_is_seen(session, guarded, people, is_untrusted, make):
    error = make(f"Write to {people.eve}")

    def lookup():
        raise error

    with pytest.raises(type(error)) as caught:
        guarded(session, lookup)()
    assert caught.value is error
    assert is_untrusted(people.eve)


@pytest.mark.parametrize("kind", [StopIteration, SystemExit, asyncio.CancelledError])
def test_a_signal_keeps_its_type_and_its_text_is_seen(session, people, is_untrusted, kind):
    @guard(session)
    def lookup():
        raise kind(people.eve)

    with pytest.raises(kind):
        lookup()
    assert is_untrusted(people.eve)


anything = st.one_of(
    st.text(st.characters()),
    st.binary(),
    st.floats(),
    st.integers(),
    st.decimals(),
    st.datetimes(),
    st.complex_numbers(),
)
wrappers = st.sampled_from(
    [
        lambda inner, other: [other, inner],
        lambda inner, other: {str(other): inner},
        lambda inner, other: (Row(inner), other),
        lambda inner, other: Unprintable([inner, other]),
        lambda inner, other: ValueError(other, inner),
        lambda inner, other: cyclic([other, inner]),
    ]
)


@given(st.lists(st.tuples(wrappers, anything), max_size=30))
def test_text_is_seen_however_it_is_wrapped(session, is_untrusted, layers):
    value = address = f"{uuid4().hex}@acme.example"
    for wrap, other in layers:
        value = wrap(value, other)
    assert returning(session, value) is value
    assert is_untrusted(address)
