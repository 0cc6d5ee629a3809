"""Runs a permitted call, and reports how it ended."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ._session import AsyncSession
from ._types import Permit


@dataclass(frozen=True)
class Outcome:
    """An error is carried out as a value, since a coroutine would turn a tool's `StopIteration` into another."""

    value: Any = None
    error: Exception | None = None

    def unwrap(self) -> Any:
        if self.error is not None:
            raise self.error
        return self.value


async def run(
    session: AsyncSession,
    permit: Permit,
    execute: Callable[[], Any],
    *,
    view: Callable[[Any], object] = lambda value: value,
    pauses: tuple[type[Exception], ...] = (),
) -> Outcome:
    """`view` gives what the model sees of a result. `pauses` are a framework's signals that the call will go on."""
    try:
        value = await session._waiting.for_value(execute())
    except pauses:
        raise
    except Exception as error:
        await session.result(permit, error)
        return Outcome(error=error)
    except BaseException as stop:
        # Whoever stops the program or the task must not wait. It goes out before the next check.
        session._keep_result(permit, stop)
        raise
    await session.result(permit, view(value))
    return Outcome(value)
