import logging
import os
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, cast
from urllib.parse import quote
from uuid import uuid4

from ._arguments import args_as_json, private_copy
from ._connection import Connection, without_none
from ._errors import RequestError, declined, failing_closed, reasons_as_text, refused
from ._events import content_events, result_events, user_events
from ._outbox import Letter
from ._trace import trace_header
from ._transport import encode
from ._types import Answer, Ask, Facts, JsonObject, Limits, OnWait, Permit, Question
from ._waiting import Waiting

POLL_SECONDS = 0.25
MOST_WAITING = 10_000

logger = logging.getLogger("zonegate")


@dataclass(frozen=True)
class Settings:
    name: str
    cwd: str | os.PathLike[str] | None
    role: str | None
    parent: str | None
    ask: Ask | None
    wait: float
    on_wait: OnWait | None
    subject: str | None = None
    limits: Limits | None = None
    facts: Facts | None = None
    # The sessions above this one, highest first. They bound it, so the sidecar must know of them.
    above: "tuple[Settings, ...]" = ()

    def terms(self) -> JsonObject:
        return {"session": self.name, "parent": self.parent, "subject": self.subject, "limits": self.limits}


class AsyncSession:
    """The methods of a `Session`, to be awaited. Get one from `session.aio`."""

    def __init__(self, connection: Connection, settings: Settings, waiting: Waiting) -> None:
        self._connection = connection
        self._settings = settings
        self._waiting = waiting
        self._unopened = settings.above

    async def user_message(self, text: str) -> bool:
        """Reports what the owner provably wrote.

        Like every report, it gives false if the sidecar is away. The event is then kept, and no call is allowed until
        it has arrived.
        """
        return await self._report(user_events(text))

    async def content(
        self,
        source: str,
        text: str,
        *,
        author: str | None = None,
        readers: Sequence[str] | None = None,
        public: bool | None = None,
    ) -> bool:
        """Reports anything else that reaches the model: a stranger's message, a parent agent's task, a page."""
        return await self._report(content_events(source, text, author, readers, public))

    async def plan(self, tools: Sequence[str]) -> bool:
        """Reports the tools that a planner chose from the user's words alone. No others then count as requested."""
        return await self._report([{"type": "plan", "tools": tools}])

    async def result(self, permit: Permit, result: object) -> bool:
        """Reports what a permitted call returned or raised. The tool has run by now, so this never raises."""
        letters = self._keep_result(permit, result)
        try:
            is_delivered = await self._deliver(letters)
        except RuntimeError:  # No thread can be had, as after `close`.
            is_delivered = False
        if not is_delivered:
            logger.warning("Zonegate has not got the result of %s. Calls are refused until it has.", permit.call)
        return is_delivered

    async def check(self, tool: str, args: Mapping[str, Any], *, call: str | None = None) -> Answer:
        """The bare decision. Raises `RequestError` if there is none."""
        call = call or uuid4().hex
        body = {"tool": tool, "args": args_as_json(args), "call": call, "cwd": self._cwd()}
        answer = await self._act("/v1/check", {**body, "facts": self._settings.facts}, trace_header())
        match answer:
            case {"allow": bool(), "id": str(), "decision": str(), "reasons": list()} if answer.get("call") == call:
                return cast(Answer, answer)
        raise RequestError("What answers at the address of Zonegate gave no decision on this call")

    async def authorize(self, tool: str, args: Mapping[str, Any], *, call: str | None = None) -> Permit:
        """Checks a call, and asks or waits where the session says so. Raises `Refusal` unless it may run."""
        with failing_closed(tool):
            args, cwd = private_copy(args), self._cwd()
            answer = await self.check(tool, args, call=call)
            if not answer["allow"]:
                if answer["decision"] != "ask":
                    raise refused(tool, answer)
                await self._get_consent(tool, args, answer)
            if self._cwd() != cwd:
                raise ValueError("The working folder has changed since the check.")
            return Permit(answer["call"], args)

    async def remember(self, text: str, *, key: str | None = None, scope: str | None = None) -> JsonObject:
        """Writes a note to D2, and gives its record. Zonegate works out its source from what this session has read."""
        body = {"text": text, "key": key, "scope": scope}
        return cast(JsonObject, await self._act("/v1/memory", body))

    async def recall(self, query: str, *, scope: str | None = None, limit: int | None = None) -> JsonObject:
        """Searches the zones that the session's role may read. Put the answer's `context` into the prompt."""
        body = {"query": query, "scope": scope, "limit": limit}
        return cast(JsonObject, await self._act("/v1/memory/recall", body))

    async def _get_consent(self, tool: str, args: Mapping[str, Any], answer: Answer) -> None:
        ask, wait, on_wait = self._settings.ask, self._settings.wait, self._settings.on_wait
        decision = quote(answer["id"], safe="")
        question = Question(tool, args_as_json(args), reasons_as_text(answer), answer.copy())
        reply = await self._waiting.for_value(ask(question)) if ask else None
        if reply is not None:
            await self._post(f"/v1/decisions/{decision}/answer", {"approved": reply is True})
            if reply is True:
                return
            raise declined(tool, answer)
        if wait > 0 and on_wait:
            await self._waiting.for_value(on_wait(question))
        status = await self._approval_of(decision, wait)
        if status == "rejected":
            raise declined(tool, answer)
        if status == "approved":
            answer = await self.check(tool, args, call=answer["call"])
        if not answer["allow"]:
            raise refused(tool, answer)

    async def _approval_of(self, decision: str, wait: float) -> object:
        """Checking again and again would fill the audit log, and a long poll would hold a thread."""
        deadline, status = time.monotonic() + wait, "pending"
        while status == "pending" and (left := deadline - time.monotonic()) > 0:
            await self._waiting.for_seconds(min(POLL_SECONDS, left))
            try:
                approval = await self._waiting.for_request(
                    lambda: self._connection.transport.send("GET", f"/v1/approvals/{decision}")
                )
                status = approval["status"]
            except RequestError as error:
                # The question is in the store, so it outlasts a restart of the sidecar.
                if error.code != "unreachable" or time.monotonic() >= deadline:
                    raise
        return status

    async def _act(self, path: str, body: JsonObject, headers: dict[str, str] | None = None) -> Any:
        for above in self._unopened:
            await self._post("/v1/sessions", {**above.terms(), "role": above.role or "executor", "facts": above.facts})
        self._unopened = ()
        return await self._post(path, {**body, **self._settings.terms(), "role": self._settings.role}, headers)

    def _cwd(self) -> str | None:
        return None if self._settings.cwd is None else os.path.abspath(self._settings.cwd)

    async def _post(self, path: str, body: JsonObject, headers: dict[str, str] | None = None) -> Any:
        return await self._waiting.for_request(lambda: self._connection.post(path, body, headers))

    async def _report(self, events: list[JsonObject]) -> bool:
        if len(self._connection.outbox) >= MOST_WAITING:
            await self._waiting.for_request(self._connection.outbox.flush)
        return await self._deliver(self._keep(events, must_arrive=False))

    def _keep_result(self, permit: Permit, result: object) -> list[Letter]:
        return self._keep(result_events(permit.call, result), must_arrive=True)

    def _keep(self, events: list[JsonObject], must_arrive: bool) -> list[Letter]:
        """It does not wait, so a task that is cancelled loses nothing."""
        name, terms = self._settings.name, {**self._settings.terms(), "limits": None, "role": self._settings.role}
        letters = [Letter(name, encode(without_none({**event, **terms})), must_arrive) for event in events]
        self._connection.outbox.add(letters)
        return letters

    async def _deliver(self, letters: list[Letter]) -> bool:
        return await self._waiting.for_request(lambda: self._connection.outbox.deliver(letters))
