from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from threading import Lock

from ._errors import RequestError

NEVER_ACCEPTED = {"invalid_request", "invalid_json", "too_large", "forbidden", "session_refused"}


@dataclass(eq=False)
class Letter:
    session: str
    payload: bytes
    # Nobody can be told that it was rejected, so it stays, and holds up later checks.
    must_arrive: bool = False
    is_settled: bool = False
    rejection: RequestError | None = None


class Outbox:
    """Delivers each session's events in order, and keeps those that could not be delivered yet."""

    def __init__(self, send: Callable[[bytes], object]) -> None:
        self._send = send
        self._queues: dict[str, deque[Letter]] = {}
        self.forget_threads()

    def forget_threads(self) -> None:
        self._lock = Lock()
        self._sending: dict[str, Future[None]] = {}

    def __len__(self) -> int:
        with self._lock:
            return sum(map(len, self._queues.values()))

    def add(self, letters: list[Letter]) -> None:
        with self._lock:
            for letter in letters:
                self._queues.setdefault(letter.session, deque()).append(letter)

    def deliver(self, letters: list[Letter]) -> bool:
        """Gives false if the letters must wait for the sidecar. It raises only for what can never be delivered."""
        try:
            self._drain_through(letters[-1])
        except RequestError:
            return False
        for letter in letters:
            if letter.rejection:
                raise letter.rejection
        return True

    def flush(self) -> None:
        """Returns once nothing that was added so far is left. What one session saw bears on the checks of all."""
        with self._lock:
            newest = [queue[-1] for queue in self._queues.values()]
        for letter in newest:
            self._drain_through(letter)

    def _drain_through(self, last: Letter) -> None:
        while True:
            mine: Future[None] = Future()
            with self._lock:
                if last.is_settled:
                    return
                first = self._queues[last.session][0]
                # Threads share one attempt, so that they do not each sit out a timeout in turn.
                attempt = self._sending.setdefault(last.session, mine)
            if attempt is mine:
                self._attempt(first, mine)
            attempt.result()

    def _attempt(self, letter: Letter, attempt: Future[None]) -> None:
        failure: RequestError | None = RequestError("The report of an event was interrupted")
        try:
            self._send(letter.payload)
            failure = None
        except RequestError as error:
            if error.code in NEVER_ACCEPTED and not letter.must_arrive:
                letter.rejection, failure = error, None
            elif error.code == "session_refused":
                # That session takes no checks either, so it need not hold up the others.
                failure = None
            else:
                failure = error
        finally:
            with self._lock:
                del self._sending[letter.session]
                if failure is None:
                    self._settle(letter)
            if failure is None:
                attempt.set_result(None)
            else:
                attempt.set_exception(failure)

    def _settle(self, letter: Letter) -> None:
        letter.is_settled = True
        queue = self._queues[letter.session]
        queue.popleft()
        if not queue:
            del self._queues[letter.session]
