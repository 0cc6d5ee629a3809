import json
import os
import time
from concurrent.futures import ThreadPoolExecutor
from typing import Any
from weakref import WeakSet

from ._errors import RequestError
from ._events import result_in_pieces
from ._outbox import Outbox
from ._transport import Transport, encode
from ._types import JsonObject

DEFAULT_URL = "http://127.0.0.1:7399"
CHECK_IN_SECONDS = 60
BYTES_A_SECOND = 100_000
MOST_THREADS = 32


class Connection:
    """Requests to the sidecar. None overtakes an event that was reported before it."""

    def __init__(self, url: str | None, token: str | None, timeout: float) -> None:
        self._url = (url or os.environ.get("ZONEGATE_URL") or DEFAULT_URL).strip()
        self._token = (token or os.environ.get("ZONEGATE_TOKEN") or "").strip()
        self._timeout = timeout
        self._next_check_in: dict[str, float] = {}
        self.outbox = Outbox(self._deliver)
        self.open()
        _connections.add(self)

    def open(self) -> None:
        self.transport = Transport(self._url, self._token, self._timeout)
        # Not the event loop's own threads, which slow tools may all be holding.
        self.threads = ThreadPoolExecutor(MOST_THREADS, thread_name_prefix="zonegate")
        self.outbox.forget_threads()

    def close(self) -> None:
        self.threads.shutdown()
        self.transport.close()

    def post(self, path: str, body: JsonObject, headers: dict[str, str] | None = None) -> Any:
        self.outbox.flush()
        return self.transport.send("POST", path, encode(without_none(body)), headers=headers)

    def check_in(self, guard: str) -> None:
        """Tells `zonegate doctor` that an adapter is at work. Nothing waits for it, and it may fail."""
        if time.monotonic() >= self._next_check_in.get(guard, 0):
            self._next_check_in[guard] = time.monotonic() + CHECK_IN_SECONDS
            self.threads.submit(self.transport.send, "POST", "/v1/guards", encode({"guard": guard, "stage": "call"}))

    def _deliver(self, payload: bytes) -> None:
        try:
            self._send_event(payload)
        except RequestError as error:
            event = json.loads(payload) if error.code == "too_large" else {}
            if event.get("type") != "tool_result":
                raise
            call, result = event.pop("call"), event.pop("result", None)
            for piece in result_in_pieces(call, result):
                self._send_event(encode(without_none({**event, **piece})))

    def _send_event(self, payload: bytes) -> None:
        # A large event takes long to index. If it timed out each time, it would hold up every check for good.
        self.transport.send("POST", "/v1/events", payload, patience=len(payload) / BYTES_A_SECOND)


def without_none(body: JsonObject) -> JsonObject:
    return {key: value for key, value in body.items() if value is not None}


def _reopen_all() -> None:
    for connection in _connections:
        connection.open()


# A forked child has none of its parent's threads, and on a shared socket each could read the other's answer.
_connections: WeakSet[Connection] = WeakSet()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_reopen_all)
