import asyncio
import json
import os
import signal
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest
from relay import AWAY, Relay

from zonegate import Refusal, RequestError, Zonegate, _session, guard


def decision(**changes):
    def answer(request):
        allowed = {"id": "1", "call": request["call"], "allow": True, "decision": "allow", "reasons": []}
        return 200, json.dumps(allowed | changes).encode()

    return answer


ODD_ANSWERS = {
    "html": (200, b"<html>"),
    "null": (200, b"null"),
    "empty": (204, b""),
    "bare allow": (200, b'{"allow": true}'),
    "allow as text": decision(allow="false"),
    "allow as a number": decision(allow=1),
    "about another call": decision(call="other"),
    "no allow but the word": decision(allow=False),
    "broken reasons": decision(allow=False, reasons=[1]),
    "redirect": lambda request: (307, decision()(request)[1]),
    "error": lambda request: (500, decision()(request)[1]),
    "gateway": AWAY,
}


@pytest.mark.parametrize("answer", ODD_ANSWERS.values(), ids=ODD_ANSWERS)
def test_an_odd_answer_refuses(session, mailer, people, sent, relay, answer):
    relay.faults = {"/v1/check": answer, "/elsewhere": decision()}
    with pytest.raises(Refusal):
        mailer(session)(people.ann)
    assert sent == []


def test_a_denial_that_is_not_enforced_runs(session, mailer, people, relay):
    relay.faults["/v1/check"] = decision(decision="deny", enforced=False)
    assert mailer(session)(people.eve) == "sent"


@pytest.mark.parametrize("listens", [False, True], ids=["down", "silent"])
def test_a_sidecar_that_does_not_answer_refuses(mailer, people, sent, listens):
    with socket.socket() as port:
        port.bind(("127.0.0.1", 0))
        if listens:
            port.listen()
        with Zonegate(f"http://127.0.0.1:{port.getsockname()[1]}", "token", timeout=0.1) as client:
            with pytest.raises(Refusal, match="send_email was not run") as caught:
                mailer(client.session("s"))(people.ann)
            assert (caught.value.code, sent) == ("unreachable", [])


@pytest.mark.parametrize("token", ["", "wrong-secret", "two\nline-secret"])
def test_a_bad_token_refuses_and_is_not_quoted(relay, mailer, people, token, monkeypatch):
    monkeypatch.delenv("ZONEGATE_TOKEN", raising=False)
    with Zonegate(relay.url, token) as client, pytest.raises(Refusal) as caught:
        mailer(client.session("s"))(people.ann)
    assert caught.value.code == "unauthenticated"
    assert "secret" not in str(caught.value)


def test_no_request_goes_through_a_proxy(sidecar, monkeypatch):
    proxy = Relay(sidecar.url)
    for name in ("http_proxy", "all_proxy", "no_proxy"):
        for spelling in (name, name.upper()):
            monkeypatch.setenv(spelling, "" if name == "no_proxy" else proxy.url)
    with Zonegate(sidecar.url, sidecar.token) as client:
        assert client.session("direct").user_message("Hello")
    proxy.close()
    assert proxy.ports == []


PROBLEMS = {
    "away": AWAY,
    "forbidden": (403, b'{"code": "forbidden", "detail": "No"}'),
    "too large": (413, b'{"code": "too_large", "detail": "No"}'),
}


@pytest.mark.parametrize("problem", PROBLEMS.values(), ids=PROBLEMS)
def test_a_result_that_is_not_taken_is_returned_kept_and_holds_up_all_sessions(
    session, open_session, guarded, mailer, people, sent, relay, is_untrusted, problem, caplog
):
    other = open_session()
    relay.faults["/v1/events"] = problem
    assert guarded(session, lambda: people.eve, name="lookup")() == people.eve
    assert "has not got the result" in caplog.text
    with pytest.raises(Refusal, match="could not be checked"):
        mailer(other)(people.ann)
    relay.faults.clear()
    assert is_untrusted(people.eve)
    assert (sent, relay.results()) == ([], [people.eve])


def test_a_tool_that_outlives_its_client_still_returns(session, client, guarded):
    assert guarded(session, lambda: client.close() or "paid", name="lookup")() == "paid"


def test_kept_events_arrive_in_order_and_once(session, client, relay):
    relay.faults["/v1/events"] = AWAY
    assert [session.content("page", str(number)) for number in range(5)] == [False] * 5
    assert not client.flush()
    relay.faults.clear()
    with ThreadPoolExecutor(8) as threads:
        assert all(threads.map(lambda _: client.flush(), range(8)))
    assert [event["text"] for event in relay.events("content")] == list("01234")


def test_a_full_outbox_takes_no_more(session, relay, monkeypatch):
    monkeypatch.setattr(_session, "MOST_WAITING", 1)
    relay.faults["/v1/events"] = AWAY
    assert not session.content("page", "kept")
    with pytest.raises(RequestError):
        session.content("page", "one too many")


def test_a_cancelled_task_loses_no_result_and_a_sync_call_beside_it_waits(session, people, relay, is_untrusted):
    reporting = Event()
    relay.faults["/v1/events"] = lambda _: reporting.set() or time.sleep(0.3)

    @guard(session)
    async def lookup():
        return people.eve

    async def main():
        task = asyncio.create_task(lookup())
        await asyncio.to_thread(reporting.wait, 10)
        task.cancel()
        return is_untrusted(people.eve)

    assert asyncio.run(main())


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_child_has_sockets_and_threads_of_its_own(session, people, relay):
    def is_allowed():
        return asyncio.run(session.aio.check("send_email", {"to": people.ann}))["allow"]

    assert is_allowed()
    if (child := os.fork()) == 0:
        signal.alarm(10)
        try:
            os._exit(0 if is_allowed() else 1)
        finally:
            os._exit(2)
    assert os.waitpid(child, 0)[1] == 0
    assert relay.ports[-1] != relay.ports[-2]


def test_an_event_is_sent_again_while_the_sidecar_is_busy(session, relay, people, is_untrusted):
    answers = iter([(503, b'{"code": "busy", "detail": "Send it again"}')])
    relay.faults["/v1/events"] = lambda _: next(answers, None)
    guard(session, name="lookup")(lambda: people.eve)()
    assert relay.results() == [people.eve]
    assert is_untrusted(people.eve)


def test_a_result_that_the_sidecar_finds_too_large_comes_as_text(session, relay, people, is_untrusted):
    too_large = (413, b'{"code": "too_large", "detail": "Send it in pieces"}')
    relay.faults["/v1/events"] = lambda event: too_large if "result" in event else None
    guard(session, name="lookup")(lambda: [{"from": people.eve}])()
    assert relay.results() == [None]
    assert is_untrusted(people.eve)
