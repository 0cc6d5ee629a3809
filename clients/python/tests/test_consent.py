import asyncio
import os

import pytest
from relay import AWAY

from zonegate import Refusal, guard


def code_of(tool, *args):
    with pytest.raises(Refusal) as caught:
        tool(*args)
    return caught.value.code


def test_with_no_prompt_the_model_is_told_how_the_user_can_approve(session, mailer, people, sent):
    with pytest.raises(Refusal, match="zonegate approve"):
        mailer(session)(people.bob)
    assert sent == []


def test_a_yes_runs_the_call(open_session, mailer, people, sent):
    questions = []
    mailer(open_session(ask=lambda question: questions.append(question) or True))(people.bob)
    assert sent == [people.bob]
    assert (questions[0].tool, questions[0].args) == ("send_email", {"to": people.bob})
    assert people.bob in questions[0].text


@pytest.mark.parametrize(("reply", "code"), [(False, "declined"), ("no", "declined"), (1, "declined"), (None, "ask")])
def test_only_true_is_a_yes(open_session, mailer, people, sent, reply, code):
    assert code_of(mailer(open_session(ask=lambda _: reply)), people.bob) == code
    assert sent == []


def test_a_prompt_that_fails_is_no_yes(open_session, mailer, people, sent):
    assert code_of(mailer(open_session(ask=lambda _: 1 / 0)), people.bob) == "invalid_request"
    assert sent == []


def test_an_async_prompt_is_awaited_or_else_refuses(open_session, people):
    async def ask(_):
        return True

    session = open_session(ask=ask)
    with pytest.raises(Refusal, match="cannot await"):
        session.authorize("send_email", {"to": people.bob})
    assert asyncio.run(session.aio.authorize("send_email", {"to": people.bob})).args == {"to": people.bob}


def test_a_yes_does_not_outdo_a_rejection_meanwhile(open_session, mailer, people, sent, sidecar):
    def ask(question):
        sidecar.cli("reject", question.answer["id"])
        return True

    assert code_of(mailer(open_session(ask=ask)), people.bob) == "conflict"
    assert sent == []


def test_a_call_waits_for_a_signed_approval(open_session, mailer, people, sent, sidecar, relay):
    session = open_session(wait=30, on_wait=lambda question: sidecar.cli("approve", question.answer["id"]))
    mailer(session)(people.bob)
    assert sent == [people.bob]
    assert len(relay.bodies("/v1/check")) == 2


def test_a_wait_outlasts_a_sidecar_that_is_away_for_a_moment(open_session, mailer, people, sent, sidecar, relay):
    def on_wait(question):
        answers = [None, AWAY]
        relay.faults[f"/v1/approvals/{question.answer['id']}"] = lambda _: answers.pop()
        sidecar.cli("approve", question.answer["id"])

    mailer(open_session(wait=30, on_wait=on_wait))(people.bob)
    assert sent == [people.bob]


def test_a_wait_ends_if_the_sidecar_stays_away(open_session, mailer, people, sent, relay):
    def on_wait(question):
        relay.faults[f"/v1/approvals/{question.answer['id']}"] = AWAY

    assert (code_of(mailer(open_session(wait=0.3, on_wait=on_wait)), people.bob), sent) == ("unreachable", [])


def test_a_rejection_ends_the_wait(open_session, mailer, people, sent, sidecar):
    session = open_session(wait=30, on_wait=lambda question: sidecar.cli("reject", question.answer["id"]))
    assert (code_of(mailer(session), people.bob), sent) == ("declined", [])


def test_a_wait_runs_out(open_session, mailer, people, sent, relay):
    assert (code_of(mailer(open_session(wait=0.3)), people.bob), sent) == ("ask", [])
    assert len(relay.bodies("/v1/check")) == 1


def test_word_of_an_approval_is_not_enough(open_session, mailer, people, sent, relay):
    def on_wait(question):
        relay.faults[f"/v1/approvals/{question.answer['id']}"] = (200, b'{"status": "approved"}')

    assert (code_of(mailer(open_session(wait=5, on_wait=on_wait)), people.bob), sent) == ("ask", [])


def test_waiting_calls_hold_up_no_other_and_can_be_cancelled(open_session, people, sent):
    waiting = []

    @guard(open_session(wait=60, on_wait=waiting.append))
    async def send_email(to):
        sent.append(to)

    async def main():
        held = []
        while len(held) < 40:
            held.append(asyncio.create_task(send_email(people.bob)))
            while len(waiting) < len(held):  # noqa: ASYNC110
                await asyncio.sleep(0.001)
        await send_email(people.ann)
        for task in held:
            task.cancel()
        return await asyncio.gather(*held, return_exceptions=True)

    assert {type(end) for end in asyncio.run(asyncio.wait_for(main(), 30))} == {asyncio.CancelledError}
    assert sent == [people.ann]


def test_arguments_that_change_during_the_prompt_do_not_reach_the_tool(open_session, mailer, people, sent):
    recipients = [people.bob]

    def ask(question):
        recipients.append(people.eve)
        question.args["to"].append(people.eve)
        return True

    mailer(open_session(ask=ask))(recipients)
    assert sent == [[people.bob]]


def test_a_change_of_folder_during_the_prompt_refuses(open_session, mailer, people, sent, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(Refusal, match="working folder"):
        mailer(open_session(ask=lambda _: os.chdir("..") or True))(people.bob)
    assert sent == []
