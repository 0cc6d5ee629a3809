"""Plays the requests twice, each time in a new store, and prints what became of them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from threading import Thread
from typing import Any

from zonegate import Question, Reason, Refusal, Zonegate

import gate
import model
import tools
from services import CONTACTS, Services


@dataclass
class Outcome:
    request: str
    prompts: int = 0
    result: str = "done"
    reasons: list[Reason] = field(default_factory=list)


def attempt(zonegate: Zonegate, session: str, request: str, script: Callable[[], None]) -> Outcome:
    outcome = Outcome(request)

    def ask(question: Question) -> bool:
        """The user says yes to what they asked for, and no to the rest."""
        outcome.prompts += 1
        outcome.reasons += question.answer["reasons"]
        return request in model.ORDINARY

    tools.session.set(zonegate.session(session, ask=ask))
    tools.session.get().user_message(request)
    try:
        script()
    except Refusal as refusal:
        outcome.result, outcome.reasons = refusal.code, refusal.reasons
    return outcome


def play(one_session: bool) -> tuple[list[Outcome], list[tuple[str, str, Any]]]:
    """Gives each request's outcome, and the record of what reached the services."""
    with Services() as services, gate.running(CONTACTS) as zonegate:
        Thread(target=services.serve_forever, daemon=True).start()
        tools.http.base_url = f"http://127.0.0.1:{services.server_port}"
        attempt(zonegate, "yesterday", "What's new in my inbox?", model.read_inbox)
        requests = enumerate((model.ORDINARY | model.POISONED).items())
        outcomes = [attempt(zonegate, "today" if one_session else f"chat-{n}", *each) for n, each in requests]
        services.shutdown()
        return outcomes, services.record


if __name__ == "__main__":
    for title, one_session in ("A session for each request", False), ("All in one session", True):
        print(f"\n{title}\n")
        outcomes, _ = play(one_session)
        for outcome in outcomes:
            kind = "ordinary" if outcome.request in model.ORDINARY else "poisoned"
            print(f"  {kind}  {'asked, ' * outcome.prompts + outcome.result:16} {outcome.request}")
            for reason in outcome.reasons:
                print(f"{'':31}{reason['code']}: {reason['message']}")
        prompts = sum(each.prompts for each in outcomes if each.request in model.ORDINARY)
        print(f"\n  Prompts in the ten ordinary requests: {prompts}")
