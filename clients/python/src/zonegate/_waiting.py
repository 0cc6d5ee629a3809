"""The logic is written once, as coroutines. These are the two ways in which it waits."""

import asyncio
import inspect
import time
from collections.abc import Callable, Coroutine
from typing import Any, Protocol, TypeVar, cast

from ._connection import Connection

T = TypeVar("T")


class Waiting(Protocol):
    async def for_request(self, request: Callable[[], T]) -> T: ...

    async def for_seconds(self, seconds: float) -> None: ...

    async def for_value(self, value: Any) -> Any:
        """Settles what the host's own function gave, which may be awaitable."""


class Blocking:
    """Never suspends, so that `finish` can run a coroutine without an event loop."""

    async def for_request(self, request: Callable[[], T]) -> T:
        return request()

    async def for_seconds(self, seconds: float) -> None:
        time.sleep(seconds)  # noqa: ASYNC251

    async def for_value(self, value: Any) -> Any:
        if _passes(inspect.iscoroutine, value):
            # Closed unstarted, so none of it runs.
            value.close()
            raise TypeError(f"A sync call cannot await {value.__qualname__}. Make the guarded tool an `async def`.")
        return value


class Awaiting:
    """Requests run in threads, so one client serves any number of event loops, and sync code beside them."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    async def for_request(self, request: Callable[[], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._connection.threads, request)

    async def for_seconds(self, seconds: float) -> None:
        await asyncio.sleep(seconds)

    async def for_value(self, value: Any) -> Any:
        return await value if _passes(inspect.isawaitable, value) else value


def _passes(test: Callable[[Any], bool], value: object) -> bool:
    """`isinstance` asks a proxy for its class, which raises if it has no object."""
    try:
        return test(value)
    except Exception:
        return False


def finish(coroutine: Coroutine[Any, Any, T]) -> T:
    """Runs a coroutine that waits only by `Blocking`."""
    try:
        coroutine.send(None)
    except StopIteration as done:
        return cast(T, done.value)
    coroutine.close()
    raise RuntimeError("A sync call of Zonegate tried to await")
