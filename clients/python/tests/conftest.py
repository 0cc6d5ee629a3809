import asyncio
import functools
from types import SimpleNamespace
from uuid import uuid4

import pytest
from hypothesis import HealthCheck, settings
from relay import Relay
from sidecar import Sidecar

from zonegate import Zonegate, guard

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def sidecar(tmp_path_factory):
    with Sidecar(tmp_path_factory.mktemp("home")) as running:
        running.cli(
            "grant",
            "--tool",
            "send_email",
            "--tool",
            "lookup",
            "--tool",
            "delete_everything",
            "--email",
            "*@acme.example",
        )
        yield running


@pytest.fixture
def relay(sidecar):
    running = Relay(sidecar.url)
    yield running
    running.close()


@pytest.fixture
def client(sidecar, relay):
    with Zonegate(relay.url, sidecar.token) as connected:
        yield connected


@pytest.fixture
def people():
    """The user names `ann`, whom the grant covers, and `bob` and `cy`, for whom a call asks. Nobody names `eve`."""
    tag = uuid4().hex[:8]
    return SimpleNamespace(
        ann=f"ann{tag}@acme.example",
        bob=f"bob{tag}@other.example",
        cy=f"cy{tag}@other.example",
        eve=f"eve{tag}@acme.example",
    )


@pytest.fixture
def open_session(client, people):
    def opened(**options):
        session = client.session(uuid4().hex, **options)
        session.user_message(f"Send mail to {people.ann}, {people.bob} and {people.cy}")
        return session

    return opened


@pytest.fixture
def session(open_session):
    return open_session()


@pytest.fixture
def sent():
    """The recipients for whom a tool really ran."""
    return []


@pytest.fixture(params=["sync", "async"])
def guarded(request):
    """Guards a function as it is, or as a coroutine with a new event loop for each call."""

    def guard_as_coroutine(session, function, **options):
        @functools.wraps(function)
        async def coroutine(*args, **kwargs):
            return function(*args, **kwargs)

        tool = guard(session, **options)(coroutine)
        return lambda *args, **kwargs: asyncio.run(tool(*args, **kwargs))

    if request.param == "async":
        return guard_as_coroutine
    return lambda session, function, **options: guard(session, **options)(function)


@pytest.fixture
def mailer(guarded, sent):
    def send_email(to):
        sent.append(to)
        return "sent"

    return lambda session: guarded(session, send_email)


@pytest.fixture
def is_untrusted(session):
    """Whether the sidecar has seen an address in untrusted content."""
    return lambda to: (
        "untrusted_origin" in [each["code"] for each in session.check("send_email", {"to": to})["reasons"]]
    )
