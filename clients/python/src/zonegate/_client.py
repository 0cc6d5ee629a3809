import dataclasses
import functools
import os
from collections.abc import Callable, Coroutine
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

from ._connection import Connection
from ._errors import RequestError
from ._session import AsyncSession, Settings
from ._types import Ask, Facts, Limits, OnWait
from ._waiting import Awaiting, Blocking, finish

P = ParamSpec("P")
T = TypeVar("T")


def _blocking(
    method: Callable[Concatenate[AsyncSession, P], Coroutine[Any, Any, T]],
) -> Callable[Concatenate["Session", P], T]:
    @functools.wraps(method)
    def call(session: "Session", /, *args: P.args, **kwargs: P.kwargs) -> T:
        return finish(method(session._sync, *args, **kwargs))

    return call


class Session:
    """One conversation between a user and an agent. `aio` has the same methods, to be awaited."""

    def __init__(self, connection: Connection, settings: Settings) -> None:
        self._connection = connection
        self._settings = settings
        self._sync = AsyncSession(connection, settings, Blocking())
        self.aio = AsyncSession(connection, settings, Awaiting(connection))
        self.name = settings.name

    user_message = _blocking(AsyncSession.user_message)
    content = _blocking(AsyncSession.content)
    plan = _blocking(AsyncSession.plan)
    result = _blocking(AsyncSession.result)
    check = _blocking(AsyncSession.check)
    authorize = _blocking(AsyncSession.authorize)
    remember = _blocking(AsyncSession.remember)
    recall = _blocking(AsyncSession.recall)

    def child(self, name: str, *, role: str | None = None, limits: Limits | None = None) -> "Session":
        """A sub-agent's session. It inherits this one's options and what it was told, and can never do more."""
        own = self._settings
        settings = dataclasses.replace(
            own, name=name, parent=own.name, role=role or own.role, limits=limits, above=(*own.above, own)
        )
        return Session(self._connection, settings)


class Zonegate:
    """A host's line to the sidecar. Make one for each process: threads and event loops may share it.

    `url` is `http://…`, `https://…` or `unix:/path`. The defaults are `$ZONEGATE_URL`, or else port 7399 on loopback,
    and `$ZONEGATE_TOKEN`. `timeout` is how many seconds the sidecar may stay silent before a call is refused.
    """

    def __init__(self, url: str | None = None, token: str | None = None, *, timeout: float = 10) -> None:
        self._connection = Connection(url, token, timeout)

    def session(
        self,
        name: str,
        *,
        cwd: str | os.PathLike[str] | None = ".",
        role: str | None = None,
        parent: str | None = None,
        subject: str | None = None,
        limits: Limits | None = None,
        facts: Facts | None = None,
        ask: Ask | None = None,
        wait: float = 0,
        on_wait: OnWait | None = None,
    ) -> Session:
        """One conversation. Sessions need no opening, and the same name always means the same session.

        Args:
            cwd: Where the tools' relative paths start. `None` refuses them.
            subject: Whom it serves, such as a customer. No other subject's sessions see its memory or origins.
            limits: The most that it and its children may do.
            facts: What the host knows about its user, for the policy's rules.
            ask: The host's own prompt, for `ask` and never for `deny`. It gives `None` if nobody could be asked.
            wait: How many seconds a call may wait for a signed approval.
            on_wait: Called when a call starts to wait, so that the host can tell the user.
        """
        return Session(self._connection, Settings(name, cwd, role, parent, ask, wait, on_wait, subject, limits, facts))

    def flush(self) -> bool:
        """Sends the events that are still kept, and gives false if some could not be delivered."""
        try:
            self._connection.outbox.flush()
        except RequestError:
            return False
        return True

    def close(self) -> None:
        """Tries a last `flush`, and frees the sockets and threads."""
        self.flush()
        self._connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
